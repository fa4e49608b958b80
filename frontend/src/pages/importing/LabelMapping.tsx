import type { Kind, Preview, Schema } from "../../api/types";
import { KINDS, labelsOf } from "../../editor/model/rules";
import { language, say, t } from "../../i18n";

type Found = Preview["labels"][number];

interface MappingProps {
  schema: Schema;
  found: Found[];
  chosen: Record<string, string>;
  choose: (labels: Record<string, string>) => void;
}

/** Each label of the files, and what it is to become. */
export function LabelMapping({ schema, found, chosen, choose }: MappingProps) {
  const words = t.import;
  return (
    found.length > 0 && (
      <section aria-label={words.labels}>
        <h3>{words.labels}</h3>
        <small>{words.labelsHint}</small>
        <div className="mapping">
          {found.map((label) => {
            const key = `${label.kind}:${label.name}`;
            const value = chosen[key] ?? inFileNames(schema, label.target);
            return (
              <label key={key} data-new={label.is_new || undefined}>
                <span>
                  {label.name} <small>{label.count.toLocaleString(language)}</small>
                </span>
                <select value={value} onChange={({ target }) => choose({ ...chosen, [key]: target.value })}>
                  <Targets schema={schema} label={label} />
                </select>
              </label>
            );
          })}
        </div>
      </section>
    )
  );
}

/** The server reads a choice as it would a file's label, and a renamed label's id may be another's name there. */
function inFileNames(schema: Schema, target: string): string {
  const label = KINDS.flatMap((kind) => labelsOf(schema, kind)).find(({ kind, id }) => `${kind}:${id}` === target);
  return label?.code ? `${label.kind}:${label.code}` : target;
}

function Targets({ schema, label }: { schema: Schema; label: Found }) {
  const kinds: Kind[] = label.kind === "mention" ? ["mention", "event"] : [label.kind];
  const newName = label.is_new ? label.target.slice(label.target.indexOf(":") + 1) : label.name;
  return (
    <>
      {kinds.map((kind) => (
        <optgroup key={kind} label={t.schema.kinds[kind]}>
          {!labelsOf(schema, kind).some((own) => [own.id, own.code, own.name.en, own.name.zh].includes(newName)) && (
            <option value={`${kind}:${newName}`}>{t.import.add[kind]}</option>
          )}
          {labelsOf(schema, kind).map(({ id, code, name }) => (
            <option key={id} value={`${kind}:${code || id}`}>
              {t.import.existing[kind]}
              {say(name)}
            </option>
          ))}
        </optgroup>
      ))}
      <option value="">{t.import.leaveOut}</option>
    </>
  );
}
