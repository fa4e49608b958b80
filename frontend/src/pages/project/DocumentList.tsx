import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link, useSearchParams } from "wouter";

import { answer, api } from "../../api/client";
import type { DocumentRow as Row, Project } from "../../api/types";
import { Pager } from "../../components/Pager";
import { Tabs } from "../../components/Tabs";
import { Unready } from "../../components/Unready";
import { say, t } from "../../i18n";

const STATES = ["unfinished", "review", "gold"] as const;

export function DocumentList({ project }: { project: Project }) {
  const { counts, role } = project;
  // Kept in the address, so that Back from a document returns to the same list.
  const [address, setAddress] = useSearchParams();
  const usualState =
    (role === "reviewer" && counts.review ? "review" : STATES.find((own) => counts[own])) ?? "unfinished";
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
  const isFinished = query.state !== "unfinished";
  const { review, ...usual } = t.documents.states;
  const names =
    counts.review || project.workflow.reviews || query.state === "review"
      ? { unfinished: usual.unfinished, review, gold: usual.gold }
      : usual;
  const firstStep = role === "manager" && !counts.documents && t.documents.noneYet;
  return (
    <section className="card documents" aria-label={t.project.counts.documents}>
      <div className="spread">
        <Tabs names={names} chosen={query.state} choose={(state) => choose({ ...query, state, page: 1 })} />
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
              <th>{isFinished ? t.documents.finishedBy : t.documents.reason}</th>
            </tr>
          </thead>
          <tbody>
            {list.data.rows.map((row) => (
              <DocumentRow key={row.id} project={project.id} row={row} />
            ))}
          </tbody>
        </table>
      )}
      <Pager page={query.page} pages={list.data?.pages} turn={(page) => choose({ ...query, page })} />
    </section>
  );
}

export function DocumentBadges({ row }: { row: Row }) {
  const badges = [
    row.split === "evaluation" && t.documents.evaluation,
    row.state === "review" && row.is_disputed && t.search.states.disputed,
    row.claimed_by.length > 0 && t.documents.claimedBy(row.claimed_by.join(", ")),
    row.skip_count > 0 && t.comments.skipped,
    row.comment_count > 0 && t.comments.count(row.comment_count),
  ];
  return badges.map(
    (badge) =>
      badge && (
        <span key={badge} className="badge">
          {badge}
        </span>
      ),
  );
}

function DocumentRow({ project, row }: { project: number; row: Row }) {
  const finishers = row.finished_by.join(", ") || (row.state === "gold" && t.documents.imported);
  return (
    <tr>
      <td>
        <Link href={`/projects/${project}/documents/${row.id}`}>{row.name}</Link>
        <DocumentBadges row={row} />
        <small>{row.opening}</small>
      </td>
      <td>{row.state === "unfinished" ? row.reason && say(row.reason) : finishers}</td>
    </tr>
  );
}
