import type { Kind, Schema } from "../../api/types";
import { labelsOf } from "../../editor/model/rules";
import { say, t } from "../../i18n";

export const kindOf = (measure: string): Kind =>
  measure === "mention" || measure === "argument" || measure === "relation" ? measure : "event";

export function labelName(schema: Schema, kind: Kind, id: string | null): string {
  const label = labelsOf(schema, kind).find((own) => own.id === id);
  return label ? say(label.name) : (id ?? t.models.nothing);
}

/** In the schema's order, with any that it no longer has at the end. */
export function inSchemaOrder(schema: Schema, kind: Kind, ids: string[]): string[] {
  const known = labelsOf(schema, kind).map(({ id }) => id);
  return [...new Set([...known.filter((id) => ids.includes(id)), ...ids])];
}
