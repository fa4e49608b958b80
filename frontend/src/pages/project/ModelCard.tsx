import { Link } from "wouter";

import type { Job, Project } from "../../api/types";
import { Card } from "../../components/Card";
import { JobRows } from "../../components/JobRows";
import { NoModel } from "../../components/NoModel";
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
      {live ? <p>{t.model.live(live.number, live.name, live.trained_on)}</p> : <NoModel project={project} />}
      {live && <Scores version={live} />}
      <JobRows project={project.id} jobs={jobs} kinds={["train", "retrain"]} />
      <JobRows project={project.id} jobs={jobs} kinds={["suggest", "preannotate"]} newest={0} />
    </Card>
  );
}
