import { useMemo } from "react";

import type { Comment } from "../../api/types";
import { say } from "../../i18n";
import { isSpan } from "../model/annotation";
import { cutBlocks } from "../model/blocks";
import type { Display } from "../model/display";
import { cutPieces } from "../model/pieces";
import { between, overlap, type Range } from "../model/ranges";
import { isDirected } from "../model/rules";

import { useNear } from "../useNear";
import type { ViewProps } from "../views";
import { Arcs } from "./Arcs";
import { PieceView } from "./PieceView";
import { withRoom } from "./tags";

const DRAWN_AT_ONCE = 2000;
const FIRST_SCREEN = 500;

interface TextProps extends ViewProps {
  comments: Comment[];
}

/** The text with its spans. Tags are drawn by CSS, so the only text nodes here are the document's. */
export function TextView(props: TextProps) {
  const { characters } = props.display.sheet;
  const blocks = useMemo(() => cutBlocks(characters), [characters]);
  const captions = captionsFor(props.display, props.hand.lit);
  return (
    <div className="text" lang="zh-Hans">
      {blocks.map((block) => (
        <Block key={block.start} block={block} captions={captions} {...props} />
      ))}
      <Arcs display={props.display} lit={props.hand.lit} />
    </div>
  );
}

type BlockProps = TextProps & { block: Range; captions: Map<string, string> };

function Block(props: BlockProps) {
  const { block, display, hand } = props;
  const [element, isNear] = useNear<HTMLParagraphElement>(
    display.sheet.characters.length > DRAWN_AT_ONCE,
    block.start < FIRST_SCREEN,
  );
  const wanted = [hand.focus?.start, hand.cursor?.head, display.item(hand.linking?.candidate)?.start];
  const isDrawn = isNear || wanted.some((at) => at != null && block.start <= at && at <= block.end);
  const { characters } = display.sheet;
  const plain = useMemo(() => characters.slice(block.start, block.end).join(""), [characters, block]);
  return (
    <p ref={element} data-start={block.start}>
      {isDrawn ? <Pieces {...props} /> : plain}
    </p>
  );
}

function Pieces({ block, captions, comments, display, hand, commands }: BlockProps) {
  const { cursor, linking, lit } = hand;
  const [pieces, remarked] = useMemo(() => {
    const ranges = comments.flatMap(({ start, end }) => (start === null || end === null ? [] : { start, end }));
    const cuts = [...ranges, ...(cursor ? [between(cursor.anchor, cursor.head)] : [])];
    return [withRoom(display, cutPieces(block, [...display.spans, ...display.runnersUp], cuts)), ranges];
  }, [block, comments, cursor, display]);
  const selected = cursor && between(cursor.anchor, cursor.head);
  const last = display.sheet.characters.length;
  const within = (piece: (typeof pieces)[number], id: string | undefined) =>
    piece.spans.find((span) => span.id === id)?.id;
  return pieces.map((piece) => (
    <PieceView
      key={piece.start}
      display={display}
      piece={piece}
      isDrawn={Boolean(selected && overlap(selected, piece))}
      cursor={
        cursor?.head === piece.start ? "before" : cursor?.head === last && piece.end === last ? "after" : undefined
      }
      isRemarked={remarked.some((range) => overlap(range, piece))}
      focused={cursor ? undefined : within(piece, linking?.candidate ?? hand.focus?.id)}
      inHand={hand.item && isSpan(hand.item) && !linking && !cursor ? within(piece, hand.item.id) : undefined}
      isLit={piece.spans.some(
        (span) => span.id === lit || (linking ? commands.connectionTo(display.item(span.id)) : captions.has(span.id)),
      )}
      caption={piece.spans.flatMap((span) => (span.start === piece.start && captions.get(span.id)) || []).join(" ")}
    />
  ));
}

/** What each span is to the lit one. Those of a long run are only lit. */
function captionsFor(display: Display, lit: string | undefined): Map<string, string> {
  const captions = new Map<string, string>();
  for (const link of lit ? display.linksAt(lit) : []) {
    const isOutgoing = link.source === lit;
    const other = (isOutgoing ? link.target : link.source) ?? "";
    if (isOutgoing && display.isInLongRun(link)) {
      captions.set(other, captions.get(other) ?? "");
      continue;
    }
    const name = say(display.label(link).name);
    const hasArrow = link.kind === "relation" && isDirected(display.sheet.schema, link);
    const caption = !hasArrow ? name : isOutgoing ? `→${name}` : `${name}→`;
    captions.set(other, `${captions.get(other) ?? ""} ${caption}`.trim());
  }
  return captions;
}
