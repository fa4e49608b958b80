/** What a label may be combined with. */
import { Options } from "../../components/Form";
import { say, t } from "../../i18n";
import { withChange, type Entry } from "./draft";
import type { EntryProps } from "./EntryForm";

type List = "roles" | "mention_types" | "event_types" | "sources" | "targets" | "labels";

const toggled = (ids: string[] = [], id: string) => (ids.includes(id) ? ids.filter((own) => own !== id) : [...ids, id]);

export function Allowances({ draft, section, entry, edit }: EntryProps) {
  const set = (fields: Partial<Entry>) => edit(withChange(draft, section, entry, fields));
  const [spans, words] = [[...draft.event, ...draft.mention], t.schema];
  const own = (title: string, list: List, among: Entry[]) => (
    <Ticks
      title={title}
      among={among}
      isOn={({ id }) => entry[list]?.includes(id)}
      toggle={({ id }) => set({ [list]: toggled(entry[list], id) })}
    />
  );
  // The same allowance, from the side of the label that another one lists.
  const theirs = (title: string, list: List, owners: "event" | "argument") => (
    <Ticks
      title={title}
      among={draft[owners]}
      isOn={(owner) => owner[list]?.includes(entry.id)}
      toggle={(owner) => edit(withChange(draft, owners, owner, { [list]: toggled(owner[list], entry.id) }))}
    />
  );
  if (section === "event") return own(words.roles, "roles", draft.argument);
  if (section === "mention") return theirs(words.fills, "mention_types", "argument");
  if (section === "argument")
    return (
      <>
        {theirs(words.roleOf, "roles", "event")}
        {own(words.takesMentions, "mention_types", draft.mention)}
        {own(words.takesEvents, "event_types", draft.event)}
      </>
    );
  if (section === "attribute")
    return (
      <>
        <label>
          {words.values}
          <textarea
            rows={3}
            value={entry.values?.join("\n")}
            onChange={({ target }) => set({ values: target.value.split("\n") })}
          />
        </label>
        {own(words.onLabels, "labels", spans)}
      </>
    );
  return (
    <>
      <div className="form fields">
        <label>
          {words.group}
          <select
            value={entry.group ?? ""}
            onChange={({ target }) => set({ group: (target.value || null) as Entry["group"] })}
          >
            <Options names={words.groups} />
          </select>
          <small>{words.groupHint}</small>
        </label>
        <label className="tick">
          <input
            type="checkbox"
            checked={entry.directed}
            onChange={({ target }) => set({ directed: target.checked })}
          />{" "}
          {words.directed}
        </label>
      </div>
      {own(words.sources, "sources", spans)}
      {own(words.targets, "targets", spans)}
    </>
  );
}

interface TicksProps {
  title: string;
  among: Entry[];
  isOn: (entry: Entry) => boolean | undefined;
  toggle: (entry: Entry) => void;
}

function Ticks({ title, among, isOn, toggle }: TicksProps) {
  return (
    among.length > 0 && (
      <fieldset className="ticks">
        <legend>{title}</legend>
        {among.map((entry) => (
          <label key={entry.handle} className="tick">
            <input type="checkbox" checked={Boolean(isOn(entry))} onChange={() => toggle(entry)} /> {say(entry.name)}
          </label>
        ))}
      </fieldset>
    )
  );
}
