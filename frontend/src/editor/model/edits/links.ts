/** Edits that make, move and relabel arguments and relations. */
import type { Change, Item } from "../../../api/types";
import { isLink, isSpan, linkId, touches, type Link } from "../annotation";
import type { Range } from "../ranges";
import { isDirected, linkChoices, type Choice } from "../rules";
import { inTextOrder, itemsOf, type Sheet } from "../sheet";
import { accept, acceptAlongside, combine, freeId, remove, reshape, withEnds, type Edit } from "./common";
import { draw } from "./spans";

/** A relation joins those already suggested in its direction. Any other link replaces the pair's suggestions. */
export function link(sheet: Sheet, source: Item, target: Item, choice: Choice): Edit {
  const existing = findLink(sheet, source.id, target.id, choice);
  if (existing) return reshape(sheet, existing, {});
  const id = freeId(sheet, linkId(source, target, choice));
  const item: Item = { id, kind: choice.kind, type: choice.id, source: source.id, target: target.id, origin: "drawn" };
  const replaced = isSpan(source) ? {} : clearCell(sheet, item);
  return { change: combine(acceptAlongside(sheet, item), replaced, { put: withEnds(sheet, item) }), item };
}

/** A record's cell nearly always has one value. So a suggested one gives way, with a mention that served only it. */
function clearCell(sheet: Sheet, { kind, source, type, target }: Item): Change {
  const links = itemsOf(sheet).filter(isLink);
  const isSuggested = ({ id }: Item) => sheet.suggested.has(id);
  const old = links.filter(
    (own) => kind === "argument" && own.source === source && own.type === type && isSuggested(own),
  );
  const isLeft = ({ id }: Item) => id !== target && links.every((own) => old.includes(own) || !touches(own, id));
  const fillers = old.flatMap((own) => sheet.items.get(own.target ?? "") ?? []);
  return remove(sheet, ...old, ...fillers.filter((own) => own.kind === "mention" && isSuggested(own) && isLeft(own)));
}

/** To every event after `source` up to `last`, or back to it. */
export function linkRun(sheet: Sheet, source: Item, last: Item, choice: Choice): Edit {
  const events = itemsOf(sheet)
    .filter(({ kind }) => kind === "event")
    .sort(inTextOrder);
  const [from, to] = [source, last].map(({ id }) => events.findIndex((event) => event.id === id)) as [number, number];
  const run = from < to ? events.slice(from + 1, to + 1) : events.slice(to, from);
  const allowed = run.filter((event) => linkChoices(sheet.schema, source, event).some(({ id }) => id === choice.id));
  const edits = allowed.map((event) => link(sheet, source, event, choice));
  return { change: combine(...edits.map(({ change }) => change)), item: edits[0]?.item };
}

export function moveLink(sheet: Sheet, old: Link, source: Item, target: Item, choice: Choice): Edit {
  if (old.source === source.id && old.target === target.id) return relabelLink(sheet, old, choice);
  const { change, item } = link(sheet, source, target, choice);
  return { change: combine(remove(sheet, old), change), item };
}

export function relabelLink(sheet: Sheet, item: Link, choice: Choice): Edit {
  const twin = item.type !== choice.id && findLink(sheet, item.source, item.target, choice);
  if (twin) return { change: combine(remove(sheet, item), accept(sheet, twin)), item: twin };
  const { change, item: relabelled } = reshape(sheet, item, { type: choice.id });
  return { change: combine(acceptAlongside(sheet, item), change), item: relabelled };
}

/** Marks some text as a mention that fills `role`. */
export function drawArgument(sheet: Sheet, event: Item, role: Choice, range: Range): Edit {
  const types = sheet.schema.roles.find(({ id }) => id === role.id)?.mention_types ?? [];
  const guess = draw(sheet, range).item;
  const guessed = guess?.kind === "mention" ? guess.type : undefined;
  const likeliest = guess && sheet.items.has(guess.id) ? [guessed, role.id] : [role.id, guessed];
  const type = likeliest.find((id) => id && types.includes(id)) ?? types[0];
  const drawn = type === undefined ? undefined : draw(sheet, range, { kind: "mention", id: type });
  if (!drawn?.item || !isSpan(drawn.item)) return { change: {} };
  const suggested = new Set(sheet.suggested);
  suggested.delete(drawn.item.id);
  const linked = link(
    { ...sheet, items: new Map(sheet.items).set(drawn.item.id, drawn.item), suggested },
    event,
    drawn.item,
    role,
  );
  return { change: combine(drawn.change, linked.change), item: linked.item };
}

export function findLink(
  sheet: Sheet,
  source: Item["source"],
  target: Item["target"],
  { kind, id: type }: Pick<Choice, "kind" | "id">,
): Link | undefined {
  const isEitherWay = !isDirected(sheet.schema, { kind, type });
  const joins = (link: Item, from: Item["source"], to: Item["target"]) => link.source === from && link.target === to;
  return itemsOf(sheet)
    .filter(isLink)
    .find(
      (link) =>
        link.kind === kind &&
        link.type === type &&
        (joins(link, source, target) || (isEitherWay && joins(link, target, source))),
    );
}
