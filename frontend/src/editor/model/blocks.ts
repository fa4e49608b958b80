/** A long text is drawn in blocks, and only those near the window get their spans. */
import type { Range } from "./ranges";

const LONG_PARAGRAPH = 800;

/** A block ends with its line feed. A very long paragraph also breaks at sentences. */
export function cutBlocks(characters: string[]): Range[] {
  const blocks: Range[] = [];
  let start = 0;
  for (const [index, character] of characters.entries()) {
    const length = index + 1 - start;
    const isBreak =
      character === "\n" || (length > LONG_PARAGRAPH && (character === "。" || length > 2 * LONG_PARAGRAPH));
    if (isBreak || index === characters.length - 1) {
      blocks.push({ start, end: index + 1 });
      start = index + 1;
    }
  }
  return blocks;
}
