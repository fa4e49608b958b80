import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";

import { answer, api, inProject, queries } from "./client";
import type { Job } from "./types";

const BUSY_POLL_MS = 500;
const IDLE_POLL_MS = 3000;

export const isActive = (job: Job) => job.state === "queued" || job.state === "running";

export const refreshJobs = (project: number) => queries.invalidateQueries({ queryKey: ["jobs", project] });

/** The project's recent jobs, newest first. What the page shows of the project follows their results. */
export function useJobs(project: number, enabled: boolean): { jobs: Job[]; error: Error | null } {
  const { data: jobs = [], failureReason } = useQuery({
    queryKey: ["jobs", project],
    queryFn: () => answer(api.GET("/api/projects/{project_id}/jobs", inProject(project))),
    refetchInterval: ({ state }) => (state.data?.some(isActive) ? BUSY_POLL_MS : IDLE_POLL_MS),
    enabled,
  });
  const states = jobs.map((job) => `${job.id}:${job.state}`).join();
  useEffect(() => {
    if (states) void queries.invalidateQueries({ queryKey: ["project", project] });
  }, [project, states]);
  const isSuggesting = jobs.some((job) => isActive(job) && (job.kind === "suggest" || job.kind === "preannotate"));
  useEffect(() => {
    if (!isSuggesting) return;
    const recount = () => void queries.invalidateQueries({ queryKey: ["project", project], exact: true });
    const timer = setInterval(recount, IDLE_POLL_MS);
    return () => clearInterval(timer);
  }, [project, isSuggesting]);
  return { jobs, error: failureReason };
}
