import type { Item } from "../api/types";
import { say, t } from "../i18n";
import { Chip } from "./Chip";
import { isSpan, type Link } from "./model/annotation";
import { asRuns } from "./model/display";
import { labelsOf, rolesOf, type Choice } from "./model/rules";
import { coloured, flag, type ViewProps } from "./views";

const MAX_LISTED_RELATIONS = 3;

/** A row for each event, and a column for each role that one of them can have. */
export function EventTable(views: ViewProps) {
  const { display, point } = views;
  const { schema } = display.sheet;
  if (!display.events.length) return schema.event_types.length > 0 && <p className="unready">{t.editor.noEvents}</p>;
  const possible = new Set(display.events.flatMap((event) => rolesOf(schema, event).map(({ id }) => id)));
  const roles = labelsOf(schema, "argument").filter(({ id }) => possible.has(id));
  return (
    <table className="events" aria-label={t.editor.events} onMouseLeave={() => point(undefined)}>
      <thead>
        <tr>
          <th>{t.editor.triggers}</th>
          {roles.map((role) => (
            <th key={role.id}>{say(role.name)}</th>
          ))}
          {schema.relation_types.length > 0 && <th>{t.editor.relations}</th>}
        </tr>
      </thead>
      <tbody>
        {display.events.map((event) => (
          <EventRow key={event.id} event={event} roles={roles} {...views} />
        ))}
      </tbody>
    </table>
  );
}

function EventRow({ event, roles, ...views }: ViewProps & { event: Item; roles: Choice[] }) {
  const { display, selection, lit, point } = views;
  const { schema, suggested } = display.sheet;
  const links = display.linksAt(event.id).filter(({ source }) => source === event.id);
  const own = rolesOf(schema, event).map(({ id }) => id);
  const isFocus = selection.focus?.id === event.id;
  const watch = (cell: string, shown: Item[]) =>
    shown.some(({ id }) => suggested.has(id)) ? `${event.id} ${cell}` : undefined;
  const inRole = (role: Choice) => links.filter(({ kind, type }) => kind === "argument" && type === role.id);
  const relations = links.filter(({ kind }) => kind === "relation");
  const addButton = (label: string, role?: Choice) => (
    <button
      className="add"
      title={label}
      aria-label={label}
      aria-pressed={Boolean(isFocus && selection.linking && selection.linking.role?.id === role?.id)}
      onClick={() => selection.startLinking(event, role)}
    />
  );
  return (
    <tr
      data-id={event.id}
      data-focus={flag(isFocus)}
      data-lit={flag(lit === event.id)}
      onMouseEnter={() => point(event.id)}
    >
      <th scope="row" data-watch={isSpan(event) ? undefined : watch("row", [event])}>
        <Chip item={event} {...views}>
          <b>{display.number(event.id)}</b> {display.words(event) || say(display.label(event).name)}
        </Chip>
      </th>
      {roles.map((role) => (
        <td key={role.id} data-watch={watch(`role ${role.id}`, inRole(role))}>
          {inRole(role).map((link) => (
            <Chip key={link.id} item={link} {...views}>
              {display.words(link)}
            </Chip>
          ))}
          {own.includes(role.id) && addButton(t.editor.addArgument(say(role.name)), role)}
        </td>
      ))}
      {schema.relation_types.length > 0 && (
        <td className="relations" data-watch={watch("relations", relations)}>
          {schema.relation_types.map(({ id }) => (
            <Relations key={id} event={event} links={relations.filter(({ type }) => type === id)} {...views} />
          ))}
          {addButton(t.editor.addRelation)}
        </td>
      )}
    </tr>
  );
}

/** A long list shows as row numbers until its event is in focus. */
function Relations({ event, links, ...views }: ViewProps & { event: Item; links: Link[] }) {
  const { display, selection } = views;
  const [first] = links;
  if (!first) return null;
  const label = display.label(first);
  if (links.length > MAX_LISTED_RELATIONS && selection.focus?.id !== event.id) {
    const standing = links.some(({ id }) => display.sheet.suggested.has(id)) ? "suggested" : "own";
    return (
      <button className="chip" style={coloured(label)} data-standing={standing} onClick={() => selection.pick(event)}>
        <b>{say(label.name)}</b> {asRuns(links.flatMap(({ target }) => display.number(target) ?? []))}
      </button>
    );
  }
  return links.map((link) => (
    <Chip key={link.id} item={link} {...views}>
      <b>{say(label.name)}</b> {display.number(link.target)}{" "}
      {links.length <= MAX_LISTED_RELATIONS && display.words(link)}
    </Chip>
  ));
}
