import { useState, type KeyboardEvent } from "react";

import type { Item, Tagging } from "../../api/types";
import { Problem } from "../../components/Problem";
import { Unready } from "../../components/Unready";
import { say, t } from "../../i18n";
import { nameOf } from "../input/useKeys";
import { isLink, isSpan } from "../model/annotation";
import { between, Cover } from "../model/ranges";
import { itemsOf } from "../model/sheet";
import { coloured, flag, type ViewProps } from "../views";
import { Pager } from "./Pager";
import { brushesOf, labelOfTag, paint, ROWS, type Brush, type Row } from "./tagBrushes";
import { useTags } from "./useTags";

const COLUMNS = 16;
const PAGE = 25 * COLUMNS;

interface Cells {
  row: Row;
  anchor: number;
  head: number;
}

type GridProps = ViewProps & { project: number; document: number; scheme: Tagging["scheme"] };

/** Each character with its tags. The server works them out, with the functions that exports use. */
export function TagGrid({ project, document, scheme, ...views }: GridProps) {
  const { display, hand } = views;
  const { schema, characters } = display.sheet;
  const { query, rows, edit, isEditable } = useTags(project, document, scheme, views);
  const start = hand.focus?.start ?? 0;
  const [cells, select] = useState<Cells>({ row: ROWS[scheme][0], anchor: start, head: start });
  if (!rows || !query.data) return <Unready query={query} />;
  const range = between(cells.anchor, cells.head);
  const page = Math.floor(cells.head / PAGE);
  const brushes = brushesOf(schema, cells.row);
  const apply = (brush: Brush) =>
    isEditable &&
    edit.mutate({
      row: cells.row,
      rows: { ...rows, [cells.row]: paint(rows[cells.row] ?? [], { ...range, end: range.end + 1 }, brush) },
    });

  function press(event: KeyboardEvent) {
    const name = nameOf(event.nativeEvent);
    const own: readonly Row[] = ROWS[scheme];
    const along = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const across = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const brush =
      brushes.find(({ key }) => key === name) ?? (["Delete", "Backspace"].includes(name) ? brushes.at(-1) : undefined);
    const within = (at: number) => Math.max(0, Math.min(at, characters.length - 1));
    if (along)
      select({
        ...cells,
        head: within(cells.head + along),
        anchor: event.shiftKey ? cells.anchor : within(cells.head + along),
      });
    else if (across) {
      const index = own.indexOf(cells.row) + across;
      const head = own[index] ? cells.head : within(cells.head + across * COLUMNS);
      select({ row: own.at(index % own.length) ?? cells.row, anchor: head, head });
    } else if (brush) apply(brush);
    // Any other plain key would go to the item in hand in the text, which is not what the person is looking at.
    else if (/^(Ctrl\+.*|(Shift\+)?Tab|Page.*|F\d+|[`?;])$/.test(name) || event.altKey) return;
    event.preventDefault();
  }

  const lines = Array.from({ length: PAGE / COLUMNS }, (_, line) => page * PAGE + line * COLUMNS).filter(
    (at) => at < characters.length,
  );
  const suggested = display.spans.filter(({ id }) => display.sheet.suggested.has(id));
  const fillers = itemsOf(display.sheet).flatMap(
    ({ id, kind, target }) => (kind === "argument" && display.sheet.suggested.has(id) && display.item(target)) || [],
  );
  const coverOf = (spans: Item[]) => new Cover(characters.length, spans.filter(isSpan));
  const triggers = coverOf(suggested.filter(({ kind }) => kind === "event"));
  const covers = {
    trigger: triggers,
    cent: triggers,
    mention: coverOf(suggested.filter(({ kind }) => kind === "mention")),
    role: coverOf(fillers),
    boundary: undefined,
  };
  const isSuggested = (row: Row, at: number) => covers[row]?.touches({ start: at, end: at + 1 });
  const columnsOf = (line: number) => characters.slice(line, line + COLUMNS).map((_, index) => line + index);
  return (
    <>
      <div className="panel-bar">
        <div
          className="choices"
          role="group"
          aria-label={t.tags.rows[cells.row]}
          onMouseDown={(event) => event.preventDefault()}
        >
          {brushes.map((brush) => (
            <button
              key={brush.name}
              style={brush.label && coloured(brush.label)}
              disabled={!isEditable}
              onClick={() => apply(brush)}
            >
              {brush.key && <kbd aria-hidden>{brush.key === "Delete" ? "⌫" : brush.key.toUpperCase()}</kbd>}
              {brush.name}
            </button>
          ))}
        </div>
        <small>{t.tags.hints[scheme]}</small>
        <LeftOut items={query.data.left_out.flatMap((id) => display.item(id) ?? [])} scheme={scheme} {...views} />
        <Problem error={edit.error ?? query.error} />
        <Pager
          page={page}
          size={PAGE}
          total={characters.length}
          turnTo={(to) => select({ ...cells, anchor: to * PAGE, head: to * PAGE })}
        />
      </div>
      <table
        className="tag-grid"
        role="grid"
        tabIndex={0}
        aria-label={t.editor.views[scheme]}
        aria-activedescendant="tag-cursor"
        aria-busy={!isEditable}
        onKeyDown={press}
      >
        {lines.map((line) => (
          <tbody key={line}>
            <tr lang="zh-Hans">
              <td />
              {columnsOf(line).map((at) => (
                <th key={at} scope="col">
                  {characters[at]?.trim() || (characters[at] === "\n" ? "↵" : "␣")}
                </th>
              ))}
            </tr>
            {ROWS[scheme].map((row) => (
              <tr key={row} data-tag-row={row}>
                <th scope="row">{t.tags.rows[row]}</th>
                {columnsOf(line).map((at) => {
                  const tag = rows[row]?.[at] ?? "O";
                  const label = labelOfTag(schema, row, tag);
                  const isHead = row === cells.row && at === cells.head;
                  return (
                    <td
                      key={at}
                      id={isHead ? "tag-cursor" : undefined}
                      ref={isHead ? keepInView : undefined}
                      title={tag}
                      style={label && coloured(label)}
                      data-at={at}
                      data-suggested={flag(isSuggested(row, at))}
                      data-marked={flag(!"Ot".includes(tag))}
                      aria-selected={row === cells.row && range.start <= at && at <= range.end}
                      onMouseDown={({ shiftKey }) => select({ row, anchor: shiftKey ? cells.anchor : at, head: at })}
                      onMouseEnter={({ buttons }) => buttons === 1 && select({ ...cells, head: at })}
                    >
                      {tag[0]}
                      {tag.startsWith("B-") && label && <small>{say(label.name)}</small>}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </>
  );
}

const keepInView = (cell: HTMLElement | null) => cell?.scrollIntoView({ block: "nearest" });

function LeftOut({ items, scheme, display }: ViewProps & { items: Item[]; scheme: Tagging["scheme"] }) {
  const describe = (item: Item) =>
    isLink(item)
      ? `${display.words(display.item(item.source))} → ${display.words(item)}`
      : display.words(item) || t.editor.noTrigger;
  return (
    items.length > 0 && (
      <details className="left-out" open={items.length <= 6}>
        <summary>{t.tags.leftOut[scheme](items.length)}</summary>
        {items.map((item) => (
          <button
            key={item.id}
            className="chip"
            style={coloured(display.label(item))}
            data-id={item.id}
            data-standing="own"
          >
            {describe(item)}
          </button>
        ))}
      </details>
    )
  );
}
