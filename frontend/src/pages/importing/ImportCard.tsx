import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { refreshJobs } from "../../api/jobs";
import type { Job, Project } from "../../api/types";
import { upload } from "../../api/upload";
import { Card } from "../../components/Card";
import { JobRows } from "../../components/JobRows";
import { Problem } from "../../components/Problem";
import { ProgressBar } from "../../components/ProgressBar";
import { t } from "../../i18n";
import { ImportDialog } from "./ImportDialog";

export function ImportCard({ project, jobs }: { project: Project; jobs: Job[] }) {
  const [sent, setSent] = useState(0);
  // The job whose upload and options the dialog starts from.
  const [opened, open] = useState<Job>();
  const send = useMutation({
    mutationFn(files: File[]) {
      const form = new FormData();
      form.append("preview", "true");
      for (const file of files) form.append("uploads", file);
      setSent(0);
      return upload(`/api/projects/${project.id}/imports`, form, setSent);
    },
    onSuccess: open,
  });
  const start = (files: FileList | null) => files?.length && send.mutate([...files]);
  const imports = jobs.filter(({ kind }) => kind === "import");
  const mayResume = (job: Job) =>
    job.upload !== null &&
    (job.state === "failed" || job.state === "cancelled") &&
    imports.find((own) => own.upload === job.upload) === job;
  return (
    <Card title={t.import.title}>
      <label
        className="drop-zone"
        onDragOver={(event) => event.preventDefault()}
        onDrop={(event) => {
          event.preventDefault();
          start(event.dataTransfer.files);
        }}
      >
        <span>
          <span className="button">{t.import.choose}</span> {t.import.drop}
        </span>
        <small>{t.import.formats}</small>
        <input
          type="file"
          multiple
          onChange={({ currentTarget }) => {
            start(currentTarget.files);
            currentTarget.value = ""; // or choosing the same file again, once mended, would do nothing
          }}
        />
      </label>
      {send.isPending && <ProgressBar label={t.import.uploading} share={sent} />}
      <Problem error={send.error} />
      <JobRows project={project.id} jobs={jobs} kinds={["import"]} newest={3}>
        {(job) =>
          mayResume(job) && (
            <button className="button" onClick={() => open(job)}>
              {t.import.resume}
            </button>
          )
        }
      </JobRows>
      {opened && (
        <ImportDialog
          project={project}
          from={opened}
          onClose={() => {
            open(undefined);
            void refreshJobs(project.id);
          }}
        />
      )}
    </Card>
  );
}
