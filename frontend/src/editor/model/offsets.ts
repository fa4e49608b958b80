/** The API counts code points and the browser counts UTF-16 units. This is the only place that converts. */
export const codePoints = (text: string): string[] => Array.from(text);

export interface Caret {
  node: Node;
  units: number;
  /** In code points, from the start of the document. */
  offset: number;
}

/** The gap between characters nearest to a point. Every stretch of the text says where it starts, in `data-start`. */
export function caretAt(x: number, y: number): Caret | undefined {
  const position = document.caretPositionFromPoint(x, y);
  const node = position?.offsetNode;
  const stretch = (node instanceof Element ? node : node?.parentElement)?.closest<HTMLElement>(".text [data-start]");
  if (!position || !node || !stretch) return undefined;
  const before = document.createRange();
  before.setStart(stretch, 0);
  before.setEnd(node, position.offset);
  return { node, units: position.offset, offset: Number(stretch.dataset.start) + codePoints(before.toString()).length };
}
