/** Finishing accepts suggestions, so each must have been on screen first. Views mark where each shows, with `watch`. */
import { useEffect, useState, type RefObject } from "react";

import type { Item } from "../api/types";
import { inTextOrder, type Sheet } from "./model/sheet";

const LOOK_EVERY_MS = 100;

/** The `data-watch` of an element that shows these items. */
export function watch({ suggested }: Sheet, ...items: Item[]): string | undefined {
  const ids = items.map(({ id }) => id).filter((id) => suggested.has(id));
  return ids.length ? JSON.stringify(ids) : undefined;
}

function noteWhatShows(root: HTMLElement | null, seen: Set<string>): void {
  for (const pane of root?.querySelectorAll(".pane") ?? []) {
    for (const element of pane.querySelectorAll<HTMLElement>("[data-watch]")) {
      const ids = JSON.parse(element.dataset.watch ?? "[]") as string[];
      if (ids.every((id) => seen.has(id))) continue;
      const [frame, { left, top, width, height }] = [pane.getBoundingClientRect(), element.getBoundingClientRect()];
      const [x, y] = [left + Math.min(width / 2, 20), top + height / 2];
      if (frame.left <= x && x <= frame.right && frame.top <= y && y <= frame.bottom)
        for (const id of ids) seen.add(id);
    }
  }
}

/** Returns a function that lists the suggestions never seen, in the order of the text. */
export function useUnseen(root: RefObject<HTMLElement | null>): (sheet: Sheet) => Item[] {
  const [seen] = useState(() => new Set<string>());
  useEffect(() => {
    const timer = setInterval(() => document.hidden || noteWhatShows(root.current, seen), LOOK_EVERY_MS);
    return () => clearInterval(timer);
  }, [root, seen]);
  return ({ items, suggested }) => {
    noteWhatShows(root.current, seen);
    const placeOf = (item: Item) => items.get(item.source ?? item.id) ?? item;
    const unseen = [...suggested]
      .flatMap((id) => (!seen.has(id) && items.get(id)) || [])
      .sort((a, b) => inTextOrder(placeOf(a), placeOf(b)));
    // The caller shows the first. Counting it as seen at once means that every press gets further.
    if (unseen[0]) seen.add(unseen[0].id);
    return unseen;
  };
}
