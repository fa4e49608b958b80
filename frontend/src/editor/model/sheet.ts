/** What the editor shows: the person's items, and the suggestions that those have not settled. */
import type { Item, RunnersUp, Schema } from "../../api/types";
import { isLink, isSpan, type Annotation, type Span } from "./annotation";
import { linksToNearestEvents } from "./nearestEvent";
import { Cover } from "./ranges";
import { fitLink } from "./rules";

/** All that stays the same while a document is open. */
export interface Setting {
  schema: Schema;
  characters: string[];
  suggestions: Item[];
  runnersUp: RunnersUp;
  /** False where labels must be the person's alone, or are finished. */
  mayGuessLinks: boolean;
}

export interface Sheet extends Setting {
  items: ReadonlyMap<string, Item>;
  suggested: ReadonlySet<string>;
  rejected: ReadonlySet<string>;
}

export type Standing = "own" | "suggested" | "unsure";

const UNSURE_BELOW = 0.4;

const pairOf = ({ kind, source, target }: Item) =>
  (source ?? "") < (target ?? "") ? `${kind}\n${source}\n${target}` : `${kind}\n${target}\n${source}`;

export function makeSheet(setting: Setting, annotation: Annotation): Sheet {
  const { schema, suggestions, runnersUp } = setting;
  const items = new Map(annotation.items);
  const suggested = new Set<string>();
  function show(item: Item) {
    items.set(item.id, item);
    suggested.add(item.id);
  }
  const open = [...suggestions, ...runnersUp.pending_links].filter(
    ({ id }) => !annotation.items.has(id) && !annotation.rejected.has(id),
  );
  if (open.length) {
    const isDisplaced = displacement(setting, annotation);
    for (const item of open) if (!isLink(item) && !isDisplaced(item)) show(item);
    const own = [...annotation.items.values()];
    const decidedPairs = new Set(own.filter((item) => isLink(item) && item.origin !== "accepted").map(pairOf));
    for (const link of open.filter(isLink)) {
      const [source, target] = [items.get(link.source), items.get(link.target ?? "")];
      const hasEnds = source && (target || !link.target);
      const fitted = hasEnds && !decidedPairs.has(pairOf(link)) && fitLink(schema, link, source, target);
      if (fitted) show(fitted);
    }
  }
  const sheet = { ...setting, items, suggested, rejected: annotation.rejected };
  if (setting.mayGuessLinks) linksToNearestEvents(sheet).forEach(show);
  return sheet;
}

/** A suggestion gives way to the person's spans, but not to one that was suggested with it: those may nest. */
function displacement({ suggestions, characters }: Setting, annotation: Annotation): (item: Item) => boolean {
  const suggestedAs = new Map(suggestions.map((item) => [item.id, item]));
  const placed = [...annotation.items.values()].filter(isSpan).filter(({ id, start, end }) => {
    const suggestion = suggestedAs.get(id);
    return suggestion?.start !== start || suggestion.end !== end;
  });
  const coverOf = (kind: Item["kind"]) =>
    new Cover(
      characters.length,
      placed.filter((span) => span.kind === kind),
    );
  const [triggers, mentions] = [coverOf("event"), coverOf("mention")];
  return (item) => isSpan(item) && (item.kind === "event" ? triggers : mentions).touches(item);
}

export function standingOf(sheet: Sheet, item: Item): Standing {
  if (!sheet.suggested.has(item.id)) return "own";
  return (item.confidence ?? 0) < UNSURE_BELOW ? "unsure" : "suggested";
}

export const itemsOf = (sheet: Sheet): Item[] => [...sheet.items.values()];
export const spansOf = (sheet: Sheet): Span[] => itemsOf(sheet).filter(isSpan);
export const wordsOf = ({ characters }: Setting, { start, end }: Pick<Span, "start" | "end">) =>
  characters.slice(start, end).join("");

/** Events with no trigger come last, in the order of their making. */
export const inTextOrder = (a: Item, b: Item) =>
  (a.start ?? Number.MAX_SAFE_INTEGER) - (b.start ?? Number.MAX_SAFE_INTEGER) || (b.end ?? 0) - (a.end ?? 0);
