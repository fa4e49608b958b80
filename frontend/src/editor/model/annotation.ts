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

export function annotationOf(items: Item[] = [], rejected: string[] = []): Annotation {
  return { items: new Map(items.map((item) => [item.id, item])), rejected: new Set(rejected) };
}

export function applyChange(annotation: Annotation, change: Change): Annotation {
  const removed = new Set<string | null | undefined>(change.remove);
  const restored = new Set(change.restore);
  const kept = [...annotation.items.values()].filter(
    ({ id, source, target }) => ![id, source, target].some((end) => removed.has(end)),
  );
  const stillRejected = [...annotation.rejected].filter((id) => !restored.has(id));
  return annotationOf([...kept, ...(change.put ?? [])], [...stillRejected, ...(change.reject ?? [])]);
}

/** The change that takes `change` back. It names only what that touched, so another tab's edits survive it. */
export function invert(before: Annotation, change: Change): Change {
  const after = applyChange(before, change);
  return {
    put: [...before.items.values()].filter((item) => after.items.get(item.id) !== item),
    remove: [...after.items.keys()].filter((id) => !before.items.has(id)),
    reject: [...before.rejected].filter((id) => !after.rejected.has(id)),
    restore: [...after.rejected].filter((id) => !before.rejected.has(id)),
  };
}
