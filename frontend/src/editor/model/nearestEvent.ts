/** Links for what no model foresaw: a mention with no event is offered to the nearest one in its sentence. */
import type { Item, Schema } from "../../api/types";
import { isLink, isSpan, linkId, type Span } from "./annotation";
import { best } from "./ranges";
import { roleChoices } from "./rules";
import type { Sheet } from "./sheet";

const SENTENCE_END = /[。！？!?\n]/;
const CLAUSE_END = /[，；：,;]/;
const REACH = 80;
const CLAUSE_IN_CHARACTERS = 30;

const isPersons = ({ origin }: Item) => origin === "drawn" || origin === "corrected";

export function linksToNearestEvents(sheet: Sheet): Item[] {
  const items = [...sheet.items.values()];
  const settled = new Set(items.filter(isLink).map(({ target }) => target));
  for (const id of sheet.rejected) settled.add(/>([^>]*):[^:]*$/.exec(id)?.[1]);
  const spans = items.filter(isSpan);
  const events = spans.filter(({ kind }) => kind === "event");
  const drawnEvents = events.filter(({ origin }) => origin === "drawn");
  return spans.flatMap((mention) => {
    if (mention.kind !== "mention" || settled.has(mention.id)) return [];
    const isNear = ({ start }: Span) => Math.abs(start - mention.start) < REACH;
    if (!isPersons(mention) && !drawnEvents.some(isNear)) return [];
    const able = events.filter((event) => isNear(event) && tellingRole(sheet.schema, event, mention));
    const event = best(able, (candidate) => -distance(sheet.characters, mention, candidate));
    const role = event && tellingRole(sheet.schema, event, mention);
    if (!event || !role || !(isPersons(mention) || event.origin === "drawn")) return [];
    const ends = { source: event.id, target: mention.id };
    return { id: linkId(event, mention, role), kind: "argument", type: role.id, ...ends };
  });
}

/** A role that takes every type of mention, as a new one does, says nothing of what belongs in it. */
function tellingRole(schema: Schema, event: Item, mention: Item) {
  const types = schema.mention_types.length;
  const takesAny = (id: string) =>
    types > 1 && schema.roles.find((own) => own.id === id)?.mention_types.length === types;
  return roleChoices(schema, event, mention).find(({ id }) => !takesAny(id));
}

/** An argument mostly comes before its trigger, so a clause's end counts double behind it. */
function distance(characters: string[], mention: Span, event: Span): number {
  const isBehind = event.start < mention.start;
  const gap = isBehind ? characters.slice(event.end, mention.start) : characters.slice(mention.end, event.start);
  if (gap.some((character) => SENTENCE_END.test(character))) return Infinity;
  const clauses = gap.filter((character) => CLAUSE_END.test(character)).length;
  return gap.length + clauses * CLAUSE_IN_CHARACTERS * (isBehind ? 2 : 1);
}
