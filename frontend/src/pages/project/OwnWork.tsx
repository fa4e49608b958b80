import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "wouter";

import { answer, api } from "../../api/client";
import type { Project } from "../../api/types";
import { Pager } from "../../components/Pager";
import { Tabs } from "../../components/Tabs";
import { Unready } from "../../components/Unready";
import { formatTime, t } from "../../i18n";

const STATES = ["assigned", "drafts", "finished"] as const;

export function OwnWork({ project, children }: { project: Project; children?: ReactNode }) {
  const [address, setAddress] = useSearchParams();
  const usual = project.workflow.is_by_assignment ? "assigned" : "drafts";
  const query = {
    state: STATES.find((own) => own === address.get("state")) ?? usual,
    page: Number(address.get("page")) || 1,
  };
  const choose = (next: typeof query) => setAddress({ ...next, page: String(next.page) }, { replace: true });
  const list = useQuery({
    queryKey: ["project", project.id, "own", query],
    queryFn: () =>
      answer(api.GET("/api/projects/{project_id}/my-work", { params: { path: { project_id: project.id }, query } })),
    placeholderData: keepPreviousData,
  });
  const words = t.ownWork;
  const names = { ...words.states, assigned: `${words.states.assigned} (${list.data?.assigned ?? 0})` };
  return (
    <section className="card documents" aria-label={t.sections.work}>
      {!!list.data?.returned && <p className="banner">{words.returned(list.data.returned)}</p>}
      <div className="spread">
        <Tabs names={names} chosen={query.state} choose={(state) => choose({ state, page: 1 })} />
        {children}
      </div>
      {!list.data && <Unready query={list} />}
      {list.data?.count === 0 && <p className="unready">{words.none[query.state]}</p>}
      <table>
        <tbody>
          {list.data?.rows.map(({ id, name, opening, standing, lapses_at }) => (
            <tr key={id}>
              <td>
                <Link href={`/projects/${project.id}/documents/${id}${project.role === "annotator" ? "" : "?own"}`}>
                  {name}
                </Link>
                <small>{opening}</small>
              </td>
              <td>
                <span className={standing === "returned" ? "caution" : undefined}>{words.standings[standing]}</span>
                {lapses_at && <small>{words.lapses(formatTime(lapses_at))}</small>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <Pager page={query.page} pages={list.data?.pages} turn={(page) => choose({ ...query, page })} />
    </section>
  );
}
