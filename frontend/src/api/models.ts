/** These keys start as the project's does, so they are fetched again whenever a job has changed something. */
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";

import { answer, api, inJob, inProject, queries } from "./client";
import { isActive, refreshJobs } from "./jobs";

const JOB_POLL_MS = 500;

export const inVersion = (project_id: number, number: number) => ({ params: { path: { project_id, number } } });

export const useLearning = (project: number) =>
  useQuery({
    queryKey: ["project", project, "learning"],
    queryFn: () => answer(api.GET("/api/projects/{project_id}/learning", inProject(project))),
  });

export const useVersion = (project: number, number: number | undefined) =>
  useQuery({
    queryKey: ["project", project, "version", number],
    queryFn: () => answer(api.GET("/api/projects/{project_id}/models/{number}", inVersion(project, number ?? 0))),
    enabled: number !== undefined,
  });

export const useVersions = (project_id: number, page: number) =>
  useQuery({
    queryKey: ["project", project_id, "versions", page],
    queryFn: () =>
      answer(api.GET("/api/projects/{project_id}/models", { params: { path: { project_id }, query: { page } } })),
    placeholderData: keepPreviousData,
  });

/** With its log, curves and result. It is followed for as long as it runs. */
export const useJob = (project: number, job: number | undefined) =>
  useQuery({
    queryKey: ["job", job],
    queryFn: () => answer(api.GET("/api/projects/{project_id}/jobs/{job_id}", inJob(project, job ?? 0))),
    refetchInterval: ({ state }) => state.data && isActive(state.data) && JOB_POLL_MS,
    enabled: job !== undefined,
  });

/** A request after which the project and its jobs are shown anew. */
export function useProjectAction<Input = void, Output = unknown>(
  project: number,
  call: (input: Input) => Promise<{ data?: Output; error?: unknown; response: Response }>,
) {
  return useMutation({
    mutationFn: (input: Input) => answer(call(input)),
    onSettled: () => Promise.all([refreshJobs(project), queries.invalidateQueries({ queryKey: ["project", project] })]),
  });
}
