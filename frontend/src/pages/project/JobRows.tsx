import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { answer, api, inJob } from "../../api/client";
import type { Job } from "../../api/types";
import { ProgressBar } from "../../components/ProgressBar";
import { Unready } from "../../components/Unready";
import { say, t } from "../../i18n";
import { isActive, refreshJobs } from "./useJobs";

interface JobProps {
  project: number;
  job: Job;
}

function JobRow({ project, job }: JobProps) {
  const cancel = useMutation({
    mutationFn: () => answer(api.POST("/api/projects/{project_id}/jobs/{job_id}/cancel", inJob(project, job.id))),
    onSettled: () => refreshJobs(project),
  });
  const subject = job.subject.length > 1 ? t.jobs.files(job.subject.length) : job.subject[0];
  const isRunning = job.state === "running";
  return (
    <article className="job" data-kind={job.kind} data-state={job.state}>
      <div className="spread">
        <strong>{[t.jobs.kinds[job.kind], subject].filter(Boolean).join(" · ")}</strong>
        {isActive(job) ? (
          <button className="quiet" onClick={() => cancel.mutate()}>
            {t.cancel}
          </button>
        ) : (
          <span className="badge">{t.jobs.states[job.state]}</span>
        )}
      </div>
      {isActive(job) && (
        <ProgressBar
          label={isRunning && job.stage ? say(job.stage) : t.jobs.states[job.state]}
          share={isRunning && job.total ? job.done / job.total : undefined}
        />
      )}
      {job.summary && <p>{say(job.summary)}</p>}
      {job.has_output && (
        <a className="button" href={`/api/projects/${project}/jobs/${job.id}/output`} download>
          {t.jobs.download}
        </a>
      )}
      {job.report_lines > 0 && <JobReport project={project} job={job} />}
    </article>
  );
}

function JobReport({ project, job }: JobProps) {
  const [isOpen, setOpen] = useState(job.state === "failed" || job.kind === "export");
  const report = useQuery({
    queryKey: ["report", job.id],
    queryFn: () => answer(api.GET("/api/projects/{project_id}/jobs/{job_id}/report", inJob(project, job.id))),
    enabled: isOpen,
    staleTime: Infinity,
  });
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{t.jobs.report(job.report_lines)}</summary>
      {report.data ? (
        <ul className="report" tabIndex={0}>
          {report.data.map((line, index) => (
            <li key={index}>{say(line)}</li>
          ))}
        </ul>
      ) : (
        <Unready query={report} />
      )}
    </details>
  );
}

/** The jobs of one kind that are still going, and the newest few in any case. */
export function JobRows({
  project,
  jobs,
  kind,
  newest = 1,
}: {
  project: number;
  jobs: Job[];
  kind: Job["kind"];
  newest?: number;
}) {
  return jobs
    .filter((job) => job.kind === kind)
    .filter((job, rank) => rank < newest || isActive(job))
    .map((job) => <JobRow key={job.id} project={project} job={job} />);
}
