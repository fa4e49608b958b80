/** A person's annotation, and changes to it. `applyChange` does what the server does with a revision. */
import type { Change, Item } from "../../api/types";

export interface Annotation {
  items: ReadonlyMap<string, Item>;
  rejected: ReadonlySet<string>;
}

export type Span = Item & { start: number; end: number };
export type Link = Item & { source: string };

export const isLink = (item: Item): item is Link => item.kind === "argument" || item.kind === "relation";
export const isSpan = (item: Item): item is Span => item.start != null && item.end != null;
export const touches = (link: Item, id: string) => link.source === id || link.target === id;

/** Spelt as a model spells it, so that its suggestion for the same link falls in with the person's. */
export const linkId = (source: Item, target: Item, label: { id: string }) => `${source.id}>${target.id}:${label.id}`;

export function annotationOf(items: Item[] = [], rejected: string[] = []): Annotation {
  return { items: new Map(items.map((item) => [item.id, item])), rejected: new Set(rejected) };
}

export function applyChange(annotation: Annotation, change: Change): Annotation {
  const removed = new Set<string | null | undefined>(change.remove);
  const restored = new Set(change.restore);
  const items = new Map(annotation.items);
  for (const { id, source, target } of removed.size ? annotation.items.values() : [])
    if (removed.has(id) || removed.has(source) || removed.has(target)) items.delete(id);
  for (const item of change.put ?? []) items.set(item.id, item);
  const stillRejected = [...annotation.rejected].filter((id) => !restored.has(id));
  return { items, rejected: new Set([...stillRejected, ...(change.reject ?? [])]) };
}

/** The change from one annotation to another. It names only what differs, so another tab's edits survive an undo. */
export function difference(from: Annotation, to: Annotation): Change {
  return {
    put: [...to.items.values()].filter((item) => from.items.get(item.id) !== item),
    remove: [...from.items.keys()].filter((id) => !to.items.has(id)),
    reject: [...to.rejected].filter((id) => !from.rejected.has(id)),
    restore: [...from.rejected].filter((id) => !to.rejected.has(id)),
  };
}

export const isEmpty = (change: Change) => Object.values(change).every((list) => !list.length);

/** Accepting a suggestion must not undo what another tab has made of it, or add to work that was finished there. */
export function withoutStaleAcceptances(
  newer: Annotation,
  change: Change,
  acceptances: string[],
  isFinished: boolean,
): Change {
  const stale = new Set<Item["source"]>(
    acceptances.filter((id) => isFinished || newer.items.has(id) || newer.rejected.has(id)),
  );
  const isLost = (id: Item["source"]) => stale.has(id) && !newer.items.has(id ?? "");
  return {
    ...change,
    put: change.put?.filter(({ id, source, target }) => !stale.has(id) && !isLost(source) && !isLost(target)),
  };
}
