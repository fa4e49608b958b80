import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useLocation } from "wouter";

import { answer, api } from "../../api/client";
import { inVersion, useProjectAction, useVersion } from "../../api/models";
import type { User, VersionDetail } from "../../api/types";
import { Card } from "../../components/Card";
import { Dialog } from "../../components/Dialog";
import { Form } from "../../components/Form";
import { JobRows } from "../../components/JobRows";
import { Pager } from "../../components/Pager";
import { Problem } from "../../components/Problem";
import { Scores } from "../../components/Scores";
import { Unready } from "../../components/Unready";
import { formatTime, say, t } from "../../i18n";
import { JobCourse } from "./JobCourse";
import type { ModelsProps } from "./ModelsPage";
import { Scorecard } from "./Scorecard";
import { megabytes } from "./VersionList";

export function VersionView({ user, number, project, learning, jobs }: ModelsProps & { user: User; number: number }) {
  const query = useVersion(project.id, number);
  const where = inVersion(project.id, number);
  const promote = useProjectAction(project.id, () =>
    api.POST("/api/projects/{project_id}/models/{number}/promote", where),
  );
  const score = useProjectAction(project.id, () => api.POST("/api/projects/{project_id}/models/{number}/score", where));
  const [isBranching, setBranching] = useState(false);
  const version = query.data;
  if (!version) return <Unready query={query} />;
  const [live, words] = [project.live_model?.number ?? 0, t.models.version];
  const serves = version.layers.every((layer) => learning.layers[layer] === number);
  const badge = (number === live || serves) && <span className="badge good">{t.models.versions.live}</span>;
  const layers = version.layers.map((layer) => t.models.layers[layer]);
  return (
    <div className="main-and-side">
      <div className="column">
        <Scorecard project={project} version={version} />
        {version.job !== null && (
          <Card title={words.course}>
            <JobCourse project={project.id} job={version.job} />
          </Card>
        )}
        {!version.is_copy && <LearnedFrom project={project.id} version={version} />}
      </div>
      <div className="column">
        <Card title={t.models.named(number, version.name)} action={badge}>
          <p>
            {words.made(version.trained_on, formatTime(version.created_at))} {version.is_copy && words.copied}{" "}
            {version.fresh_start !== null && words.grown(version.fresh_start)}{" "}
            {version.release && t.releases.trainedOn(version.release)}
          </p>
          {version.verdict && <small>{words.then + say(version.verdict)}</small>}
          <Scores version={version} />
          {version.has_weights ? (
            <div className="actions">
              {number !== live && (version.finds_spans || !serves) && (
                <button className="primary" disabled={promote.isPending} onClick={() => promote.mutate()}>
                  {!version.finds_spans ? words.serve(layers) : number < live ? words.rollBack : words.promote}
                </button>
              )}
              <button onClick={() => score.mutate()}>{words.scoreAgain}</button>
              <a className="button" href={`/api/projects/${project.id}/models/${number}/weights`} download>
                {words.download(megabytes(version.size))}
              </a>
              {user.is_admin && version.finds_spans && (
                <button onClick={() => setBranching(true)}>{words.newProject}</button>
              )}
            </div>
          ) : (
            <small>{version.is_damaged ? words.damaged : words.pruned}</small>
          )}
          <Problem error={promote.error ?? score.error} />
          {score.isSuccess && <JobRows project={project.id} jobs={jobs} kinds={["score"]} />}
        </Card>
        <Card title={t.models.train.settings}>
          <table className="pairs">
            <tbody>
              {Object.entries(version.settings).map(([name, value]) => (
                <tr key={name}>
                  <th>
                    <code>{name}</code>
                  </th>
                  <td>{value}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </Card>
      </div>
      {isBranching && <NewProject project={project.id} number={number} onClose={() => setBranching(false)} />}
    </div>
  );
}

function LearnedFrom({ project, version: { number } }: { project: number; version: VersionDetail }) {
  const [page, turn] = useState(1);
  const gold = useQuery({
    queryKey: ["project", project, "version", number, "gold", page],
    queryFn: () =>
      answer(
        api.GET("/api/projects/{project_id}/models/{number}/gold", {
          params: { ...inVersion(project, number).params, query: { page } },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  return (
    <Card title={t.models.version.gold}>
      {!gold.data && <Unready query={gold} />}
      <ul className="names">
        {gold.data?.rows.map(({ id, name, opening, has_changed }) => (
          <li key={id}>
            <Link className="link" href={`/projects/${project}/documents/${id}`} title={opening}>
              {name}
            </Link>{" "}
            {has_changed && <span className="badge">{t.models.version.changed}</span>}
          </li>
        ))}
      </ul>
      <Pager page={page} pages={gold.data?.pages} turn={turn} />
    </Card>
  );
}

function NewProject({ project, number, onClose }: { project: number; number: number; onClose: () => void }) {
  const [, navigate] = useLocation();
  const create = useProjectAction(project, (body: { name: string }) =>
    api.POST("/api/projects/{project_id}/models/{number}/projects", { ...inVersion(project, number), body }),
  );
  return (
    <Dialog title={t.models.version.newProject} onClose={onClose}>
      <Form
        onSubmit={(fields: { name: string }) =>
          create.mutate(fields, { onSuccess: ({ id }) => navigate(`/projects/${id}`) })
        }
      >
        <p className="muted">{t.models.version.newProjectHint}</p>
        <label>
          {t.projects.name}
          <input name="name" required maxLength={100} />
        </label>
        <Problem error={create.error} />
        <button className="primary" disabled={create.isPending}>
          {t.projects.create}
        </button>
      </Form>
    </Dialog>
  );
}
