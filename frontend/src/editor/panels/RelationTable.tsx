import { useState, type KeyboardEvent } from "react";

import type { Item } from "../../api/types";
import { say, t } from "../../i18n";
import { findLink, link } from "../model/edits/links";
import { isDirected, labelsOf } from "../model/rules";
import { standingOf } from "../model/sheet";
import { coloured, flag, type ViewProps } from "../views";
import { HeadTailTable } from "./HeadTailTable";
import { Pager } from "./Pager";

const PAGE = 24;
const STEPS: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Events against events. A click sets a cell to the chosen relation, or clears it. */
export function RelationTable({ project, ...views }: ViewProps & { project: number }) {
  const { display, hand, commands } = views;
  const { sheet, events } = display;
  const types = labelsOf(sheet.schema, "relation");
  const [typeId, setTypeId] = useState(types[0]?.id);
  const [showsHeadAndTail, showHeadAndTail] = useState(false);
  const first = (display.number(hand.focus?.id) ?? 1) - 1;
  const [[row, column], moveTo] = useState<[number, number]>([first, first]);
  const type = types.find(({ id }) => id === typeId);
  if (!type || events.length < 2) return <p className="unready">{t.relations.tooFew}</p>;
  const within = (at: number) => Math.max(0, Math.min(at, events.length - 1));
  const [rowPage, columnPage] = [Math.floor(within(row) / PAGE), Math.floor(within(column) / PAGE)];
  const [rows, columns] = [rowPage, columnPage].map((page) => events.slice(page * PAGE, (page + 1) * PAGE)) as [
    Item[],
    Item[],
  ];

  function toggle(source: Item | undefined, target: Item | undefined) {
    if (!type || !source || !target || source === target) return;
    const present = findLink(sheet, source.id, target.id, type);
    if (present) commands.remove([present]);
    else commands.commit(link(sheet, source, target, type));
  }

  function press(event: KeyboardEvent) {
    const step = STEPS[event.key];
    if (step) moveTo([within(row + step[0]), within(column + step[1])]);
    else if ((event.key === "Enter" && !event.ctrlKey && !event.metaKey) || event.key === " ")
      toggle(events[row], events[column]);
    else return;
    event.preventDefault();
  }

  const name = (event: Item) => (
    <>
      <b>{display.number(event.id)}</b> {display.words(event) || say(display.label(event).name)}
    </>
  );
  return (
    <>
      <div className="panel-bar">
        <div className="choices" role="group" aria-label={t.editor.relations}>
          {types.map((own) => (
            <button key={own.id} style={coloured(own)} aria-pressed={own === type} onClick={() => setTypeId(own.id)}>
              {say(own.name)}
            </button>
          ))}
          <label>
            <input
              type="checkbox"
              checked={showsHeadAndTail}
              onChange={({ target }) => showHeadAndTail(target.checked)}
            />{" "}
            {t.relations.headAndTail}
          </label>
        </div>
        <small>{showsHeadAndTail ? t.relations.headAndTailHint : t.relations.hint(say(type.name))}</small>
        <Pager
          name={t.relations.from}
          page={rowPage}
          size={PAGE}
          total={events.length}
          turnTo={(page) => moveTo([page * PAGE, column])}
        />
        <Pager
          name={t.relations.to}
          page={columnPage}
          size={PAGE}
          total={events.length}
          turnTo={(page) => moveTo([row, page * PAGE])}
        />
      </div>
      {showsHeadAndTail ? (
        <HeadTailTable project={project} display={display} type={type} rows={rows} columns={columns} />
      ) : (
        <table
          className="matrix"
          role="grid"
          tabIndex={0}
          aria-label={t.editor.views.relations}
          aria-activedescendant="relation-cursor"
          onKeyDown={press}
        >
          <thead>
            <tr>
              <td />
              {columns.map((event) => (
                <th key={event.id} scope="col" data-lit={flag(hand.lit === event.id)}>
                  <span>{name(event)}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((source) => {
              const relations = display.linksAt(source.id).filter(({ kind }) => kind === "relation");
              return (
                <tr key={source.id} data-row={source.id} data-lit={flag(hand.lit === source.id)}>
                  <th scope="row">{name(source)}</th>
                  {columns.map((target) => {
                    const here = relations.filter(
                      (own) =>
                        source !== target &&
                        (own.target === target.id || (own.source === target.id && !isDirected(sheet.schema, own))),
                    );
                    const isCursor = source === events[within(row)] && target === events[within(column)];
                    return (
                      <td
                        key={target.id}
                        id={isCursor ? "relation-cursor" : undefined}
                        title={[
                          `${display.words(source)} → ${display.words(target)}`,
                          ...here.map((own) => say(display.label(own).name)),
                        ].join(" · ")}
                        aria-disabled={source === target}
                        onClick={() => {
                          moveTo([events.indexOf(source), events.indexOf(target)]);
                          toggle(source, target);
                        }}
                      >
                        {here.map((own) => (
                          <i key={own.id} style={coloured(display.label(own))} data-standing={standingOf(sheet, own)}>
                            {Array.from(say(display.label(own).name)).slice(
                              0,
                              here.length > 1 || !/^\w/.test(say(display.label(own).name)) ? 1 : 2,
                            )}
                          </i>
                        ))}
                      </td>
                    );
                  })}
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
    </>
  );
}
