import { Card } from "../../components/Card";
import { Form } from "../../components/Form";
import { say, t } from "../../i18n";
import { deleted, restored, withNew, type Draft, type Entry, type Section } from "./draft";

interface ListProps {
  saved: Draft;
  draft: Draft;
  section: Section;
  shown: Entry | undefined;
  show: (place: number) => void;
  edit: (draft: Draft, shown?: string) => void;
}

export function EntryList({ saved, draft, section, shown, show, edit }: ListProps) {
  function add({ name }: { name: string }, form: HTMLFormElement) {
    const next = withNew(draft, section, name.trim());
    edit(next, next[section].at(-1)?.handle);
    form.reset();
  }
  return (
    <Card title={t.schema.kinds[section]}>
      <small>{t.schema.hints[section]}</small>
      <ul className="entries">
        {draft[section].map((entry, place) => (
          <li key={entry.handle}>
            <button aria-pressed={entry === shown} data-merged={entry.mergesInto} onClick={() => show(place)}>
              {entry.colour && <i style={{ background: entry.colour }} />}
              <span>{say(entry.name)}</span>
              {entry.key && <kbd aria-hidden>{entry.key.toUpperCase()}</kbd>}
            </button>
          </li>
        ))}
      </ul>
      {deleted(saved, draft, section).map((entry) => (
        <button
          key={entry.handle}
          className="quiet"
          onClick={() => edit(restored(saved, draft, section, entry), entry.handle)}
        >
          {t.schema.restore(say(entry.name))}
        </button>
      ))}
      <Form className="form-row" onSubmit={add}>
        <input
          name="name"
          required
          pattern=".*\S.*"
          maxLength={200}
          autoComplete="off"
          aria-label={t.schema.newName}
          placeholder={t.schema.newName}
        />
        <button>{t.schema.add}</button>
      </Form>
    </Card>
  );
}
