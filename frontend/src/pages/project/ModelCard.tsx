import { Link } from "wouter";

import type { Job, Project } from "../../api/types";
import { Card } from "../../components/Card";
import { JobRows } from "../../components/JobRows";
import { Scores } from "../../components/Scores";
import { t } from "../../i18n";

export function ModelCard({ project, jobs }: { project: Project; jobs: Job[] }) {
  const live = project.live_model;
  const link = (
    <Link className="button" href={`/projects/${project.id}/models`}>
      {t.models.open}
    </Link>
  );
  return (
    <Card title={t.model.title} action={link}>
      {live ? (
        <p>{t.model.live(live.number, live.name, live.trained_on)}</p>
      ) : (
        <p className="muted">
          {project.counts.gold && !project.counts.unfinished ? t.model.noneWithGold : t.model.none}
        </p>
      )}
      {live && <Scores version={live} />}
      <JobRows project={project.id} jobs={jobs} kinds={["train", "retrain"]} />
      <JobRows project={project.id} jobs={jobs} kinds={["suggest", "preannotate"]} newest={0} />
    </Card>
  );
}
