import { useMemo } from "react";

import type { Item } from "../../api/types";
import { say, t } from "../../i18n";
import type { Display } from "../model/display";
import { layLanes, type Lane } from "../model/lanes";
import { labelsOf, type Choice } from "../model/rules";
import { useNear } from "../useNear";
import { flag, type ViewProps } from "../views";
import { AddEvent } from "./AddEvent";
import { LANE_PX } from "./CausalLanes";
import { EventRow } from "./EventRow";
import { MentionRelations } from "./MentionRelations";

const DRAWN_AT_ONCE = 80;
const ROWS_IN_A_PART = 6;
const FIRST_SCREEN = 24;
const USUAL_ROW_PX = 34;
const LEAST_COLUMN_PX = 77;
// With more, each row wraps onto several lines, so that no cell is out of sight.
const MOST_COLUMNS = 5;

/** A row for each event, and a column for each role. Event types with other roles get a table of their own. */
export function EventTable(views: ViewProps) {
  const { display } = views;
  const groups = useMemo(() => groupByRoles(display), [display]);
  const hasEventTypes = display.sheet.schema.event_types.length > 0;
  return (
    <>
      {[...groups].map(([roles, group]) => (
        <Table key={roles} group={group} {...views} />
      ))}
      {hasEventTypes && !groups.size && <p className="unready">{t.editor.noEvents}</p>}
      <MentionRelations {...views} />
      {hasEventTypes && <AddEvent {...views} />}
    </>
  );
}

interface Group {
  events: Item[];
  roles: Choice[];
  lanes: Lane[];
}

function groupByRoles(display: Display): Map<string, Group> {
  const { schema, items } = display.sheet;
  const roleIds = new Map(schema.event_types.map(({ id, roles }) => [id, roles.toSorted().join("\n")]));
  const causal = new Set(schema.relation_types.filter(({ group }) => group === "causal").map(({ id }) => id));
  const causes = [...items.values()].filter(({ kind, type }) => kind === "relation" && causal.has(type));
  const groups = new Map<string, Group>();
  for (const event of display.events) {
    const key = roleIds.get(event.type) ?? "";
    if (groups.get(key)?.events.push(event)) continue;
    groups.set(key, {
      events: [event],
      roles: labelsOf(schema, "argument").filter(({ id }) => key.split("\n").includes(id)),
      lanes: [],
    });
  }
  for (const group of groups.values()) {
    const rows = new Map<Item["source"], number>(group.events.map(({ id }, row) => [id, row]));
    const pairs = causes.map(({ source, target }): [number, number] => [
      rows.get(source) ?? -1,
      rows.get(target) ?? -1,
    ]);
    group.lanes = layLanes(pairs.filter((pair) => !pair.includes(-1)));
  }
  return groups;
}

function Table({ group, ...views }: ViewProps & { group: Group }) {
  const { events, roles, lanes } = group;
  const { display } = views;
  const hasRelations = display.sheet.schema.relation_types.length > 0;
  const columns = Math.max(0, ...lanes.map(({ column }) => column + 1));
  const starts = Array.from({ length: Math.ceil(events.length / ROWS_IN_A_PART) }, (_, part) => part * ROWS_IN_A_PART);
  const isWrapped = roles.length > MOST_COLUMNS && !lanes.length;
  const minWidth = isWrapped ? 0 : (roles.length + 3) * LEAST_COLUMN_PX;
  return (
    <table className="events" aria-label={t.editor.events} data-wrapped={flag(isWrapped)} style={{ minWidth }}>
      <thead>
        <tr>
          <th className="trigger" style={{ paddingLeft: 12 + columns * LANE_PX }}>
            {events.some(({ start }) => start != null) ? t.editor.triggers : t.editor.event}
          </th>
          {roles.map((role) => (
            <th key={role.id} title={say(role.guideline ?? role.name)}>
              {say(role.name).replace(/(?<=[a-z])(?=[A-Z])/g, " ")}
            </th>
          ))}
          {hasRelations && <th className="relations">{t.editor.relations}</th>}
        </tr>
      </thead>
      {starts.map((start) => (
        <Part key={start} start={start} group={group} laneWidth={columns * LANE_PX} {...views} />
      ))}
    </table>
  );
}

function Part({ start, group, laneWidth, ...views }: ViewProps & { start: number; group: Group; laneWidth: number }) {
  const { display, hand } = views;
  const [element, isNear] = useNear<HTMLTableSectionElement>(
    display.events.length > DRAWN_AT_ONCE,
    start < FIRST_SCREEN,
  );
  const events = group.events.slice(start, start + ROWS_IN_A_PART);
  const isDrawn = isNear || events.some(({ id }) => id === hand.focus?.id || id === hand.linking?.candidate);
  return (
    <tbody ref={element}>
      {isDrawn ? (
        events.map((event, index) => (
          <EventRow
            key={event.id}
            event={event}
            row={start + index}
            roles={group.roles}
            lanes={group.lanes}
            laneWidth={laneWidth}
            {...views}
          />
        ))
      ) : (
        <tr aria-hidden style={{ height: events.length * USUAL_ROW_PX }} />
      )}
    </tbody>
  );
}
