/** How a sheet's items are named and grouped on the screen. */
import type { Item, Kind } from "../../api/types";
import { isLink, isSpan, type Link } from "./annotation";
import { labelsOf, type Choice } from "./rules";
import { inTextOrder, type Sheet } from "./sheet";

const KINDS: Kind[] = ["mention", "event", "argument", "relation"];

export class Display {
  readonly events: Item[];
  private readonly numbers: Map<string, number>;
  private readonly labels: Map<string, Choice>;
  private readonly links = new Map<string, Link[]>();

  constructor(
    readonly sheet: Sheet,
    readonly characters: string[],
  ) {
    const items = [...sheet.items.values()];
    this.events = items.filter(({ kind }) => kind === "event").sort(inTextOrder);
    this.numbers = new Map(this.events.map(({ id }, index) => [id, index + 1]));
    const labels = KINDS.flatMap((kind) => labelsOf(sheet.schema, kind));
    this.labels = new Map(labels.map((label) => [`${label.kind}:${label.id}`, label]));
    const inTargetOrder = (a: Link, b: Link) => inTextOrder(this.item(a.target) ?? a, this.item(b.target) ?? b);
    for (const link of items.filter(isLink).sort(inTargetOrder)) {
      for (const end of new Set([link.source, link.target ?? link.source]))
        this.links.set(end, [...this.linksAt(end), link]);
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
    };
    return this.labels.get(`${kind}:${type}`) ?? unknown;
  }

  /** An event's row in the table. */
  number(id: string | null | undefined): number | undefined {
    return this.numbers.get(id ?? "");
  }

  linksAt(id: string): Link[] {
    return this.links.get(id) ?? [];
  }

  /** A span's words, or a link's target's. Empty for an event with no trigger. */
  words(item: Item | undefined): string {
    if (!item) return "";
    if (isSpan(item)) return this.characters.slice(item.start, item.end).join("");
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
