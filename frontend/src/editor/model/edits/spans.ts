/** Edits that make, move and relabel triggers, mentions and events. */
import type { Change, Item } from "../../../api/types";
import { isSpan, type Span } from "../annotation";
import { guessType, nearestAbsent } from "../guesses";
import { best, Cover, lengthOf, likeness, overlap, samePlace, shared, withoutBlanks, type Range } from "../ranges";
import type { Choice } from "../rules";
import { spansOf, wordsOf, type Sheet } from "../sheet";
import { accept, accepted, combine, freeId, remove, reshape, type Edit } from "./common";

type SpanType = Pick<Choice, "kind" | "id">;

const suggestedOver = (sheet: Sheet, range: Range) =>
  spansOf(sheet).filter((span) => sheet.suggested.has(span.id) && overlap(span, range));

/** Drawing over suggestions replaces them: the nearest one moves here with its links, and the others make room. */
export function draw(sheet: Sheet, range: Range, type?: SpanType): Edit {
  const { start, end } = range;
  const fits = ({ kind }: Item) => kind === (type?.kind ?? kind);
  const under = spansOf(sheet).filter((span) => overlap(span, range) && fits(span));
  const same = under.find((span) => samePlace(span, range));
  const rivals = under.filter(({ id }) => sheet.suggested.has(id));
  const nearest = best(
    rivals.filter((span) => 2 * shared(span, range) >= Math.min(lengthOf(span), lengthOf(range))),
    (span) => likeness(span, range) + (span.kind === "mention" && rivals.length > 1 ? 1 : 0),
  );
  const absent = nearestAbsent(sheet, range, type?.kind);
  const isOtherKind =
    absent && nearest && absent.kind !== nearest.kind && likeness(absent, range) === 1 && rivals.length === 1;
  const moved = same ?? (isOtherKind ? undefined : nearest);
  const { change, item } = moved
    ? reshape(sheet, moved, { start, end, type: type?.id ?? moved.type })
    : add(sheet, range, type);
  const others = same ? [] : rivals.filter((span) => span !== moved);
  return { change: combine(change, ...others.map((span) => makeRoom(sheet, span, range))), item };
}

/** A new span that leaves the suggestions under it as they are. */
export function nest(sheet: Sheet, range: Range): Edit {
  const { change, item } = add(sheet, range);
  return { change: combine(accept(sheet, ...suggestedOver(sheet, range)), change), item };
}

/** It takes the id of the model's nearest thought, and so that one's links. Other ids are spelt as a model would. */
export function add(sheet: Sheet, range: Range, wanted?: SpanType): Edit {
  const absent = nearestAbsent(sheet, range, wanted?.kind);
  const type = wanted ?? (absent ? { kind: absent.kind, id: absent.type } : guessType(sheet, range));
  if (!type) return { change: {} };
  const { start, end } = range;
  const id = absent?.id ?? freeId(sheet, `${type.kind[0]}${start}-${end}`);
  const item: Item = { id, kind: type.kind, type: type.id, start, end, origin: "drawn" };
  return { change: { put: [item] }, item };
}

export function takeRunnerUp(span: Span, type: string = span.type): Edit {
  const item: Item = { ...accepted(span), type, origin: type === span.type ? "accepted" : "corrected" };
  return { change: { put: [item] }, item };
}

export function resize(sheet: Sheet, span: Span, range: Range): Edit {
  const { change, item } = reshape(sheet, span, { start: range.start, end: range.end });
  const reached = suggestedOver(sheet, range).filter((other) => other.id !== span.id);
  const nested = reached.filter((other) => overlap(other, span));
  const room = reached.filter((other) => !overlap(other, span)).map((other) => makeRoom(sheet, other, range));
  return { change: combine(change, accept(sheet, ...nested), ...room), item };
}

export function relabelSpan(sheet: Sheet, item: Item, type: SpanType): Edit {
  if (item.kind === type.kind || !isSpan(item)) return reshape(sheet, item, { type: type.id });
  const redrawn = draw(sheet, item, type);
  return { ...redrawn, change: combine(remove(sheet, item), redrawn.change) };
}

export const erase = (sheet: Sheet, range: Range): Edit => ({
  change: remove(sheet, ...spansOf(sheet).filter((span) => overlap(span, range))),
});

/** Gives a span's label to its words wherever else they stand free, or are only suggested. */
export function labelEverywhere(sheet: Sheet, span: Span): Edit & { count: number } {
  const [words, length, type] = [wordsOf(sheet, span), lengthOf(span), { kind: span.kind, id: span.type }];
  const spans = spansOf(sheet);
  const cover = new Cover(sheet.characters.length, spans);
  const changes: Change[] = [];
  for (const [start, character] of sheet.characters.entries()) {
    const range = { start, end: start + length };
    if (character !== sheet.characters[span.start] || start === span.start || wordsOf(sheet, range) !== words) continue;
    const there = spans.find((other) => samePlace(other, range));
    if (there && sheet.suggested.has(there.id)) changes.push(relabelSpan(sheet, there, type).change);
    else if (!cover.touches(range)) changes.push(add(sheet, range, type).change);
    cover.add(range);
  }
  const ids = changes.flatMap(({ put = [] }) => put.map(({ id }) => id));
  // Two occurrences may borrow from one runner-up, whose id can go to only one of them.
  const distinct = changes.map(({ put = [], ...rest }, index) => ({
    ...rest,
    put: put.map((own) =>
      ids.indexOf(own.id) < index ? { ...own, id: freeId(sheet, `${own.id}@${own.start}`) } : own,
    ),
  }));
  return { change: combine(accept(sheet, span), ...distinct), item: span, count: changes.length };
}

/** An event with no trigger, or one more on the trigger of `beside`. */
export function addEvent(sheet: Sheet, type: string, beside?: Span): Edit {
  const place = beside && { start: beside.start, end: beside.end };
  // Two tabs may each add one at once, and each must keep its own.
  const id = `e${crypto.getRandomValues(new Uint32Array(1))[0]?.toString(36)}`;
  const item: Item = { id, kind: "event", type, ...place, origin: "drawn" };
  return {
    change: combine(
      accept(sheet, ...(beside ? suggestedOver(sheet, beside).filter(({ kind }) => kind === "event") : [])),
      { put: [item] },
    ),
    item,
  };
}

function makeRoom(sheet: Sheet, span: Span, taken: Range): Change {
  const sides = [
    { start: span.start, end: taken.start },
    { start: taken.end, end: span.end },
  ];
  const rest = best(
    sides.flatMap((side) => withoutBlanks(sheet.characters, side) ?? []),
    lengthOf,
  );
  return rest ? reshape(sheet, span, rest).change : remove(sheet, span);
}
