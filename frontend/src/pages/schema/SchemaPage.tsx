import { useEffect, useState } from "react";

import { api, inProject } from "../../api/client";
import { useProjectAction } from "../../api/models";
import { useProject } from "../../api/projects";
import type { Project, User } from "../../api/types";
import { announce } from "../../components/Announcement";
import { Header } from "../../components/Header";
import { Problem } from "../../components/Problem";
import { Unready } from "../../components/Unready";
import { t } from "../../i18n";
import { asChange, draftOf, SECTIONS, type Draft, type Section } from "./draft";
import { EntryForm } from "./EntryForm";
import { EntryList } from "./EntryList";
import { SchemaFiles } from "./SchemaFiles";

interface Edited {
  draft: Draft;
  basedOn: number;
}

export default function SchemaPage({ user, id }: { user: User; id: number }) {
  const project = useProject(id);
  return (
    <>
      <Header user={user} project={project.data} page={t.schema.title} />
      {project.data ? <SchemaEditor project={project.data} /> : <Unready query={project} />}
    </>
  );
}

/** Unsaved edits outlast a reload or a look at another page, for as long as the tab is open. */
function useEdits(project: number) {
  const key = `eventx:schema:${project}`;
  const [edited, setEdited] = useState(() => JSON.parse(sessionStorage.getItem(key) ?? "null") as Edited | null);
  useEffect(() => {
    sessionStorage.setItem(key, JSON.stringify(edited));
    if (!edited) return;
    const hold = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", hold);
    return () => removeEventListener("beforeunload", hold);
  }, [key, edited]);
  return [edited, setEdited] as const;
}

function SchemaEditor({ project }: { project: Project }) {
  const [edited, setEdited] = useEdits(project.id);
  const saved = draftOf(project.schema);
  const { draft, basedOn } = edited ?? { draft: saved, basedOn: project.schema_version };
  const [section, setSection] = useState<Section>("event");
  const [place, setPlace] = useState(0);
  const entry = draft[section][place] ?? draft[section].at(-1);
  const save = useProjectAction(project.id, () =>
    api.PUT("/api/projects/{project_id}/schema", { ...inProject(project.id), body: asChange(draft, basedOn) }),
  );
  function edit(next: Draft, shown = entry?.handle) {
    setEdited({ draft: next, basedOn });
    const now = next[section].findIndex(({ handle }) => handle === shown);
    if (now >= 0) setPlace(now);
  }
  function done() {
    setEdited(null);
    announce(t.schema.saved, 4);
  }
  const words = t.schema;
  return (
    <main className="page schema">
      <div className="spread">
        <h1>{words.title}</h1>
        {edited ? <span className="caution">{words.unsaved}</span> : <SchemaFiles project={project.id} />}
        {edited && <button onClick={() => (setEdited(null), save.reset())}>{words.discard}</button>}
        <button
          className="primary"
          disabled={!edited || save.isPending}
          onClick={() => save.mutate(undefined, { onSuccess: done })}
        >
          {words.save}
        </button>
      </div>
      <Problem error={save.error} />
      <div className="tabs">
        {SECTIONS.map((own) => (
          <button key={own} aria-pressed={own === section} onClick={() => (setSection(own), setPlace(0))}>
            {words.kinds[own]} <small>{draft[own].length}</small>
          </button>
        ))}
      </div>
      <div className="list-and-form" inert={save.isPending}>
        <EntryList
          key={section}
          saved={saved}
          draft={draft}
          section={section}
          shown={entry}
          show={setPlace}
          edit={edit}
        />
        {entry && <EntryForm key={entry.handle} draft={draft} section={section} entry={entry} edit={edit} />}
      </div>
    </main>
  );
}
