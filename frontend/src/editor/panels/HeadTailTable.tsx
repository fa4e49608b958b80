import type { Item } from "../../api/types";
import { t } from "../../i18n";
import { isSpan } from "../model/annotation";
import type { Display } from "../model/display";
import { isDirected, type Choice } from "../model/rules";
import { itemsOf } from "../model/sheet";
import { coloured } from "../views";

interface TableProps {
  display: Display;
  type: Choice;
  rows: Item[];
  columns: Item[];
}

const edgesOf = (events: Item[]) =>
  [...new Set(events.filter(isSpan).flatMap(({ start, end }) => [start, end - 1]))].sort((a, b) => a - b);

/** TF-ChineseERE's table, on the characters that start or end a trigger. Only its upper triangle is filled. */
export function HeadTailTable({ display, type, rows, columns }: TableProps) {
  const { sheet } = display;
  const cells = new Map<string, string[]>();
  for (const link of itemsOf(sheet).filter((item) => item.kind === "relation" && item.type === type.id)) {
    const [source, target] = [display.item(link.source), display.item(link.target)];
    if (!source || !target || !isSpan(source) || !isSpan(target)) continue;
    const inverse = source.start > target.start && isDirected(sheet.schema, link) ? "′" : "";
    for (const [mark, a, b] of [
      ["H", source.start, target.start],
      ["T", source.end - 1, target.end - 1],
    ] as const) {
      const key = `${Math.min(a, b)} ${Math.max(a, b)}`;
      cells.set(key, [...(cells.get(key) ?? []), mark + inverse]);
    }
  }
  return (
    <table className="matrix head-tail" tabIndex={0} aria-label={t.relations.headAndTail} style={coloured(type)}>
      <thead>
        <tr>
          <td />
          {edgesOf(columns).map((at) => (
            <th key={at} scope="col">
              {sheet.characters[at]}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {edgesOf(rows).map((from) => (
          <tr key={from}>
            <th scope="row">{sheet.characters[from]}</th>
            {edgesOf(columns).map((to) => (
              <td key={to} data-unused={to <= from ? "" : undefined}>
                {cells.has(`${from} ${to}`) && <i data-standing="own">{cells.get(`${from} ${to}`)}</i>}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
