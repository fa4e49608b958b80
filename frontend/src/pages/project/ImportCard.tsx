import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";

import type { Job } from "../../api/types";
import { upload } from "../../api/upload";
import { Options } from "../../components/Form";
import { Problem } from "../../components/Problem";
import { ProgressBar } from "../../components/ProgressBar";
import { t } from "../../i18n";
import { JobRows } from "../../components/JobRows";
import { refreshJobs } from "../../api/jobs";

export function ImportCard({ project, jobs }: { project: number; jobs: Job[] }) {
  const options = useRef<HTMLFormElement>(null);
  const [sent, setSent] = useState(0);
  const send = useMutation({
    mutationFn(files: File[]) {
      const form = new FormData(options.current ?? undefined);
      for (const file of files) form.append("uploads", file);
      setSent(0);
      return upload(`/api/projects/${project}/imports`, form, setSent);
    },
    onSuccess: () => refreshJobs(project),
  });
  const start = (files: FileList | null) => files?.length && send.mutate([...files]);
  return (
    <section className="card" aria-label={t.import.title}>
      <h2>{t.import.title}</h2>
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
      <details>
        <summary>{t.import.options}</summary>
        <form className="form" ref={options}>
          <label>
            {t.import.split}
            <select name="split">
              <Options names={t.import.splits} />
            </select>
          </label>
          <label className="tick">
            <input type="checkbox" name="add_labels" /> {t.import.addLabels}
          </label>
        </form>
      </details>
      {send.isPending && <ProgressBar label={t.import.uploading} share={sent} />}
      <Problem error={send.error} />
      <JobRows project={project} jobs={jobs} kinds={["import"]} newest={5} />
    </section>
  );
}
