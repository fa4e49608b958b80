import type { Item } from "../../api/types";
import { say, t } from "../../i18n";
import { isSpan, type Link } from "../model/annotation";
import { asRuns } from "../model/display";
import type { Lane } from "../model/lanes";
import type { Choice } from "../model/rules";
import { watch } from "../useUnseen";
import { flag, type ViewProps } from "../views";
import { CausalLanes } from "./CausalLanes";
import { Chip } from "./Chip";

const MAX_LISTED_RELATIONS = 3;

interface RowProps extends ViewProps {
  event: Item;
  row: number;
  roles: Choice[];
  lanes: Lane[];
  laneWidth: number;
}

export function EventRow({ event, row, roles, lanes, laneWidth, ...views }: RowProps) {
  const { display, hand, commands } = views;
  const { sheet } = display;
  const { schema } = sheet;
  const links = display.linksFrom(event.id);
  const relations = links.filter(({ kind }) => kind === "relation");
  const isFocus = hand.focus?.id === event.id;

  // For the keyboard. The mouse clicks the cell itself.
  const addButton = (label: string, role?: Choice) =>
    isFocus && (
      <button
        className="add"
        title={label}
        aria-label={label}

        aria-pressed={Boolean(hand.linking && hand.linking.role?.id === role?.id)}
        onClick={({ currentTarget }) => {
          currentTarget.blur(); // Enter must make the link, not press this again
          commands.startLinking(event, role);
        }}
      />
    );
  return (
    <tr
      data-row={event.id}
      data-focus={flag((hand.linking?.candidate ?? hand.focus?.id) === event.id)}
      data-lit={flag(hand.lit === event.id)}
    >
      <th
        scope="row"
        style={{ paddingLeft: 12 + laneWidth }}
        data-watch={isSpan(event) ? undefined : watch(sheet, event)}
      >
        <CausalLanes lanes={lanes} row={row} width={laneWidth} />
        <Chip item={event} {...views}>
          <b>{display.number(event.id)}</b> {display.words(event) || say(display.label(event).name)}
        </Chip>
      </th>
      {roles.map((role) => {
        const own = links.filter(({ kind, type }) => kind === "argument" && type === role.id);
        return (
          <td key={role.id} data-cell={role.id} data-name={say(role.name)} data-watch={watch(sheet, ...own)}>
            {addButton(t.editor.addArgument(say(role.name)), role)}
            {own.map((link) => (
              <Chip key={link.id} item={link} {...views}>
                {display.words(link)}
              </Chip>
            ))}
          </td>
        );
      })}
      {schema.relation_types.length > 0 && (
        <td className="relations" data-cell="" data-name={t.editor.relations} data-watch={watch(sheet, ...relations)}>
          {addButton(t.editor.addRelation)}
          {schema.relation_types.map(({ id }) => (
            <Relations key={id} isOpen={isFocus} links={relations.filter(({ type }) => type === id)} {...views} />
          ))}
        </td>
      )}
    </tr>
  );
}

/** Several of a type show as row numbers. Many that are neither causal nor temporal fold, until the event is selected. */
function Relations({ isOpen, links, ...views }: ViewProps & { isOpen: boolean; links: Link[] }) {
  const { display } = views;
  const [first] = links;
  if (!first) return null;
  const name = <b>{say(display.label(first).name)}</b>;
  const isLong = links.length > 1;
  const isFolded =
    links.length > MAX_LISTED_RELATIONS &&
    !display.sheet.schema.relation_types.some(({ id, group }) => id === first.type && group);
  const chip = (link: Link) => (
    <Chip key={link.id} item={link} {...views}>
      {(!isLong || (!isFolded && link === first)) && name} {display.number(link.target)}{" "}
      {!isLong && display.words(link)}
    </Chip>
  );
  return (
    <div>
      {isFolded && (
        <Chip item={links.find(({ id }) => display.sheet.suggested.has(id)) ?? first} isRun {...views}>
          {name} {asRuns(links.flatMap(({ target }) => display.number(target) ?? []))}
        </Chip>
      )}
      {(!isFolded || isOpen) && links.map(chip)}
    </div>
  );
}
