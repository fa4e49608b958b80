/** Taking a schema out, and adding a file's or a preset's to it. */
import { useState } from "react";

import { api, inProject } from "../../api/client";
import { useProjectAction } from "../../api/models";
import { announce } from "../../components/Announcement";
import { Dialog } from "../../components/Dialog";
import { Form, Options } from "../../components/Form";
import { Problem } from "../../components/Problem";
import { t } from "../../i18n";

export function SchemaFiles({ project }: { project: number }) {
  const [isAdding, setAdding] = useState(false);
  const add = useProjectAction(project, (form: HTMLFormElement) =>
    api.POST("/api/projects/{project_id}/schema", {
      ...inProject(project),
      bodySerializer: () => new FormData(form),
      body: {},
    }),
  );
  function submit(_: unknown, form: HTMLFormElement) {
    add.mutate(form, {
      onSuccess() {
        setAdding(false);
        announce(t.schema.saved, 4);
      },
    });
  }
  const words = t.schema;
  const presets = Object.fromEntries(Object.entries(t.projects.presets).filter(([name]) => name !== "blank"));
  return (
    <>
      <button onClick={() => setAdding(true)}>{words.import}</button>
      <a className="button" href={`/api/projects/${project}/schema`} download>
        {words.export}
      </a>
      {isAdding && (
        <Dialog title={words.importTitle} onClose={() => setAdding(false)}>
          <div className="form">
            <p className="muted">{words.importHint}</p>
            <Form className="form-row" onSubmit={submit}>
              <select name="preset" aria-label={words.preset}>
                <Options names={presets} />
              </select>
              <button>{words.addPreset}</button>
            </Form>
            <Form className="form-row" onSubmit={submit}>
              <input type="file" name="file" required aria-label={words.file} />
              <button>{words.addFile}</button>
            </Form>
            <Problem error={add.error} />
          </div>
        </Dialog>
      )}
    </>
  );
}
