/** The API counts code points and the browser counts UTF-16 units. This is the only place that converts. */
import type { Range } from "./sheet";

export const codePoints = (text: string): string[] => Array.from(text);

/** A stretch given in UTF-16 units, as code points and without the blanks at its ends. */
export function toCodePointRange(text: string, from: number, to: number): Range | undefined {
  const selected = text.slice(from, to);
  const start = codePoints(text.slice(0, from + selected.length - selected.trimStart().length)).length;
  const length = codePoints(selected.trim()).length;
  return length ? { start, end: start + length } : undefined;
}

/** The part of the browser's selection that lies in `container`, whose text nodes must be exactly `text`. */
export function selectedRange(container: HTMLElement, text: string): Range | undefined {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return undefined;
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  const unitsBefore = (node: Node, offset: number) => {
    const before = document.createRange();
    before.setStart(container, 0);
    before.setEnd(node, offset); // a point before the container collapses the range, which counts as 0
    return before.toString().length;
  };
  return toCodePointRange(text, unitsBefore(startContainer, startOffset), unitsBefore(endContainer, endOffset));
}
