/** What every edit is made of. Each thing that a person can do to a sheet is one change, and so one undo. */
import type { Change, Item } from "../../../api/types";
import { isLink, touches } from "../annotation";
import { fitLink, isDirected } from "../rules";
import { itemsOf, type Sheet } from "../sheet";

export interface Edit {
  change: Change;
  /** The item that the edit made or changed. */
  item?: Item;
}

export const accepted = (item: Item): Item => ({ ...item, confidence: undefined, origin: "accepted" });

const corrected = (item: Item, fields: Partial<Item>): Item => ({
  ...item,
  ...fields,
  confidence: undefined,
  origin: item.origin === "drawn" ? "drawn" : "corrected",
});

export function freeId(sheet: Sheet, wanted: string): string {
  return sheet.items.has(wanted) ? freeId(sheet, `${wanted}'`) : wanted;
}

/** A saved link needs saved ends, so keeping one accepts them. */
export function withEnds(sheet: Sheet, item: Item): Item[] {
  const ends = [item.source, item.target].flatMap(
    (id) => (sheet.suggested.has(id ?? "") && sheet.items.get(id ?? "")) || [],
  );
  return [...ends.map(accepted), item];
}

/** Where several put one item, a correction outweighs a mere acceptance. A link goes with either of its ends. */
export function combine(...changes: Change[]): Change {
  const put = new Map<string, Item>();
  for (const item of changes.flatMap((change) => change.put ?? []))
    if (item.origin !== "accepted" || !put.has(item.id)) put.set(item.id, item);
  const remove = changes.flatMap((change) => change.remove ?? []);
  const gone = new Set<Item["source"]>(remove.filter((id) => !put.has(id)));
  return {
    put: [...put.values()].filter(({ source, target }) => !gone.has(source) && !gone.has(target)),
    remove,
    reject: changes.flatMap((change) => change.reject ?? []),
  };
}

export function accept(sheet: Sheet, ...items: Item[]): Change {
  const open = items.filter(({ id }) => sheet.suggested.has(id));
  return combine({ put: open.flatMap((item) => withEnds(sheet, accepted(item))) });
}

export const acceptAll = (sheet: Sheet): Change => ({
  put: itemsOf(sheet)
    .filter(({ id }) => sheet.suggested.has(id))
    .map(accepted),
});

export function remove(sheet: Sheet, ...items: Item[]): Change {
  const ids = items.map(({ id }) => id);
  return { remove: ids.filter((id) => !sheet.suggested.has(id)), reject: ids };
}

/** An event, and the mentions that serve nothing else. */
export function removeWithMentions(sheet: Sheet, event: Item): Change {
  const links = itemsOf(sheet).filter(isLink);
  const isOnlyItsOwn = ({ id }: Item) => links.every((link) => !touches(link, id) || link.source === event.id);
  const fillers = links.flatMap(({ source, target }) => (source === event.id && sheet.items.get(target ?? "")) || []);
  return remove(sheet, event, ...fillers.filter((filler) => filler.kind === "mention" && isOnlyItsOwn(filler)));
}

export function reshape(sheet: Sheet, old: Item, fields: Partial<Item>): Edit {
  const isSame = Object.entries(fields).every(([key, value]) => old[key as keyof Item] === value);
  const item = !isSame
    ? withoutLeftovers(sheet, old, corrected(old, fields))
    : sheet.suggested.has(old.id)
      ? accepted(old)
      : old;
  const refitted = item.type === old.type ? {} : refitArguments(sheet, item);
  return { change: combine({ put: withEnds(sheet, item) }, refitted), item };
}

/** A new label does not take the old one's attributes, and a span that has moved is in one piece. */
function withoutLeftovers({ schema }: Sheet, old: Item, item: Item): Item {
  const definition = (type: string, name: string) =>
    schema.attributes.find(({ id, labels }) => id === name && labels.includes(type));
  const attributes = Object.entries(item.attributes ?? {}).filter(
    ([name]) => definition(old.type, name) === definition(item.type, name),
  );
  const hasMoved = item.start !== old.start || item.end !== old.end;
  const whole = (details: object | null | undefined) =>
    details && Object.fromEntries(Object.entries(details).filter(([key]) => key !== "fragments"));
  const trigger = item.details?.trigger ? { trigger: whole(item.details.trigger) } : {};
  return {
    ...item,
    ...(item.attributes && { attributes: attributes.length ? Object.fromEntries(attributes) : undefined }),
    ...(hasMoved && item.details && { details: { ...whole(item.details), ...trigger } }),
  };
}

/** A relation of the person's settles its pair, so the suggestions that it should stand beside are accepted with it. */
export function acceptAlongside(sheet: Sheet, { source, target }: Item): Change {
  const isAlongside = (other: Item) =>
    (other.source === source && other.target === target) ||
    (other.source === target && other.target === source && !isDirected(sheet.schema, other));
  return accept(sheet, ...itemsOf(sheet).filter((other) => other.kind === "relation" && isAlongside(other)));
}

export function setAttribute(sheet: Sheet, item: Item, name: string, value: string): Edit {
  const entries = Object.entries({ ...item.attributes, [name]: value }).filter(([key]) => key !== name || value);
  return reshape(sheet, item, { attributes: entries.length ? Object.fromEntries(entries) : undefined });
}

/** A change that a view worked out with no regard to what is only suggested. */
export function adopt(sheet: Sheet, { put = [], remove: removed = [] }: Change): Change {
  const puts = put.map((item) => {
    const old = sheet.items.get(item.id);
    if (old) return reshape(sheet, old, { type: item.type, start: item.start, end: item.end }).change;
    return combine(isLink(item) ? acceptAlongside(sheet, item) : {}, {
      put: withEnds(sheet, { ...item, origin: "drawn" }),
    });
  });
  return combine(...puts, remove(sheet, ...removed.flatMap((id) => sheet.items.get(id) ?? [])));
}

/** After a span's type changes, its arguments take roles that the schema allows, or go. */
function refitArguments(sheet: Sheet, span: Item): Change {
  const end = (id: Item["source"]) => (id === span.id ? span : sheet.items.get(id ?? ""));
  const key = ({ source, target, type }: Item) => JSON.stringify([source, target, type]);
  const own = itemsOf(sheet).filter((link) => touches(link, span.id) && !sheet.suggested.has(link.id));
  const taken = new Set(own.map(key));
  const change = { put: [] as Item[], remove: [] as string[] };
  for (const link of own) {
    const source = end(link.source);
    const fitted = source && fitLink(sheet.schema, link, source, end(link.target));
    if (fitted === link) continue;
    if (fitted && !taken.has(key(fitted))) change.put.push(corrected(link, { type: fitted.type }));
    else change.remove.push(link.id);
    if (fitted) taken.add(key(fitted));
  }
  return change;
}
