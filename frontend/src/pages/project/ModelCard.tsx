import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { answer, api, inProject } from "../../api/client";
import type { components } from "../../api/schema";
import type { Job, Project } from "../../api/types";
import { Form, Options } from "../../components/Form";
import { Problem } from "../../components/Problem";
import { t } from "../../i18n";
import { JobRows } from "./JobRows";
import { isActive, refreshJobs } from "./useJobs";

type NewTraining = components["schemas"]["NewTrainingRequest"];

const ENOUGH_TO_SCORE = 20;
const ENOUGH_FOR_JOINT = 100;

export function ModelCard({ project, jobs }: { project: Project; jobs: Job[] }) {
  const train = useMutation({
    mutationFn: (body: NewTraining) =>
      answer(api.POST("/api/projects/{project_id}/trainings", { ...inProject(project.id), body })),
    onSuccess: () => refreshJobs(project.id),
  });
  const [chosen, choose] = useState<string>();
  const model = chosen ?? (project.counts.gold < ENOUGH_FOR_JOINT ? "quick" : "joint");
  const isTraining =
    train.isPending || jobs.some((job) => job.kind === "train" && job.subject.includes(model) && isActive(job));
  return (
    <section className="card" aria-label={t.model.title}>
      <h2>{t.model.title}</h2>
      <Form className="form-row" onSubmit={(fields: NewTraining) => train.mutate(fields)}>
        <select name="model" aria-label={t.model.which} value={model} onChange={({ target }) => choose(target.value)}>
          <Options names={t.model.names} />
        </select>
        <button disabled={isTraining}>{t.model.train}</button>
      </Form>
      {project.live_model ? <LiveModel model={project.live_model} /> : <p className="muted">{t.model.none}</p>}
      <Problem error={train.error} />
      <JobRows project={project.id} jobs={jobs} kind="train" />
      <JobRows project={project.id} jobs={jobs} kind="suggest" />
    </section>
  );
}

function LiveModel({ model }: { model: NonNullable<Project["live_model"]> }) {
  const scored = model.evaluated_on;
  return (
    <>
      <p>
        {t.model.live(model.number, model.name, model.trained_on)} {scored > 0 && <small>{t.model.heldOut}</small>}
      </p>
      {scored > 0 && (
        <dl className="figures small">
          {Object.entries(t.model.measures).map(([measure, name]) => (
            <div key={measure}>
              <dt>{name}</dt>
              <dd>{model.scores[measure]?.f1.toFixed(1) ?? "–"}</dd>
            </div>
          ))}
        </dl>
      )}
      <small>
        {scored ? t.model.scoredOn(scored) : t.model.unscored}{" "}
        {scored > 0 && scored < ENOUGH_TO_SCORE && t.model.tooFew}
      </small>
    </>
  );
}
