/** What the editor shows: the person's items, and the suggestions that those have not settled. */
import type { Item, Schema } from "../../api/types";
import { isLink, isSpan, type Annotation } from "./annotation";
import { fitLink } from "./rules";

export interface Range {
  start: number;
  end: number;
}

export interface Sheet {
  schema: Schema;
  items: ReadonlyMap<string, Item>;
  suggested: ReadonlySet<string>;
}

export type Standing = "own" | "suggested" | "unsure";

const UNSURE_BELOW = 0.5;

export const overlap = (a: Range, b: Range) => a.start < b.end && b.start < a.end;
const pairOf = (link: Item) => JSON.stringify([link.kind, ...[link.source, link.target].sort()]);

export function makeSheet(schema: Schema, annotation: Annotation, suggestions: Item[]): Sheet {
  const own = [...annotation.items.values()];
  // A span kept where it was suggested is no rival of the spans suggested with it, which may nest or share a trigger.
  const placeOf = ({ id, start, end }: Item) => JSON.stringify([id, start, end]);
  const suggestedPlaces = new Set(suggestions.map(placeOf));
  const ownSpans = own.filter(isSpan).filter((span) => !suggestedPlaces.has(placeOf(span)));
  const decidedPairs = new Set(own.filter((item) => isLink(item) && item.origin !== "accepted").map(pairOf));
  const open = suggestions.filter(({ id }) => !annotation.items.has(id) && !annotation.rejected.has(id));
  const items = new Map(annotation.items);
  for (const span of open.filter(isSpan)) {
    if (!ownSpans.some((mine) => mine.kind === span.kind && overlap(mine, span))) items.set(span.id, span);
  }
  for (const link of open.filter(isLink)) {
    const [source, target] = [items.get(link.source), items.get(link.target ?? "")];
    const fitted = source && target && !decidedPairs.has(pairOf(link)) && fitLink(schema, link, source, target);
    if (fitted) items.set(link.id, fitted);
  }
  return { schema, items, suggested: new Set([...items.keys()].filter((id) => !annotation.items.has(id))) };
}

export function standingOf(sheet: Sheet, item: Item): Standing {
  if (!sheet.suggested.has(item.id)) return "own";
  return (item.confidence ?? 0) < UNSURE_BELOW ? "unsure" : "suggested";
}

export const inTextOrder = (a: Item, b: Item) => (a.start ?? 0) - (b.start ?? 0) || (b.end ?? 0) - (a.end ?? 0);
