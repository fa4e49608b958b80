import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link, useSearchParams } from "wouter";

import { answer, api } from "../../api/client";
import type { components } from "../../api/schema";
import type { Project } from "../../api/types";
import { Pager } from "../../components/Pager";
import { Unready } from "../../components/Unready";
import { say, t } from "../../i18n";

type Row = components["schemas"]["DocumentRow"];

const STATES = ["unfinished", "gold"] as const;

export function DocumentList({ project }: { project: Project }) {
  const { counts, role } = project;
  // Kept in the address, so that Back from a document returns to the same list.
  const [address, setAddress] = useSearchParams();
  const usualState = counts.gold > 0 && counts.gold === counts.documents ? "gold" : "unfinished";
  const query = {
    state: STATES.find((state) => state === address.get("state")) ?? usualState,
    search: address.get("search") ?? "",
    page: Number(address.get("page")) || 1,
  };
  const choose = (next: typeof query) => setAddress({ ...next, page: String(next.page) }, { replace: true });
  const list = useQuery({
    queryKey: ["project", project.id, "documents", query],
    queryFn: () =>
      answer(api.GET("/api/projects/{project_id}/documents", { params: { path: { project_id: project.id }, query } })),
    placeholderData: keepPreviousData,
  });
  const isGold = query.state === "gold";
  const names = role === "manager" ? t.documents.states : t.documents.ownStates;
  const firstStep = role === "manager" ? !counts.documents && t.documents.noneYet : !isGold && t.documents.noDrafts;
  return (
    <section className="card documents" aria-label={t.project.counts.documents}>
      <div className="spread">
        <div className="tabs">
          {STATES.map((state) => (
            <button
              key={state}
              aria-pressed={query.state === state}
              onClick={() => choose({ ...query, state, page: 1 })}
            >
              {names[state]}
            </button>
          ))}
        </div>
        <input
          type="search"
          maxLength={200}
          defaultValue={query.search}
          aria-label={t.documents.search}
          placeholder={t.documents.search}
          onChange={(event) => choose({ ...query, search: event.currentTarget.value, page: 1 })}
        />
      </div>
      {!list.data && <Unready query={list} />}
      {list.data?.count === 0 && <p className="unready">{(!query.search && firstStep) || t.documents.none}</p>}
      {!!list.data?.count && (
        <table>
          <thead>
            <tr>
              <th>{t.documents.document}</th>
              <th>{isGold ? t.documents.finishedBy : t.documents.reason}</th>
            </tr>
          </thead>
          <tbody>
            {list.data.rows.map((row) => (
              <DocumentRow key={row.id} project={project.id} row={row} isGold={isGold} />
            ))}
          </tbody>
        </table>
      )}
      <Pager page={query.page} pages={list.data?.pages} turn={(page) => choose({ ...query, page })} />
    </section>
  );
}

function DocumentRow({ project, row, isGold }: { project: number; row: Row; isGold: boolean }) {
  return (
    <tr>
      <td>
        <Link href={`/projects/${project}/documents/${row.id}`}>{row.name}</Link>
        {row.split === "evaluation" && <span className="badge">{t.documents.evaluation}</span>}
        {row.claimed_by && <span className="badge">{t.documents.claimedBy(row.claimed_by)}</span>}
        {row.skip_count > 0 && <span className="badge">{t.comments.skipped}</span>}
        {row.comment_count > 0 && <span className="badge">{t.comments.count(row.comment_count)}</span>}
        <small>{row.opening}</small>
      </td>
      <td>{isGold ? (row.finished_by ?? t.documents.imported) : row.reason && say(row.reason)}</td>
    </tr>
  );
}
