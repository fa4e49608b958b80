import { useMutation } from "@tanstack/react-query";

import { answer, api, inProject } from "../../api/client";
import type { components } from "../../api/schema";
import type { Job } from "../../api/types";
import { Form, Options } from "../../components/Form";
import { Problem } from "../../components/Problem";
import { t } from "../../i18n";
import { JobRows } from "../../components/JobRows";
import { refreshJobs } from "../../api/jobs";

type NewExport = components["schemas"]["NewExportRequest"];

export function ExportCard({ project, jobs }: { project: number; jobs: Job[] }) {
  const start = useMutation({
    mutationFn: (body: NewExport) =>
      answer(api.POST("/api/projects/{project_id}/exports", { ...inProject(project), body })),
    onSuccess: () => refreshJobs(project),
  });
  return (
    <section className="card" aria-label={t.export.title}>
      <h2>{t.export.title}</h2>
      <Form className="form-row" onSubmit={(fields: NewExport) => start.mutate(fields)}>
        <select name="format" aria-label={t.export.format}>
          <Options names={t.export.formats} />
        </select>
        <button disabled={start.isPending}>{t.export.start}</button>
      </Form>
      <Problem error={start.error} />
      <JobRows project={project} jobs={jobs} kinds={["export"]} newest={3} />
    </section>
  );
}
