import { useQuery } from "@tanstack/react-query";

import { useProject } from "../api/projects";
import type { User } from "../api/types";
import { Header } from "../components/Header";
import { Unready } from "../components/Unready";
import { Editor } from "./Editor";
import { openWork } from "./saving/open";

export function EditorPage({ user, project: projectId, document }: { user: User; project: number; document: number }) {
  const project = useProject(projectId);
  // Fetched once for each visit, so that new suggestions never move things under a person who is working.
  const opened = useQuery({
    queryKey: ["document", document],
    queryFn: () => openWork(user, projectId, document),
    staleTime: Infinity,
    gcTime: 0,
    structuralSharing: false,
  });
  if (project.data && opened.data) return <Editor project={project.data} {...opened.data} />;
  return (
    <>
      <Header user={user} project={project.data} />
      <Unready query={project.data ? opened : project} />
    </>
  );
}
