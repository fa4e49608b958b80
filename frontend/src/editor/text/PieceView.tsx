import { memo, type CSSProperties } from "react";

import { t } from "../../i18n";
import type { Span } from "../model/annotation";
import type { Display } from "../model/display";

import { standingOf, wordsOf } from "../model/sheet";
import { watch } from "../useUnseen";
import { coloured, flag } from "../views";
import { tagOf, type RoomyPiece } from "./tags";

const NESTING_PX = 3;
const UNBROKEN_LENGTH = 4;

interface PieceProps {
  display: Display;
  piece: RoomyPiece;
  isDrawn: boolean;
  isLit: boolean;
  isRemarked: boolean;
  cursor: "before" | "after" | undefined;
  /** The ids of the spans here that are selected, and in hand. */
  focused: string | undefined;
  inHand: string | undefined;
  caption: string;
}

/** A stretch of text that the same spans cover throughout. */
export const PieceView = memo(function PieceView({ display, piece, focused, inHand, caption, ...marks }: PieceProps) {
  const { sheet } = display;
  const isRunnerUp = ({ id }: Span) => !sheet.items.has(id);
  const starting = piece.spans.filter(({ start }) => start === piece.start);
  const gripped = piece.spans.find((span) => span.id === inHand && !isRunnerUp(span));
  const first = starting.length > 0 && (
    <span className="first" data-caption={caption || undefined}>
      {sheet.characters[piece.start]}
      <span className="tags">
        {starting.map((span) => (
          <span
            key={span.id}
            className={isRunnerUp(span) ? "offer" : "tag"}
            style={{ ...coloured(display.label(span)), "--widest": `${piece.tagWidth}em` } as CSSProperties}
            data-id={span.id}
            data-kind={span.kind}
            data-tag={tagOf(display, span)}
            data-handle={flag(!isRunnerUp(span))}
            data-in-hand={flag(span.id === inHand)}
            data-focus={flag(span.id === focused)}
            data-watch={watch(sheet, span)}
          >
            {span === gripped && <span className="remove" title={t.editor.remove} data-remove />}
          </span>
        ))}
      </span>
      {gripped?.start === piece.start && <Grip span={gripped} edge="start" />}
    </span>
  );
  const words = (
    <>
      {first}
      {wordsOf(sheet, { start: piece.start + (first ? 1 : 0), end: piece.end })}
      {gripped?.end === piece.end && (
        <span className="last">
          <Grip span={gripped} edge="end" />
        </span>
      )}
    </>
  );
  return (
    <span
      className="piece"
      data-start={piece.start}
      data-short={flag(piece.spans.length > 0 && piece.end - piece.start <= UNBROKEN_LENGTH)}
      data-drawn={flag(marks.isDrawn)}
      data-lit={flag(marks.isLit)}
      data-remarked={flag(marks.isRemarked)}
      data-cursor={marks.cursor}
      data-focus={flag(marks.cursor)}
      style={piece.room ? { marginRight: `${piece.room}em` } : undefined}
    >
      {piece.spans.reduceRight(
        (inner, span, depth) => (
          <span
            className={isRunnerUp(span) ? "runner-up" : "span"}
            style={{ ...coloured(display.label(span)), paddingBottom: NESTING_PX * (piece.spans.length - 1 - depth) }}
            data-id={span.id}
            data-kind={span.kind}
            data-type={span.type}
            data-standing={isRunnerUp(span) ? undefined : standingOf(sheet, span)}
            data-selected={flag(span.id === focused)}
            data-in-hand={flag(span.id === inHand)}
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

function Grip({ span, edge }: { span: Span; edge: "start" | "end" }) {
  return <span className="grip" title={t.editor.moveBoundary} data-id={span.id} data-grip={edge} />;
}
