/** The tags that can be put on some cells of a row. */
import type { Kind, Schema, Tagging } from "../../api/types";
import { say, t } from "../../i18n";
import type { Range } from "../model/ranges";
import { labelsOf, type Choice } from "../model/rules";

export type Row = NonNullable<Tagging["edited_row"]>;

export interface Brush {
  name: string;
  key: string;
  label?: Choice;
  /** The tag of the first cell, and of the others. */
  tags: (before: string | undefined) => [string, string];
  /** It recolours the whole of a trigger that it touches. */
  spreads?: boolean;
}

export const ROWS = { bio: ["trigger", "mention", "role"], cent: ["cent", "boundary"] } as const;

const KIND_OF: Partial<Record<Row, Kind>> = { trigger: "event", mention: "mention", role: "argument" };
const LETTER_COLOURS: Record<string, string> = { C: "#dc2626", E: "#2563eb" };

const plain = (tag: string, key: string): Brush => ({ name: tag, key, tags: () => [tag, tag] });

export function brushesOf(schema: Schema, row: Row): Brush[] {
  const kind = KIND_OF[row];
  if (row === "cent")
    return [
      ...["C", "E", "N"].map((letter) => ({ ...plain(letter, letter.toLowerCase()), spreads: true })),
      plain("t", "t"),
    ];
  if (!kind) return [{ name: t.tags.group, key: "b", tags: () => ["B", "I"] }, plain("I", "i"), plain("O", "Delete")];
  const labels = labelsOf(schema, kind).map((label): Brush => ({
    name: say(label.name),
    key: label.key.toLowerCase(),
    label,
    tags: () => [`B-${label.id}`, `I-${label.id}`],
  }));
  const inside = (before = "O") => (before === "O" ? before : `I${before.slice(1)}`);
  return [
    ...labels,
    { name: t.tags.goOn, key: "+", tags: (before) => [inside(before), inside(before)] },
    plain("O", "Delete"),
  ];
}

/** A label on the first cells of a span of another label takes the rest of that span with it. */
export function paint(tags: string[], { start, end }: Range, brush: Brush): string[] {
  const [first, rest] = brush.tags(tags[start - 1]);
  const [atStart, atEnd] = [tags[start], tags[end - 1]];
  while (brush.spreads && atStart !== "t" && tags[start - 1] === atStart) start -= 1;
  while (brush.spreads && atEnd !== "t" && tags[end] === atEnd) end += 1;
  while (brush.label && tags[end]?.startsWith("I-")) end += 1;
  return tags.map((tag, at) => (at === start ? first : start < at && at < end ? rest : tag));
}

export function labelOfTag(schema: Schema, row: Row, tag: string): Pick<Choice, "colour" | "name"> | undefined {
  const kind = KIND_OF[row];
  if (kind) return labelsOf(schema, kind).find(({ id }) => id === tag.slice(2));
  return { colour: LETTER_COLOURS[tag] ?? "#64748b", name: { en: tag, zh: tag } };
}
