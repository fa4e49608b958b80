/** Finishing accepts suggestions, so each must have been on screen first. Views mark their places with `data-watch`. */
import { useEffect, useState, type RefObject } from "react";

import type { Item } from "../api/types";
import { isLink } from "./model/annotation";
import { inTextOrder, type Sheet } from "./model/sheet";

const LOOK_EVERY_MS = 100;

/** A span is seen in the text, and a link in its cell of the event table. */
export const watchKey = (item: Item) =>
  isLink(item) ? `${item.source}\n${item.kind === "argument" ? item.type : ""}` : item.id;

function noteWhatShows(root: HTMLElement | null, seen: Set<string | undefined>): void {
  for (const pane of root?.querySelectorAll(".pane") ?? []) {
    const fresh = [...pane.querySelectorAll<HTMLElement>("[data-watch]")].filter(
      ({ dataset }) => !seen.has(dataset.watch),
    );
    const frame = fresh.length ? pane.getBoundingClientRect() : undefined;
    for (const element of fresh) {
      const { left, top, width, height } = element.getBoundingClientRect();
      const [x, y] = [left + Math.min(width / 2, 20), top + Math.min(height / 2, 20)];
      if (frame && frame.left <= x && x <= frame.right && frame.top <= y && y <= frame.bottom)
        seen.add(element.dataset.watch);
    }
  }
}

/** Returns a function that lists one suggestion for each place never seen, in the order of the text. */
export function useUnseen(root: RefObject<HTMLElement | null>): (sheet: Sheet) => Item[] {
  const [seen] = useState(() => new Set<string | undefined>());
  useEffect(() => {
    const timer = setInterval(() => document.hidden || noteWhatShows(root.current, seen), LOOK_EVERY_MS);
    return () => clearInterval(timer);
  }, [root, seen]);
  return ({ items, suggested }) => {
    noteWhatShows(root.current, seen);
    const open = [...suggested].flatMap((id) => items.get(id) ?? []).filter((item) => !seen.has(watchKey(item)));
    const placeOf = (item: Item) => items.get(item.source ?? item.id) ?? item;
    const unseen = [...new Map(open.map((item) => [watchKey(item), item])).values()].sort((a, b) =>
      inTextOrder(placeOf(a), placeOf(b)),
    );
    // The caller shows the first. Counting it as seen at once means that every press gets further.
    if (unseen[0]) seen.add(watchKey(unseen[0]));
    return unseen;
  };
}
