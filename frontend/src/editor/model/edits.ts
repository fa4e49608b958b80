/** Each thing that a person can do to a sheet, as one change. */
import type { Change, Item } from "../../api/types";
import { isLink, isSpan, touches } from "./annotation";
import { fitLink, isDirected, type Choice } from "./rules";
import { overlap, type Range, type Sheet } from "./sheet";

export interface Edit {
  change: Change;
  /** The item that the edit made or changed. */
  item: Item;
}

const all = (sheet: Sheet) => [...sheet.items.values()];
const accepted = (item: Item): Item => ({ ...item, confidence: undefined, origin: "accepted" });
const corrected = (item: Item, fields: Partial<Item>): Item => ({
  ...item,
  ...fields,
  confidence: undefined,
  origin: item.origin === "drawn" ? "drawn" : "corrected",
});

/** Ids are spelt as a model spells them, so that its suggestions for the same place fall in with the person's. */
function freeId(sheet: Sheet, wanted: string): string {
  return sheet.items.has(wanted) ? freeId(sheet, `${wanted}'`) : wanted;
}

/** A saved link needs saved ends, so keeping one accepts them. */
function withEnds(sheet: Sheet, item: Item): Item[] {
  const ends = all(sheet).filter(({ id }) => touches(item, id) && sheet.suggested.has(id));
  return [...ends.map(accepted), item];
}

export const accept = (sheet: Sheet, item: Item): Change => ({ put: withEnds(sheet, accepted(item)) });

export const acceptAll = (sheet: Sheet): Change => ({
  put: all(sheet)
    .filter(({ id }) => sheet.suggested.has(id))
    .map(accepted),
});

export function remove(sheet: Sheet, item: Item): Change {
  return { remove: sheet.suggested.has(item.id) ? [] : [item.id], reject: [item.id] };
}

/** Drawing over a suggestion of the same kind moves its boundaries, and its links stay. */
export function draw(sheet: Sheet, range: Range, choice: Choice): Edit {
  const { start, end } = range;
  const rivals = all(sheet)
    .filter(isSpan)
    .filter((span) => span.kind === choice.kind && overlap(span, range));
  const suggested = rivals.filter(({ id }) => sheet.suggested.has(id));
  const inPlace = rivals.filter((span) => span.start === start && span.end === end);
  const replaced = inPlace.find(({ type }) => type === choice.id) ?? inPlace[0] ?? suggested[0];
  const reject = inPlace.length ? [] : suggested.slice(1).map(({ id }) => id);
  if (replaced) {
    const { change, item } = reshape(sheet, replaced, { start, end, type: choice.id });
    return { change: { ...change, reject }, item };
  }
  const id = freeId(sheet, `${choice.kind[0]}${start}-${end}`);
  const item: Item = { id, kind: choice.kind, type: choice.id, start, end, origin: "drawn" };
  return { change: { put: [item] }, item };
}

export function relabel(sheet: Sheet, item: Item, choice: Choice): Edit {
  if (isLink(item)) {
    const twin = item.type !== choice.id && findLink(sheet, item.source, item.target, choice);
    if (twin) return { change: { ...remove(sheet, item), ...accept(sheet, twin) }, item: twin };
  }
  if (isSpan(item) && item.kind !== choice.kind) {
    const drawn = draw(sheet, item, choice);
    return { ...drawn, change: combine(remove(sheet, item), drawn.change) };
  }
  return reshape(sheet, item, { kind: choice.kind, type: choice.id });
}

export function link(sheet: Sheet, source: Item, target: Item, choice: Choice): Edit {
  const existing = findLink(sheet, source.id, target.id, choice);
  if (existing) return reshape(sheet, existing, {});
  const id = freeId(sheet, `${source.id}>${target.id}:${choice.id}`);
  const item: Item = { id, kind: choice.kind, type: choice.id, source: source.id, target: target.id, origin: "drawn" };
  return { change: { put: withEnds(sheet, item) }, item };
}

export function drawArgument(sheet: Sheet, event: Item, role: Choice, range: Range, type: Choice): Edit {
  const drawn = draw(sheet, range, type);
  const withMention: Sheet = {
    schema: sheet.schema,
    items: new Map(sheet.items).set(drawn.item.id, drawn.item),
    suggested: new Set([...sheet.suggested].filter((id) => id !== drawn.item.id)),
  };
  const linked = link(withMention, event, drawn.item, role);
  return { change: combine(drawn.change, linked.change), item: linked.item };
}

function reshape(sheet: Sheet, old: Item, fields: Partial<Item>): Edit {
  const isSame = Object.entries(fields).every(([key, value]) => old[key as keyof Item] === value);
  const item = !isSame ? corrected(old, fields) : sheet.suggested.has(old.id) ? accepted(old) : old;
  return { change: combine({ put: withEnds(sheet, item) }, refitArguments(sheet, item)), item };
}

/** After a span's type changes, its arguments take roles that the schema allows, or go. */
function refitArguments(sheet: Sheet, span: Item): Change {
  const end = (id: Item["source"]) => (id === span.id ? span : sheet.items.get(id ?? ""));
  const key = ({ source, target, type }: Item) => JSON.stringify([source, target, type]);
  const own = all(sheet).filter((link) => touches(link, span.id) && !sheet.suggested.has(link.id));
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

export function findLink(
  sheet: Sheet,
  source: Item["source"],
  target: Item["target"],
  { kind, id: type }: Pick<Choice, "kind" | "id">,
) {
  const isEitherWay = !isDirected(sheet.schema, { kind, type });
  const joins = (link: Item, from: Item["source"], to: Item["target"]) => link.source === from && link.target === to;
  return all(sheet).find(
    (link) =>
      link.kind === kind &&
      link.type === type &&
      (joins(link, source, target) || (isEitherWay && joins(link, target, source))),
  );
}

function combine(first: Change, second: Change): Change {
  return {
    put: [...(first.put ?? []), ...(second.put ?? [])],
    remove: [...(first.remove ?? []), ...(second.remove ?? [])],
    reject: [...(first.reject ?? []), ...(second.reject ?? [])],
  };
}
