/** What it means to bring one item to another, or to a cell of the event table. */
import type { Item } from "../../api/types";
import { isLink } from "./annotation";
import type { Edit } from "./edits/common";
import { findLink, link, linkRun, moveLink } from "./edits/links";
import { rankedLinkChoices } from "./guesses";
import type { Choice } from "./rules";
import { itemsOf, type Sheet } from "./sheet";

export interface Destination {
  item: Item;
  /** The column, if it is a cell in the row of `item`. */
  role?: string;
}

export interface Manner {
  /** To all the events on the way, too. */
  asRun?: boolean;
  /** A link that is dragged also stays where it was. */
  asCopy?: boolean;
}

export interface Connection {
  /** Likeliest first. */
  choices: Choice[];
  make: (choice: Choice) => Edit;
}

export function connect(
  sheet: Sheet,
  brought: Item,
  { item: reached, role }: Destination,
  manner: Manner = {},
): Connection | undefined {
  const [source, target] = endsOf(sheet, brought, reached, role !== undefined);
  if (!source || !target) return undefined;
  const isRun = manner.asRun && source.kind === "event" && target.kind === "event";
  const old = isLink(brought) ? brought : undefined;
  const rank = (choice: Choice) => {
    if (old) return Number(choice.id !== old.type);
    if (isRun) return -runsOf(sheet, source, choice);
    // A second relation between two events is of another type.
    return Number(choice.kind === "relation" && Boolean(findLink(sheet, source.id, target.id, choice)));
  };
  const choices = rankedLinkChoices(sheet, source, target)
    .filter(
      ({ kind, id }) => (role === undefined || (kind === "argument" && id === role)) && kind === (old?.kind ?? kind),
    )
    .sort((a, b) => rank(a) - rank(b));
  function make(choice: Choice): Edit {
    if (!source || !target) return { change: {} };
    if (isRun) return linkRun(sheet, source, target, choice);
    return old && !manner.asCopy ? moveLink(sheet, old, source, target, choice) : link(sheet, source, target, choice);
  }
  return choices.length ? { choices, make } : undefined;
}

function endsOf(sheet: Sheet, brought: Item, reached: Item, isCell: boolean): (Item | undefined)[] {
  if (isLink(reached)) return [];
  if (!isLink(brought)) {
    const isBackwards = isCell || !rankedLinkChoices(sheet, brought, reached).length;
    return isBackwards ? [reached, brought] : [brought, reached];
  }
  // An argument goes to another event or takes another filler. A relation keeps its source.
  const changesEvent = brought.kind === "argument" && reached.kind === "event";
  return changesEvent ? [reached, sheet.items.get(brought.target ?? "")] : [sheet.items.get(brought.source), reached];
}

/** How much a run from `source` looks like this type: by the links that it has, or as neither causal nor temporal. */
function runsOf(sheet: Sheet, source: Item, choice: Choice): number {
  const has = itemsOf(sheet).filter(
    (own) => own.source === source.id && own.kind === choice.kind && own.type === choice.id,
  );
  return has.length + (sheet.schema.relation_types.some(({ id, group }) => id === choice.id && !group) ? 0.5 : 0);
}
