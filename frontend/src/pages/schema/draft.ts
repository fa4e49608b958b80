/** A schema while it is edited. Nothing reaches the server until all of it is saved. */
import { causal_names, colours, keys } from "../../../../eventx/new_labels.json";
import type { components } from "../../api/schema";
import type { Kind, LabelType, Schema } from "../../api/types";

export type Section = Kind | "attribute";

type AnyEntry = Schema["event_types"][number] &
  Schema["roles"][number] &
  Schema["relation_types"][number] &
  Schema["attributes"][number];

/** A label of any kind, or an attribute. `handle` tells it apart on the page, since attributes may share an id. */
export type Entry = Pick<AnyEntry, "id" | "name" | "code" | "merged"> &
  Partial<AnyEntry> & { handle: string; isNew?: boolean; mergesInto?: string };

export type Draft = Record<Section, Entry[]>;

export const FIELD_OF = {
  event: "event_types",
  mention: "mention_types",
  argument: "roles",
  relation: "relation_types",
  attribute: "attributes",
} as const;
export const SECTIONS = Object.keys(FIELD_OF) as Section[];

export function draftOf(schema: Schema): Draft {
  const entries = (section: Section) =>
    schema[FIELD_OF[section]].map((own, place) => ({ ...own, handle: `${section}-${place}` }));
  return Object.fromEntries(SECTIONS.map((section) => [section, entries(section)])) as Draft;
}

export const sharingKeys = (draft: Draft, section: Section): Entry[] =>
  (section === "event" || section === "mention" ? [...draft.event, ...draft.mention] : draft[section]).filter(
    (own) => !own.mergesInto,
  );

/** It starts out usable: a new role is open to every event type and mention type, and the other way round. */
export function withNew(draft: Draft, section: Section, name: string): Draft {
  const peers = sharingKeys(draft, section);
  const taken = new Set(draft[section].flatMap(({ id, merged }) => [id, ...merged]));
  let id = name;
  while (taken.has(id)) id += "'";
  const ids = (own: Section) => draft[own].map((entry) => entry.id);
  const label: Omit<LabelType, "id" | "name" | "code" | "merged"> = {
    colour: colours[peers.length % colours.length] ?? "#64748b",
    key: [...keys].find((key) => peers.every((own) => own.key !== key)) ?? "",
    guideline: null,
    examples: [],
  };
  const group = causal_names.includes(name.toLowerCase()) ? ("causal" as const) : null;
  const own = {
    event: {
      ...label,
      roles: ids("argument").filter((role) => draft.event.every(({ roles }) => roles?.includes(role))),
    },
    mention: label,
    argument: { ...label, mention_types: ids("mention"), event_types: [] },
    relation: { ...label, directed: true, group, sources: [], targets: [] },
    attribute: { labels: ids("event"), values: [] },
  }[section];
  const entry: Entry = {
    ...own,
    id,
    name: { en: name, zh: name },
    code: id === name ? "" : name,
    merged: [],
    handle: `new-${id}-${section}`,
    isNew: true,
  };
  const events =
    section === "argument"
      ? draft.event.map((event) => ({ ...event, roles: [...(event.roles ?? []), id] }))
      : draft.event;
  return { ...draft, event: events, [section]: [...draft[section], entry] };
}

export const withChange = (draft: Draft, section: Section, { handle }: Entry, fields: Partial<Entry>): Draft => ({
  ...draft,
  [section]: draft[section].map((own) => (own.handle === handle ? { ...own, ...fields } : own)),
});

/** The names that were the same as the edited one follow it, so one rename is enough. */
export function renamed(entry: Entry, field: "en" | "zh", name: string, namesWereOne: boolean): Partial<Entry> {
  return namesWereOne ? { name: { en: name, zh: name }, code: name } : { name: { ...entry.name, [field]: name } };
}

export const hasOneName = ({ id, code, name }: Entry) => name.en === name.zh && name.en === (code || id);

export const without = (draft: Draft, section: Section, { handle }: Entry): Draft => ({
  ...draft,
  [section]: draft[section]
    .filter((own) => own.handle !== handle)
    .map((own) => (own.mergesInto === handle ? { ...own, mergesInto: undefined } : own)),
});

export const deleted = (saved: Draft, draft: Draft, section: Section): Entry[] =>
  saved[section].filter(({ handle }) => draft[section].every((own) => own.handle !== handle));

export const restored = (saved: Draft, draft: Draft, section: Section, entry: Entry): Draft => ({
  ...draft,
  [section]: draft[section].toSpliced(saved[section].indexOf(entry), 0, entry),
});

export function moved(draft: Draft, section: Section, entry: Entry, by: number): Draft {
  const others = draft[section].filter(({ handle }) => handle !== entry.handle);
  return { ...draft, [section]: others.toSpliced(Math.max(draft[section].indexOf(entry) + by, 0), 0, entry) };
}

export function asChange(draft: Draft, based_on: number): components["schemas"]["SchemaChangeRequest"] {
  const filled = (lines: string[] | undefined) =>
    lines && [...new Set(lines.map((line) => line.trim()).filter(Boolean))];
  const stored = (entry: Entry) => ({
    ...entry,
    code: entry.code.trim(),
    examples: filled(entry.examples),
    values: filled(entry.values),
    handle: undefined,
    isNew: undefined,
    mergesInto: undefined,
  });
  const merges = (section: Section) =>
    draft[section].flatMap((entry, place) => {
      const into = draft[section].findIndex(({ handle }) => handle === entry.mergesInto);
      return into < 0 ? [] : { place, into, id: entry.id, intoId: draft[section][into]?.id ?? "" };
    });
  return {
    based_on,
    schema: Object.fromEntries(
      SECTIONS.map((section) => [FIELD_OF[section], draft[section].map(stored)]),
    ) as unknown as Schema,
    merges: SECTIONS.flatMap((kind) =>
      kind === "attribute" ? [] : merges(kind).map(({ id, intoId }) => ({ kind, id, into: intoId })),
    ),
    attribute_merges: merges("attribute").map(({ place, into }) => ({ attribute: place, into })),
  };
}
