import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { useLocation } from "wouter";

import { announce } from "../components/Announcement";
import { t } from "../i18n";
import { answer, api, inProject } from "./client";

export const projectQuery = (id: number) =>
  queryOptions({
    queryKey: ["project", id],
    queryFn: () => answer(api.GET("/api/projects/{project_id}", inProject(id))),
  });

export const useProject = (id: number, staleTime = 0) => useQuery({ ...projectQuery(id), staleTime });

/** Claims the queue's next document and opens it. */
export function useOpenNext(project: number) {
  const [, navigate] = useLocation();
  return useMutation({
    mutationFn: () => answer(api.POST("/api/projects/{project_id}/next", { ...inProject(project), body: {} })),
    onError: (error) => announce(error.message),
    onSuccess({ document }) {
      if (document === null) announce(t.project.queueEmpty, 8);
      navigate(document === null ? `/projects/${project}` : `/projects/${project}/documents/${document}`);
    },
  });
}
