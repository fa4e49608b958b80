/** Cut a text at every span's edges, so that spans may nest and overlap. */
import type { Span } from "./annotation";
import { inTextOrder, type Range } from "./sheet";

export interface Piece extends Range {
  /** Outermost first. */
  spans: Span[];
}

export function cutPieces(length: number, spans: Span[], alsoAt?: Range): Piece[] {
  const ranges = alsoAt ? [...spans, alsoAt] : spans;
  const edges = [...new Set([0, length, ...ranges.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  const waiting = spans.toSorted(inTextOrder).reverse();
  let open: Span[] = [];
  return edges.slice(0, -1).map((start, index) => {
    open = open.filter((span) => span.end > start);
    while (waiting.at(-1)?.start === start) open.push(waiting.pop() as Span);
    return { start, end: edges[index + 1] ?? length, spans: open };
  });
}
