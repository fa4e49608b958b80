/** Cut a stretch of text at every span's edges, so that spans may nest and overlap. */
import type { Span } from "./annotation";
import { overlap, type Range } from "./ranges";
import { inTextOrder } from "./sheet";

export interface Piece extends Range {
  /** Outermost first. */
  spans: Span[];
}

export function cutPieces(stretch: Range, spans: Span[], alsoAt: Range[] = []): Piece[] {
  const own = spans.filter((span) => overlap(span, stretch)).sort(inTextOrder);
  const inner = [...own, ...alsoAt]
    .flatMap(({ start, end }) => [start, end])
    .filter((edge) => stretch.start < edge && edge < stretch.end);
  const starts = [...new Set([stretch.start, ...inner])].sort((a, b) => a - b);
  return starts.map((start, index) => ({
    start,
    end: starts[index + 1] ?? stretch.end,
    spans: own.filter((span) => span.start <= start && start < span.end),
  }));
}
