import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useSearchParams } from "wouter";

import { answer, api, inProject } from "../../api/client";
import { isActive } from "../../api/jobs";
import { useProjectAction } from "../../api/models";
import type { components } from "../../api/schema";
import type { Project } from "../../api/types";
import { Card } from "../../components/Card";
import { JobRows } from "../../components/JobRows";
import { Pager } from "../../components/Pager";
import { Problem } from "../../components/Problem";
import { Unready } from "../../components/Unready";
import { t } from "../../i18n";
import { labelName } from "../labels";
import type { ModelsProps } from "./ModelsPage";
import { QuoteLink } from "../../components/Quotes";

type Mistake = components["schemas"]["Mistake"];

export function Mistakes({ project, jobs }: ModelsProps) {
  const [address, setAddress] = useSearchParams();
  const page = Number(address.get("page")) || 1;
  const list = useQuery({
    queryKey: ["project", project.id, "mistakes", page],
    queryFn: () =>
      answer(
        api.GET("/api/projects/{project_id}/mistakes", {
          params: { ...inProject(project.id).params, query: { page } },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  const check = useProjectAction(project.id, () =>
    api.POST("/api/projects/{project_id}/checks", inProject(project.id)),
  );
  const words = t.models.mistakes;
  const checks = jobs.filter(({ kind }) => kind === "check");
  const start = (
    <button className="primary" disabled={check.isPending || checks.some(isActive)} onClick={() => check.mutate()}>
      {words.start}
    </button>
  );
  return (
    <Card title={t.models.tabs.mistakes} action={start}>
      <p className="muted">{words.hint}</p>
      <Problem error={check.error} />
      <JobRows project={project.id} jobs={jobs} kinds={["check"]} />
      {!list.data && <Unready query={list} />}
      {list.data?.count === 0 && checks[0]?.state === "done" && <p className="unready">{words.none}</p>}
      {!!list.data?.count && (
        <table className="quoted">
          <thead>
            <tr>
              <th>{t.models.scorecard.place}</th>
              <th>{t.models.scorecard.gold}</th>
              <th>{words.instead}</th>
              <th>{words.left(list.data.count)}</th>
            </tr>
          </thead>
          <tbody>
            {list.data.rows.map((mistake) => (
              <MistakeRow key={mistake.id} project={project} mistake={mistake} />
            ))}
          </tbody>
        </table>
      )}
      <Pager
        page={page}
        pages={list.data?.pages}
        turn={(next) => setAddress({ page: String(next) }, { replace: true })}
      />
    </Card>
  );
}

function MistakeRow({ project, mistake }: { project: Project; mistake: Mistake }) {
  const settle = useProjectAction(project.id, (accept: boolean) =>
    api.POST("/api/projects/{project_id}/mistakes/{mistake_id}", {
      params: { path: { project_id: project.id, mistake_id: mistake.id } },
      body: { accept },
    }),
  );
  const { item, instead } = mistake;
  const words = t.models.mistakes;
  const name = (type: string) => labelName(project.schema, item.kind, type);
  const moved = mistake.quotes_instead.at(-1)?.words ?? "";
  const isRelabelled = instead && instead.type !== item.type;
  const proposal = isRelabelled
    ? words.relabel(name(instead.type))
    : instead?.target
      ? words.relink(moved)
      : words.resize(moved);
  // The next row slides under the pointer, so the second half of a double click must not settle that one.
  const button = (accept: boolean) => (
    <button disabled={settle.isPending} onClick={({ detail }) => detail < 2 && settle.mutate(accept)}>
      {accept ? words.accept : words.dismiss}
    </button>
  );
  return (
    <tr>
      <td title={mistake.document}>
        <QuoteLink project={project.id} document={mistake.document_id} quotes={mistake.quotes} />
        <Problem error={settle.error} />
      </td>
      <td>{name(item.type)}</td>
      <td>{instead ? proposal : words.remove}</td>
      <td>
        {button(true)} {button(false)}
      </td>
    </tr>
  );
}
