import { useMutation } from "@tanstack/react-query";

import { answer, api, inProject } from "../../api/client";
import type { Job, Project } from "../../api/types";
import { Problem } from "../../components/Problem";
import { t } from "../../i18n";
import { JobRows } from "./JobRows";
import { isActive, refreshJobs } from "./useJobs";

const ENOUGH_TO_SCORE = 20;

export function ModelCard({ project, jobs }: { project: Project; jobs: Job[] }) {
  const train = useMutation({
    mutationFn: () =>
      answer(api.POST("/api/projects/{project_id}/trainings", { ...inProject(project.id), body: { model: "quick" } })),
    onSuccess: () => refreshJobs(project.id),
  });
  const isTraining = train.isPending || jobs.some((job) => job.kind === "train" && isActive(job));
  return (
    <section className="card" aria-label={t.model.title}>
      <div className="spread">
        <h2>{t.model.title}</h2>
        <button disabled={isTraining} onClick={() => train.mutate()}>
          {t.model.train}
        </button>
      </div>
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
