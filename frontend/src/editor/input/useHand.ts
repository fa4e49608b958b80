/** What the person has in hand: the item under the pointer, or else the selected one. */
import { useState } from "react";

import type { Item } from "../../api/types";
import { isLink } from "../model/annotation";
import type { Display } from "../model/display";
import type { Choice } from "../model/rules";

export interface Pointed {
  id?: string;
  /** It stands for all the relations of its type from its source. */
  isRun?: boolean;
  /** The event whose row the pointer is in. */
  row?: string;
}

export interface Held extends Omit<Pointed, "row"> {
  /** What is picked next is linked to `id`: in this role, or else as the schema allows. */
  linking?: { role?: Choice; candidate?: string };
  /** The keyboard's way of selecting text. */
  cursor?: { anchor: number; head: number };
}

export type Hand = ReturnType<typeof useHand>;

export function useHand(display: Display, atFirst: (display: Display) => Held) {
  const [held, setHeld] = useState(() => atFirst(display));
  const [pointed, setPointed] = useState<Pointed>({});
  const find = (id: string | undefined) => display.item(id) ?? display.runnerUp(id);
  const spanOf = (item: Item | undefined) => (item && isLink(item) ? display.item(item.source) : item);
  const selected = find(held.id);
  const linking = selected && held.linking;
  const underPointer = linking || held.cursor ? undefined : find(pointed.id);
  const item = underPointer ?? selected;
  const isRun = (underPointer ? pointed : held).isRun;
  const focus = spanOf(selected);
  return {
    item,
    items: !item ? [] : isRun && isLink(item) ? display.runOf(item) : [item],
    runnerUp: display.runnerUp(item?.id),
    selected,
    /** The selected span, or the source of the selected link. */
    focus,
    /** The span whose links are lit. */
    lit: linking ? focus?.id : (spanOf(underPointer)?.id ?? pointed.row ?? focus?.id),
    linking,
    cursor: held.cursor,

    /** The pointer then counts for nothing until it moves, so a key goes to what was just chosen or made. */
    hold(next: Held) {
      setHeld(next);
      setPointed({});
    },

    point(next: Pointed) {
      setPointed((now) => (now.id === next.id && now.row === next.row && now.isRun === next.isRun ? now : next));
    },
  };
}
