import { memo, useEffect, useMemo, useRef, type MouseEvent } from "react";

import type { Item } from "../api/types";
import { say } from "../i18n";
import { isSpan } from "./model/annotation";
import type { Display } from "./model/display";
import { selectedRange } from "./model/offsets";
import { cutPieces, type Piece } from "./model/pieces";
import { isDirected } from "./model/rules";
import { overlap, standingOf } from "./model/sheet";
import { tagOf, withRoom } from "./tags";
import { coloured, flag, type ViewProps } from "./views";

/** The text with its spans. Tags are drawn by CSS, so the only text nodes here are the document's. */
export function TextView({ text, display, selection, lit, point }: ViewProps & { text: string }) {
  const root = useRef<HTMLDivElement>(null);
  const pressed = useRef<{ item?: Item }>(undefined);
  const { range } = selection;
  const pieces = useMemo(
    () =>
      withRoom(display, cutPieces(display.characters.length, [...display.sheet.items.values()].filter(isSpan), range)),
    [display, range],
  );
  const itemAt = ({ target }: MouseEvent) =>
    display.item((target as HTMLElement).closest<HTMLElement>("[data-id]")?.dataset.id);

  // On the window, because a drag may end outside the text.
  useEffect(() => {
    function release(event: globalThis.MouseEvent) {
      const press = pressed.current;
      pressed.current = undefined;
      if (!press || !root.current) return;
      const dragged = selectedRange(root.current, text);
      getSelection()?.removeAllRanges();
      if (dragged) selection.pickRange(dragged);
      else if (press.item) selection.pick(press.item, event.shiftKey);
      else selection.clear();
    }
    addEventListener("mouseup", release);
    return () => removeEventListener("mouseup", release);
  });

  const captions = captionsFor(display, lit);
  return (
    <div
      ref={root}
      className="text"
      lang="zh-Hans"
      onMouseDown={(event) => {
        if (event.button !== 0) return;
        if (event.shiftKey || event.detail > 1) event.preventDefault(); // the browser would select words of its own choosing
        pressed.current = { item: itemAt(event) };
      }}
      onMouseOver={(event) => point(itemAt(event)?.id)}
      onMouseLeave={() => point(undefined)}
    >
      {pieces.map((piece) => (
        <PieceView
          key={piece.start}
          display={display}
          piece={piece}
          isDrawn={Boolean(range && overlap(range, piece))}
          focused={piece.spans.find(({ id }) => id === selection.focus?.id)?.id}
          isLit={piece.spans.some(
            (span) => span.id === lit || (selection.linking ? selection.canLinkTo(span) : captions.has(span.id)),
          )}
          caption={piece.spans.flatMap((span) => (span.start === piece.start && captions.get(span.id)) || []).join(" ")}
        />
      ))}
    </div>
  );
}

interface PieceProps {
  display: Display;
  piece: Piece & { room: number };
  isDrawn: boolean;
  isLit: boolean;
  focused: string | undefined;
  caption: string;
}

const PieceView = memo(function PieceView({ display, piece, isDrawn, isLit, focused, caption }: PieceProps) {
  const { sheet, characters } = display;
  const starting = piece.spans.filter(({ start }) => start === piece.start);
  const first = starting.length > 0 && (
    <span className="first" data-caption={caption || undefined}>
      {characters[piece.start]}
      <span className="tags">
        {starting.map((span) => (
          <span
            key={span.id}
            className="tag"
            style={coloured(display.label(span))}
            data-id={span.id}
            data-kind={span.kind}
            data-tag={tagOf(display, span)}
            data-focus={flag(span.id === focused)}
            data-watch={sheet.suggested.has(span.id) ? span.id : undefined}
          />
        ))}
      </span>
    </span>
  );
  const words = (
    <>
      {first}
      {characters.slice(piece.start + (first ? 1 : 0), piece.end).join("")}
    </>
  );
  return (
    <span
      className="piece"
      data-drawn={flag(isDrawn)}
      data-lit={flag(isLit)}
      style={piece.room ? { marginRight: `${piece.room}em` } : undefined}
    >
      {piece.spans.reduceRight(
        (inner, span, depth) => (
          <span
            className="span"
            style={{ ...coloured(display.label(span)), paddingBottom: 3 * (piece.spans.length - 1 - depth) }}
            data-id={span.id}
            data-kind={span.kind}
            data-standing={standingOf(sheet, span)}
            data-selected={flag(span.id === focused)}
            data-ends={flag(span.end === piece.end)}
          >
            {inner}
          </span>
        ),
        words,
      )}
    </span>
  );
});

/** What each span is to the lit one. */
function captionsFor(display: Display, lit: string | undefined): Map<string, string> {
  const captions = new Map<string, string>();
  for (const link of lit ? display.linksAt(lit) : []) {
    const isOutgoing = link.source === lit;
    const other = (isOutgoing ? link.target : link.source) ?? "";
    const name = say(display.label(link).name);
    const hasArrow = link.kind === "relation" && isDirected(display.sheet.schema, link);
    const caption = !hasArrow ? name : isOutgoing ? `→${name}` : `${name}→`;
    captions.set(other, captions.has(other) ? `${captions.get(other)} ${caption}` : caption);
  }
  return captions;
}
