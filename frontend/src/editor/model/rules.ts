/** What the schema allows. */
import type { Item, Kind, LabelType, Schema } from "../../api/types";

export interface Choice extends LabelType {
  kind: Kind;
}

export const KINDS: Kind[] = ["event", "mention", "argument", "relation"];

export function labelsOf(schema: Schema, kind: Kind): Choice[] {
  const labels = {
    mention: schema.mention_types,
    event: schema.event_types,
    argument: schema.roles,
    relation: schema.relation_types,
  };
  return labels[kind].map((label) => ({ ...label, kind }));
}

export const spanChoices = (schema: Schema): Choice[] => [...labelsOf(schema, "event"), ...labelsOf(schema, "mention")];

export function rolesOf(schema: Schema, event: Item) {
  const names = schema.event_types.find(({ id }) => id === event.type)?.roles ?? [];
  return event.kind === "event" ? schema.roles.filter(({ id }) => names.includes(id)) : [];
}

const knownRoleChoices = new WeakMap<Schema, Map<string, readonly Choice[]>>();

/** The roles that `filler` may play in `event`, those that list its type earlier first. No filler means a value. */
export function roleChoices(schema: Schema, event: Item, filler: Item | undefined): readonly Choice[] {
  const known = knownRoleChoices.get(schema) ?? new Map<string, readonly Choice[]>();
  const key = `${event.kind}\n${event.type}\n${filler?.kind}\n${filler?.type}`;
  const choices = known.get(key) ?? findRoleChoices(schema, event, filler);
  knownRoleChoices.set(schema, known.set(key, choices));
  return choices;
}

function findRoleChoices(schema: Schema, event: Item, filler: Item | undefined): Choice[] {
  const rank = (role: Schema["roles"][number]) =>
    filler ? (filler.kind === "event" ? role.event_types : role.mention_types).indexOf(filler.type) : 0;
  return rolesOf(schema, event)
    .filter((role) => rank(role) >= 0)
    .sort((a, b) => rank(a) - rank(b))
    .map((role) => ({ ...role, kind: "argument" }));
}

export function linkChoices(schema: Schema, source: Item, target: Item): Choice[] {
  if (source.id === target.id) return [];
  const relatesMentions = schema.event_types.length === 0;
  const isUsual = relatesMentions || (source.kind === "event" && target.kind === "event");
  const relations = schema.relation_types.filter(
    (relation) => (isUsual || relation.sources.length + relation.targets.length > 0) && joins(relation, source, target),
  );
  return [...relations.map((own): Choice => ({ ...own, kind: "relation" })), ...roleChoices(schema, source, target)];
}

function joins({ sources, targets, directed }: Schema["relation_types"][number], source: Item, target: Item): boolean {
  const runs = (from: Item, to: Item) =>
    (!sources.length || sources.includes(from.type)) && (!targets.length || targets.includes(to.type));
  return runs(source, target) || (!directed && runs(target, source));
}

/** The link as it must be between these ends: itself, an argument in the nearest allowed role, or nothing. */
export function fitLink(schema: Schema, link: Item, source: Item, target: Item | undefined): Item | undefined {
  if (link.kind === "relation")
    return schema.relation_types.some((own) => own.id === link.type && target && joins(own, source, target))
      ? link
      : undefined;
  const roles = roleChoices(schema, source, target);
  if (roles.some(({ id }) => id === link.type)) return link;
  // The role follows a filler's new type. An event's new type says nothing of which other role is meant.
  return roles[0] && rolesOf(schema, source).some(({ id }) => id === link.type)
    ? { ...link, type: roles[0].id }
    : undefined;
}

export const isDirected = (schema: Schema, link: Pick<Item, "kind" | "type">) =>
  link.kind === "argument" || schema.relation_types.some(({ id, directed }) => id === link.type && directed);
