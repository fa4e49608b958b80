import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";

import { answer, api } from "../../api/client";
import type { Project } from "../../api/types";
import { Pager } from "../../components/Pager";
import { Unready } from "../../components/Unready";
import { language, t } from "../../i18n";
import { nameOfLabel } from "../labels";

export function Consistency({ project }: { project: Project }) {
  const [page, turn] = useState(1);
  const list = useQuery({
    queryKey: ["project", project.id, "consistency", page],
    queryFn: () =>
      answer(
        api.GET("/api/projects/{project_id}/consistency", {
          params: { path: { project_id: project.id }, query: { page } },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  if (!list.data) return <Unready query={list} />;
  return (
    <section className="card" aria-label={t.search.tabs.consistency}>
      <p className="muted">{list.data.count ? t.search.consistencyHint : t.search.consistent}</p>
      <table className="plain wordings">
        <tbody>
          {list.data.rows.map(({ words, labels }) => (
            <tr key={words}>
              <th scope="row" lang="zh-Hans">
                {words}
              </th>
              <td>
                {Object.entries(labels).map(([label, uses]) => (
                  <Link
                    key={label}
                    className="button"
                    href={`/projects/${project.id}/search?${new URLSearchParams({ label, words }).toString()}`}
                  >
                    {nameOfLabel(project.schema, label)} <b>{uses.toLocaleString(language)}</b>
                  </Link>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <Pager page={page} pages={list.data.pages} turn={turn} />
    </section>
  );
}
