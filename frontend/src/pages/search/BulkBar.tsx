import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { answer, api, inJob, inProject } from "../../api/client";
import { useJobs } from "../../api/jobs";
import { useProjectAction } from "../../api/models";
import { useMembers } from "../../api/projects";
import type { BulkAction, Kind, Project, Search } from "../../api/types";
import { Dialog } from "../../components/Dialog";
import { Form, Options } from "../../components/Form";
import { JobRows } from "../../components/JobRows";
import { Problem } from "../../components/Problem";
import { Quotes } from "../../components/Quotes";
import { labelsOf } from "../../editor/model/rules";
import { say, t } from "../../i18n";
import { labelName, nameOfLabel } from "../labels";

type Action = BulkAction["action"];

interface BulkProps {
  project: Project;
  search: Search;
  picked: number[];
  onStart: () => void;
}

const words = t.bulk;

export function BulkBar(props: BulkProps) {
  const { project, search, picked } = props;
  const [action, setAction] = useState<Action>();
  const { jobs } = useJobs(project.id, true);
  const undo = useProjectAction(project.id, (job: number) =>
    api.POST("/api/projects/{project_id}/jobs/{job_id}/undo", inJob(project.id, job)),
  );
  const asked = jobs.filter((job) => job.kind === "bulk" && !job.is_automatic);
  const forTeams: Action[] = project.is_team ? ["assign", "unassign"] : [];
  const actions: Action[] = search.state === "archived" ? ["restore"] : [...forTeams, "relabel", "reopen", "archive"];
  return (
    <>
      <div className="form-row bulk">
        <span className="muted">{picked.length ? words.picked(picked.length) : words.all}</span>
        {actions.map((own) => {
          const lacksLabel = own === "relabel" && !search.label;
          return (
            <button
              key={own}
              disabled={lacksLabel}
              title={lacksLabel ? words.needsLabel : undefined}
              onClick={() => setAction(own)}
            >
              {words.actions[own]}
            </button>
          );
        })}
      </div>
      <JobRows
        project={project.id}
        jobs={asked.filter((job, rank) => !rank || job.can_be_undone)}
        kinds={["bulk"]}
        newest={3}
      >
        {(job) =>
          job.can_be_undone && (
            <button className="button" disabled={undo.isPending} onClick={() => undo.mutate(job.id)}>
              {words.undo}
            </button>
          )
        }
      </JobRows>
      <Problem error={undo.error} />
      {action && <BulkDialog action={action} onClose={() => setAction(undefined)} {...props} />}
    </>
  );
}

function BulkDialog({
  project,
  search,
  picked,
  action,
  onStart,
  onClose,
}: BulkProps & { action: Action; onClose: () => void }) {
  const kind = search.label?.split(":")[0] as Kind;
  const others =
    action === "relabel" ? labelsOf(project.schema, kind).filter(({ id }) => `${kind}:${id}` !== search.label) : [];
  const [options, setOptions] = useState<Partial<BulkAction>>({ people: [], new_label: others[0]?.id });
  const set = (more: Partial<BulkAction>) => setOptions({ ...options, ...more });
  const people = options.people ?? [];
  const members = useMembers(project.id, ["assign", "unassign", "reopen"].includes(action));
  const request = {
    ...inProject(project.id),
    body: { wanted: { ...options, action, search, ids: picked } as BulkAction },
  };
  const isComplete = action !== "assign" || people.length > 0;
  const preview = useQuery({
    queryKey: ["bulk", project.id, request.body],
    queryFn: () => answer(api.POST("/api/projects/{project_id}/bulk/preview", request)),
    enabled: isComplete,
    gcTime: 0,
  });
  const start = useProjectAction(project.id, () => api.POST("/api/projects/{project_id}/bulk", request));
  function submit() {
    start.mutate(undefined, {
      onSuccess() {
        onStart();
        onClose();
      },
    });
  }
  const number = (name: "most" | "days") => (
    <label className="tick">
      <input type="number" min={1} onChange={({ target }) => set({ [name]: Number(target.value) || null })} />{" "}
      {words[name]}
    </label>
  );
  const { data } = preview;
  return (
    <Dialog title={words.actions[action]} className="form-dialog" onClose={onClose}>
      <Form onSubmit={submit}>
        <p className="muted">{words.hints[action]}</p>
        {members.isEnabled && (
          <div className="people">
            {members.data?.map(({ username }) => (
              <label key={username} className="tick">
                <input
                  type="checkbox"
                  onChange={({ target }) =>
                    set({ people: target.checked ? [...people, username] : people.filter((own) => own !== username) })
                  }
                />{" "}
                {username}
              </label>
            ))}
          </div>
        )}
        {action === "assign" && (
          <>
            <label className="tick">
              <input type="checkbox" onChange={({ target }) => set({ to_each: target.checked })} /> {words.toEach}
            </label>
            {number("most")}
            {number("days")}
          </>
        )}
        {action === "relabel" && (
          <label>
            {words.newLabel}
            <select onChange={({ target }) => set({ new_label: target.value })}>
              <Options names={Object.fromEntries(others.map(({ id, name }) => [id, say(name)]))} />
            </select>
          </label>
        )}
        {!!data?.examples.length && (
          <ul className="report" tabIndex={0}>
            {data.examples.map(({ item_label, quotes, is_left }, index) => (
              <li key={index}>
                <Quotes quotes={quotes} />{" "}
                <span className={is_left ? "caution" : "muted"}>
                  {nameOfLabel(project.schema, item_label)}{" "}
                  {is_left ? words.left : `→ ${labelName(project.schema, kind, options.new_label ?? null)}`}
                </span>
              </li>
            ))}
          </ul>
        )}
        <Problem error={preview.error ?? start.error} />
        <button className="primary" disabled={!data?.documents || start.isPending}>
          {words.actions[action]}
          {data &&
            ` · ${action === "relabel" ? words.items(data.items, data.documents) : words.documents(data.documents)}`}
        </button>
      </Form>
    </Dialog>
  );
}
