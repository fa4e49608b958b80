/** The small labels above spans, and the room that they need. */
import { say } from "../../i18n";
import type { Span } from "../model/annotation";
import type { Display } from "../model/display";
import type { Piece } from "../model/pieces";
import { standingOf } from "../model/sheet";

const TAG_EM = 0.62; // the size of a tag's letters, as in the style sheet
const GAP_EM = 0.2;
const LEAST_EM = 2.15;
const WIDEST_EM = 16;

// Measuring in the real font would delay the first paint, and a tag only needs to be about right.
const emsOf = (character: string) => (character > "\u2e7f" ? 1 : /[\p{L}\p{N}]/u.test(character) ? 0.55 : 0.3);

export function tagOf(display: Display, span: Span): string {
  if (!display.item(span.id)) return `+ ${say(display.label(span).name)}`;
  const doubt = standingOf(display.sheet, span) === "unsure" ? "?" : "";
  return `${doubt}${display.number(span.id) ?? ""} ${say(display.label(span).name)}`.trim();
}

export interface RoomyPiece extends Piece {
  /** The gap after it, in ems of the text. */
  room: number;
  /** How wide each tag that starts here may be, in its own ems. */
  tagWidth: number;
}

/** A tag is cut short where the next one starts. Gaps would move the text at each edit, so only the least is made. */
export function withRoom(display: Display, pieces: Piece[]): RoomyPiece[] {
  const roomy = pieces.map((piece) => ({ ...piece, room: 0, tagWidth: WIDEST_EM }));
  let free = Infinity;
  for (const piece of roomy.toReversed()) {
    const characters = display.sheet.characters.slice(piece.start, piece.end);
    free = characters.reduce((ems, character) => ems + (character === "\n" ? Infinity : emsOf(character)), free);
    const tags = piece.spans.filter(({ id, start }) => start === piece.start && display.item(id)).length;
    if (!tags) continue;
    piece.room = Math.max(0, tags * LEAST_EM - free);
    piece.tagWidth = Math.min(((free + piece.room) / tags - GAP_EM) / TAG_EM, WIDEST_EM);
    free = 0;
  }
  return roomy;
}
