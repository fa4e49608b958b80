import type { Kind, Schema } from "../api/types";
import { KINDS, labelsOf } from "../editor/model/rules";
import { say, t } from "../i18n";

export const kindOf = (measure: string): Kind =>
  measure === "mention" || measure === "argument" || measure === "relation" ? measure : "event";

export function labelName(schema: Schema, kind: Kind, id: string | null): string {
  const label = labelsOf(schema, kind).find((own) => id !== null && [own.id, own.code, ...own.merged].includes(id));
  return label ? say(label.name) : (id ?? t.models.nothing);
}

/** In the schema's order, with any that it no longer has at the end. */
export function inSchemaOrder(schema: Schema, kind: Kind, ids: string[]): string[] {
  const known = labelsOf(schema, kind).map(({ id }) => id);
  return [...new Set([...known.filter((id) => ids.includes(id)), ...ids])];
}

/** Every label's name, by `KIND:ID`. */
export const labelOptions = (schema: Schema): Record<string, string> =>
  Object.fromEntries(
    KINDS.flatMap((kind) =>
      labelsOf(schema, kind).map(({ id, name }) => [`${kind}:${id}`, `${say(name)} · ${t.schema.kinds[kind]}`]),
    ),
  );

/** For `KIND:ID`. */
export function nameOfLabel(schema: Schema, label: string): string {
  const [kind, ...id] = label.split(":");
  return labelName(schema, kind as Kind, id.join(":"));
}
