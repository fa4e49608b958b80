import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { answer, api, inProject } from "../../api/client";
import type { Item } from "../../api/types";
import { Unready } from "../../components/Unready";
import { t } from "../../i18n";
import { isSpan } from "../model/annotation";
import type { Display } from "../model/display";
import { isDirected, type Choice } from "../model/rules";
import { itemsOf } from "../model/sheet";
import { coloured } from "../views";

interface TableProps {
  project: number;
  display: Display;
  type: Choice;
  rows: Item[];
  columns: Item[];
}

const edgesOf = (events: Item[]) =>
  [...new Set(events.filter(isSpan).flatMap(({ start, end }) => [start, end - 1]))].sort((a, b) => a - b);

/** TF-ChineseERE's table, on the characters that start or end a trigger. Only its upper triangle is filled. */
export function HeadTailTable({ project, display, type, rows, columns }: TableProps) {
  const { sheet } = display;
  const [starts, ends] = [new Set(rows.map(({ id }) => id)), new Set(columns.map(({ id }) => id))];
  const links = itemsOf(sheet).filter((item) => item.kind === "relation" && item.type === type.id);
  const pairs = links.flatMap(({ source, target }) => {
    const [a, b] = [display.item(source), display.item(target)];
    const isShown = a && b && ((starts.has(a.id) && ends.has(b.id)) || (starts.has(b.id) && ends.has(a.id)));
    return isShown && isSpan(a) && isSpan(b) ? [[a.start, a.end, b.start, b.end]] : [];
  });
  const body = { pairs, is_directed: !links[0] || isDirected(sheet.schema, links[0]) };
  const marks = useQuery({
    queryKey: ["head-tail", body],
    queryFn: () => answer(api.POST("/api/projects/{project_id}/head-tail", { ...inProject(project), body })),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
  if (!marks.data) return <Unready query={marks} />;
  const cells = new Map<string, string>();
  for (const { mark, is_inverse, row, column } of marks.data)
    cells.set(`${row} ${column}`, (cells.get(`${row} ${column}`) ?? "") + mark + (is_inverse ? "′" : ""));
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
              <td key={to} data-unused={to < from ? "" : undefined}>
                {cells.has(`${from} ${to}`) && <i data-standing="own">{cells.get(`${from} ${to}`)}</i>}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
