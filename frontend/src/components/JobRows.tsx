import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";

import { answer, api, inJob } from "../api/client";
import { useProjectAction } from "../api/models";
import type { Job } from "../api/types";
import { Problem } from "./Problem";
import { ProgressBar } from "./ProgressBar";
import { Unready } from "./Unready";
import { say, t } from "../i18n";
import { isActive } from "../api/jobs";

interface JobProps {
  project: number;
  job: Job;
}

function JobRow({ project, job, children }: JobProps & { children: ReactNode }) {
  const where = inJob(project, job.id);
  const cancel = useProjectAction(project, () => api.POST("/api/projects/{project_id}/jobs/{job_id}/cancel", where));
  const retry = useProjectAction(project, () => api.POST("/api/projects/{project_id}/jobs/{job_id}/retry", where));
  const mayRetry =
    (job.state === "failed" || job.state === "cancelled") && !["import", "preview", "bulk"].includes(job.kind);
  const subject =
    job.subject.length > 1 && job.kind !== "pack" ? t.jobs.files(job.subject.length) : job.subject.join(" · ");
  const isRunning = job.state === "running";
  return (
    <article className="job" data-kind={job.kind} data-state={job.state}>
      <div className="spread">
        <strong>
          {[t.jobs.kinds[job.kind], subject, job.kind === "train" && job.is_automatic && t.jobs.automatic]
            .filter(Boolean)
            .join(" · ")}
        </strong>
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
          secondsLeft={isRunning ? job.seconds_left : null}
        />
      )}
      {job.has_no_worker && <p className="problem">{t.jobs.noWorker}</p>}
      {job.summary && <p>{say(job.summary)}</p>}
      {mayRetry && (
        <button className="button" disabled={retry.isPending} onClick={() => retry.mutate()}>
          {t.retry}
        </button>
      )}
      <Problem error={retry.error} />
      {children}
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

interface JobRowsProps {
  project: number;
  jobs: Job[];
  kinds: Job["kind"][];
  newest?: number;
  /** More to show of each. */
  children?: (job: Job) => ReactNode;
}

/** The jobs of these kinds that are still going, and the newest few in any case. */
export function JobRows({ project, jobs, kinds, newest = 1, children }: JobRowsProps) {
  const isRetraining = jobs.some(({ kind, state }) => kind === "retrain" && state === "running");
  const isNextRound = ({ kind, state }: Job) => isRetraining && kind === "retrain" && state === "queued";
  return jobs
    .filter((job) => kinds.includes(job.kind) && !isNextRound(job))
    .filter((job, rank) => rank < newest || isActive(job))
    .map((job) => (
      <JobRow key={job.id} project={project} job={job}>
        {children?.(job)}
      </JobRow>
    ));
}
