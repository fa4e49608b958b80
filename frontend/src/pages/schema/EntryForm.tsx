import { useState } from "react";

import { Card } from "../../components/Card";
import { Options } from "../../components/Form";
import { language, say, t } from "../../i18n";
import { Allowances } from "./Allowances";
import {
  hasOneName,
  moved,
  renamed,
  sharingKeys,
  withChange,
  without,
  type Draft,
  type Entry,
  type Section,
} from "./draft";

export interface EntryProps {
  draft: Draft;
  section: Section;
  entry: Entry;
  edit: (draft: Draft) => void;
}

const [OWN_LANGUAGE, OTHER_LANGUAGE] = language === "en" ? (["en", "zh"] as const) : (["zh", "en"] as const);

export function EntryForm(props: EntryProps) {
  const { draft, section, entry, edit } = props;
  const set = (fields: Partial<Entry>) => edit(withChange(draft, section, entry, fields));
  const [siblings, words] = [draft[section], t.schema];
  const isMergeTarget = siblings.some(({ mergesInto }) => mergesInto === entry.handle);
  const targets = siblings.filter((own) => own !== entry && !own.mergesInto);
  const actions = (
    <div className="actions">
      <button disabled={entry === siblings[0]} onClick={() => edit(moved(draft, section, entry, -1))}>
        {words.up}
      </button>
      <button disabled={entry === siblings.at(-1)} onClick={() => edit(moved(draft, section, entry, 1))}>
        {words.down}
      </button>
      {!entry.isNew && !isMergeTarget && targets.length > 0 && (
        <select
          aria-label={words.merge}
          value={entry.mergesInto ?? ""}
          onChange={({ target }) => set({ mergesInto: target.value || undefined })}
        >
          <option value="">{entry.mergesInto ? words.keepApart : words.merge}</option>
          <Options names={Object.fromEntries(targets.map((own) => [own.handle, words.into(say(own.name))]))} />
        </select>
      )}
      <button onClick={() => edit(without(draft, section, entry))}>{words.remove}</button>
    </div>
  );
  return (
    <Card title={say(entry.name) || entry.id} action={actions}>
      {entry.mergesInto ? (
        <p className="banner">{words.willMerge}</p>
      ) : (
        <div className="form">
          <Names
            entry={entry}
            set={set}
            rival={sharingKeys(draft, section).find((own) => own !== entry && own.key && own.key === entry.key)}
          />
          {section !== "attribute" && <Guideline entry={entry} set={set} />}
          <Allowances {...props} />
        </div>
      )}
    </Card>
  );
}

interface FieldsProps {
  entry: Entry;
  set: (fields: Partial<Entry>) => void;
}

function Names({ entry, set, rival }: FieldsProps & { rival: Entry | undefined }) {
  const [areOne, setOne] = useState(hasOneName(entry));
  const words = t.schema;
  function setApart(fields: Partial<Entry>) {
    setOne(false);
    set(fields);
  }
  return (
    <div className="form fields">
      <label>
        {words.name}
        <input
          value={entry.name[OWN_LANGUAGE]}
          maxLength={200}
          onChange={({ target }) => set(renamed(entry, OWN_LANGUAGE, target.value, areOne))}
        />
      </label>
      <label>
        {words.otherName}
        <input
          value={entry.name[OTHER_LANGUAGE]}
          maxLength={200}
          onChange={({ target }) => setApart(renamed(entry, OTHER_LANGUAGE, target.value, false))}
        />
      </label>
      <label>
        {words.code}
        <input
          value={entry.code}
          placeholder={entry.id}
          maxLength={200}
          onChange={({ target }) => setApart({ code: target.value })}
        />
      </label>
      {entry.colour && (
        <div className="form-row">
          <label>
            {words.colour}
            <input type="color" value={entry.colour} onChange={({ target }) => set({ colour: target.value })} />
          </label>
          <label>
            {words.key}
            <input
              size={2}
              value={entry.key?.toUpperCase()}
              onChange={({ target }) =>
                set({
                  key:
                    target.value
                      .toLowerCase()
                      .replace(entry.key ?? "", "")
                      .match(/[0-9a-z]/)?.[0] ?? "",
                })
              }
            />
          </label>
          {rival && <small className="problem">{words.keyTaken(say(rival.name))}</small>}
        </div>
      )}
    </div>
  );
}

/** Until a guideline is translated, both languages show the one that was written. */
function Guideline({ entry, set }: FieldsProps) {
  const { guideline, examples = [] } = entry;
  function write(text: string) {
    const isTranslated = guideline && guideline.en !== guideline.zh;
    const other = isTranslated ? guideline[OTHER_LANGUAGE] : text;
    set({ guideline: text || other ? { en: other, zh: other, [OWN_LANGUAGE]: text } : null });
  }
  return (
    <div className="form fields">
      <label>
        {t.schema.guideline}
        <textarea rows={3} value={guideline ? say(guideline) : ""} onChange={({ target }) => write(target.value)} />
      </label>
      <label>
        {t.schema.examples}
        <textarea
          rows={3}
          value={examples.join("\n")}
          onChange={({ target }) => set({ examples: target.value.split("\n") })}
        />
      </label>
    </div>
  );
}
