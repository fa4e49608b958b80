/** The small labels above spans, and the room that they need. */
import { say } from "../../i18n";
import type { Span } from "../model/annotation";
import type { Display } from "../model/display";
import type { Piece } from "../model/pieces";
import { standingOf } from "../model/sheet";

const TAG_EM = 0.62; // the size of a tag's letters, as in the style sheet
const GAP_EM = 0.3;
const RULER_PX = 100;

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
const widths = new Map<string, number>();

function emsOf(text: string, isBold = false): number {
  const key = `${isBold} ${text}`;
  if (!widths.has(key)) {
    ruler.font = `${isBold ? 700 : 400} ${RULER_PX}px ${getComputedStyle(document.body).fontFamily}`;
    widths.set(key, ruler.measureText(text).width / RULER_PX);
  }
  return widths.get(key) ?? 0;
}

export function tagOf(display: Display, span: Span): string {
  if (!display.item(span.id)) return `+ ${say(display.label(span).name)}`;
  const doubt = standingOf(display.sheet, span) === "unsure" ? "?" : "";
  return `${display.number(span.id) ?? ""} ${say(display.label(span).name)}${doubt}`.trim();
}

/** Leaves a gap after a span that is narrower than its tag, when the next tag would otherwise run into it. */
export function withRoom(display: Display, pieces: Piece[]): (Piece & { room: number })[] {
  const roomy = pieces.map((piece) => ({ ...piece, room: 0 }));
  let free = Infinity;
  for (const piece of roomy.toReversed()) {
    const characters = display.sheet.characters.slice(piece.start, piece.end);
    free = characters.reduce((ems, character) => ems + (character === "\n" ? Infinity : emsOf(character)), free);
    const starting = piece.spans.filter(({ id, start }) => start === piece.start && display.item(id));
    if (!starting.length) continue;
    const needed = starting.map((span) => emsOf(tagOf(display, span), span.kind === "event") * TAG_EM + GAP_EM);
    piece.room = Math.max(0, needed.reduce((sum, ems) => sum + ems) - free);
    free = 0;
  }
  return roomy;
}
