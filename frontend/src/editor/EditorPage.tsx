import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "wouter";

import { useProject } from "../api/projects";
import type { User } from "../api/types";
import { Header } from "../components/Header";
import { Unready } from "../components/Unready";
import { t } from "../i18n";
import { Editor } from "./Editor";
import { takeLoaded } from "./saving/ahead";
import { openWork } from "./saving/open";

const SCHEMA_FRESH_MS = 30_000;

export function EditorPage({ user, project: projectId, document }: { user: User; project: number; document: number }) {
  const project = useProject(projectId, SCHEMA_FRESH_MS);
  const own = useSearchParams()[0].has("own");
  // Fetched once for each visit, so that new suggestions never move things under a person who is working.
  const opened = useQuery({
    queryKey: ["document", document, own],
    queryFn: () => openWork(user, projectId, document, own),
    initialData: () => (own ? undefined : takeLoaded(user, document)),
    staleTime: Infinity,
    gcTime: 0,
    structuralSharing: false,
  });
  if (project.data && opened.data)
    return <Editor key={String(own)} user={user} project={project.data} {...opened.data} />;
  return (
    <>
      <Header project={project.data}>
        <button className="primary" disabled>
          {t.editor.finish}
        </button>
      </Header>
      <Unready query={project.data ? opened : project} />
    </>
  );
}
