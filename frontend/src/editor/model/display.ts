/** How a sheet's items are named and grouped on the screen. */
import type { Item } from "../../api/types";
import { isLink, isSpan, type Link, type Span } from "./annotation";
import { KINDS, labelsOf, type Choice } from "./rules";
import { inTextOrder, wordsOf, type Sheet } from "./sheet";

const LONGEST_RUN_DRAWN = 4;

export class Display {
  readonly events: Item[];
  readonly spans: Span[];
  private readonly numbers: Map<string, number>;
  private readonly labels: Map<string, Choice>;
  private readonly links = new Map<string, Link[]>();

  constructor(
    readonly sheet: Sheet,
    readonly runnersUp: Span[],
  ) {
    const items = [...sheet.items.values()];
    this.spans = items.filter(isSpan);
    this.events = items.filter(({ kind }) => kind === "event").sort(inTextOrder);
    this.numbers = new Map(this.events.map(({ id }, index) => [id, index + 1]));
    const labels = KINDS.flatMap((kind) => labelsOf(sheet.schema, kind));
    this.labels = new Map(labels.map((label) => [`${label.kind}:${label.id}`, label]));
    for (const link of items.filter(isLink)) {
      for (const end of link.target && link.target !== link.source ? [link.source, link.target] : [link.source])
        if (!this.links.get(end)?.push(link)) this.links.set(end, [link]);
    }
  }

  item(id: string | null | undefined): Item | undefined {
    return this.sheet.items.get(id ?? "");
  }

  label({ kind, type }: Item): Choice {
    const unknown: Choice = {
      kind,
      id: type,
      name: { en: type, zh: type },
      colour: "#64748b",
      key: "",
      guideline: null,
      code: "",
      merged: [],
      examples: [],
    };
    return this.labels.get(`${kind}:${type}`) ?? unknown;
  }

  /** An event's row in the table. */
  number(id: string | null | undefined): number | undefined {
    return this.numbers.get(id ?? "");
  }

  /** In the order of their targets. */
  linksAt(id: string): Link[] {
    const inTargetOrder = (a: Link, b: Link) => inTextOrder(this.item(a.target) ?? a, this.item(b.target) ?? b);
    return this.links.get(id)?.toSorted(inTargetOrder) ?? [];
  }

  linksFrom(id: string): Link[] {
    return this.linksAt(id).filter(({ source }) => source === id);
  }

  /** The relations of one type from one event, as `link` is. */
  runOf(link: Link): Link[] {
    return this.linksFrom(link.source).filter(({ kind, type }) => kind === link.kind && type === link.type);
  }

  /** Too many of its kind to draw one by one. */
  isInLongRun(link: Link): boolean {
    const isAlike = ({ kind, source, type }: Link) =>
      kind === "relation" && source === link.source && type === link.type;
    return isAlike(link) && (this.links.get(link.source) ?? []).filter(isAlike).length > LONGEST_RUN_DRAWN;
  }

  runnerUp(id: string | undefined): Span | undefined {
    return this.runnersUp.find((span) => span.id === id);
  }

  /** A span's words, or a link's target's. Empty for an event with no trigger. */
  words(item: Item | undefined): string {
    if (!item) return "";
    if (isSpan(item)) return wordsOf(this.sheet, item);
    return item.target ? this.words(this.item(item.target)) : String(item.details?.value ?? "");
  }
}

/** "2–5, 8" for 2, 3, 4, 5 and 8. */
export function asRuns(numbers: number[]): string {
  const present = new Set(numbers);
  const firsts = [...present].filter((number) => !present.has(number - 1)).sort((a, b) => a - b);
  return firsts
    .map((first) => {
      let last = first;
      while (present.has(last + 1)) last += 1;
      return last > first ? `${first}–${last}` : `${first}`;
    })
    .join(", ");
}
