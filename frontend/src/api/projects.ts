import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { useLocation } from "wouter";

import { announce } from "../components/Announcement";
import { t } from "../i18n";
import { answer, api, inProject } from "./client";

const INDEX_POLL_MS = 2000;

export const projectQuery = (id: number) =>
  queryOptions({
    queryKey: ["project", id],
    queryFn: () => answer(api.GET("/api/projects/{project_id}", inProject(id))),
  });

export const useProject = (id: number, staleTime = 0) => useQuery({ ...projectQuery(id), staleTime });

/** Claims the queue's next document and opens it. */
export function useOpenNext(project: number, review = false) {
  const [, navigate] = useLocation();
  return useMutation({
    mutationFn: () => answer(api.POST("/api/projects/{project_id}/next", { ...inProject(project), body: { review } })),
    onError: (error) => announce(error.message),
    onSuccess({ document }) {
      if (document === null) announce(review ? t.review.none : t.project.queueEmpty, 8);
      navigate(document === null ? `/projects/${project}` : `/projects/${project}/documents/${document}`);
    },
  });
}

export const useMembers = (project: number, enabled = true) =>
  useQuery({
    queryKey: ["project", project, "members"],
    queryFn: () => answer(api.GET("/api/projects/{project_id}/members", inProject(project))),
    enabled,
  });

export const useReleases = (project: number) =>
  useQuery({
    queryKey: ["project", project, "releases"],
    queryFn: () => answer(api.GET("/api/projects/{project_id}/releases", inProject(project))),
  });

/** For what is read from the index: it is asked again until that has caught up. */
export const whileIndexing = ({ state }: { state: { data?: { is_indexing: boolean } } }) =>
  state.data?.is_indexing ? INDEX_POLL_MS : false;
