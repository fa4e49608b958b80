import { api, inProject } from "../../api/client";
import { isActive } from "../../api/jobs";
import { useProjectAction } from "../../api/models";
import { Card } from "../../components/Card";
import { JobRows } from "../../components/JobRows";
import { Problem } from "../../components/Problem";
import { t } from "../../i18n";
import type { ModelsProps } from "./ModelsPage";

// About where the time that the small model saves on a CPU repays its training.
const LARGE_POOL = 10_000;

export function PreannotateCard({ project, learning, jobs }: ModelsProps) {
  const where = inProject(project.id);
  const start = useProjectAction(project.id, (model: number | undefined) =>
    api.POST("/api/projects/{project_id}/preannotations", { ...where, body: { model } }),
  );
  const trainSmall = useProjectAction(project.id, () =>
    api.POST("/api/projects/{project_id}/trainings", {
      ...where,
      body: { model: "joint", settings: { size: "small" }, then_preannotate: true },
    }),
  );
  const { documents, gold, suggested } = project.counts;
  const small = learning.stored.find(({ is_small }) => is_small);
  const isBusy = !project.live_model || jobs.some((job) => job.kind === "preannotate" && isActive(job));
  const words = t.models.preannotate;
  return (
    <Card title={words.title}>
      <small>{words.hint(suggested, documents - gold)}</small>
      <button disabled={isBusy || documents === gold} onClick={() => start.mutate(undefined)}>
        {words.start}
      </button>
      {(small || documents - gold >= LARGE_POOL) && (
        <>
          <small>{words.smallHint}</small>
          <button disabled={isBusy} onClick={() => (small ? start.mutate(small.number) : trainSmall.mutate())}>
            {small ? words.withSmall(small.number) : words.trainSmall}
          </button>
        </>
      )}
      <Problem error={start.error ?? trainSmall.error} />
      <JobRows project={project.id} jobs={jobs} kinds={["preannotate"]} />
    </Card>
  );
}
