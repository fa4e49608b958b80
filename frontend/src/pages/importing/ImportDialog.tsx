import { useQuery } from "@tanstack/react-query";

import { answer, api, inProject } from "../../api/client";
import { useProjectAction } from "../../api/models";
import type { ImportOptions, Job, Preview, Project, Translated } from "../../api/types";
import { Dialog } from "../../components/Dialog";
import { Options } from "../../components/Form";
import { Problem } from "../../components/Problem";
import { ProgressBar } from "../../components/ProgressBar";
import { say, t } from "../../i18n";
import { FirstDocuments } from "./FirstDocuments";
import { LabelMapping } from "./LabelMapping";
import { inUpload, usePreview } from "./usePreview";

export function ImportDialog({ project, from, onClose }: { project: Project; from: Job; onClose: () => void }) {
  const { options, change, preview, job, isBusy, error } = usePreview(project.id, from);
  const where = inUpload(project.id, from);
  // The person has seen the new labels, so they are added, unless some may lie past what the preview read.
  const addsLabels = Boolean(options.add_labels || preview?.is_whole || preview?.labels.some(({ is_new }) => is_new));
  const start = useProjectAction(project.id, () =>
    api.POST("/api/projects/{project_id}/uploads/{upload_id}", {
      ...where,
      body: { options: { ...options, add_labels: addsLabels } },
    }),
  );
  function giveUp() {
    if (from.kind === "preview")
      void api.DELETE("/api/projects/{project_id}/uploads/{upload_id}", where).catch(() => undefined);
    onClose();
  }
  const words = t.import;
  const name = from.subject.length > 1 ? t.jobs.files(from.subject.length) : from.subject[0];
  const isBlocked =
    !preview || (!preview.documents && !preview.has_schema) || (preview.fault_count > 0 && !options.skip_bad);
  return (
    <Dialog title={`${words.title} · ${name}`} className="importing" onClose={giveUp}>
      {preview && (
        <div className="column" aria-busy={isBusy}>
          <p>
            <strong>{preview.formats.map((format) => words.formatNames[format] ?? format).join(", ")}</strong>
            {preview.formats.length > 0 && " · "}
            {words.found(preview)} {preview.has_schema && words.hasSchema}
          </p>
          <Lines title={words.faults(preview.fault_count)} lines={preview.faults} isFault />
          <Choices project={project} preview={preview} options={options} change={change} />
          <FirstDocuments schema={project.schema} documents={preview.first} />
          <LabelMapping
            schema={project.schema}
            found={preview.labels}
            chosen={options.labels ?? {}}
            choose={(labels) => change({ labels })}
          />
          <Lines title={words.notes} lines={preview.notes} />
        </div>
      )}
      <footer>
        <div className="column">
          {isBusy && !error && (
            <ProgressBar label={job?.stage ? say(job.stage) : t.jobs.states[job?.state ?? "queued"]} />
          )}
          {job?.state === "failed" && job.summary && <p className="problem">{say(job.summary)}</p>}
          <Problem error={error ?? start.error} />
          {preview && (preview.fault_count > 0 || !preview.is_whole || from.kind === "import") && (
            <label>
              <input
                type="checkbox"
                checked={Boolean(options.skip_bad)}
                onChange={({ target }) => change({ skip_bad: target.checked })}
              />{" "}
              {words.skipBad}
            </label>
          )}
          {preview && !preview.is_whole && !preview.labels.some(({ is_new }) => is_new) && (
            <label>
              <input
                type="checkbox"
                checked={addsLabels}
                onChange={({ target }) => change({ add_labels: target.checked })}
              />{" "}
              {words.addLabels}
            </label>
          )}
        </div>
        <button
          className="primary large"
          disabled={isBusy || isBlocked || start.isPending}
          onClick={() => start.mutate(undefined, { onSuccess: onClose })}
        >
          {words.start}
        </button>
      </footer>
    </Dialog>
  );
}

function Lines({ title, lines, isFault }: { title: string; lines: Translated[]; isFault?: boolean }) {
  return (
    lines.length > 0 && (
      <details open={isFault || lines.length <= 3}>
        <summary className={isFault ? "problem" : undefined}>{title}</summary>
        <ul className="report" tabIndex={0}>
          {lines.map((line, index) => (
            <li key={index}>{say(line)}</li>
          ))}
        </ul>
      </details>
    )
  );
}

interface ChoicesProps {
  project: Project;
  preview: Preview;
  options: ImportOptions;
  change: (options: ImportOptions) => void;
}

function Choices({ project, preview, options, change }: ChoicesProps) {
  const members = useQuery({
    queryKey: ["members", project.id],
    queryFn: () => answer(api.GET("/api/projects/{project_id}/members", inProject(project.id))),
  });
  const words = t.import;
  const drafts = Object.fromEntries(
    (members.data ?? []).map(({ username }) => [`draft:${username}`, words.draftOf(username)]),
  );
  function chooseStanding(value: string) {
    const [, standing, annotator] = /^(\w+):?(.*)$/.exec(value) ?? [];
    change({ labels_as: standing as ImportOptions["labels_as"], annotator });
  }
  return (
    <div className="form fields">
      {preview.columns.length > 1 && (
        <label>
          {words.textColumn}
          <select
            value={options.text_column || preview.text_column}
            onChange={({ target }) => change({ text_column: target.value })}
          >
            <Options names={Object.fromEntries(preview.columns.map((column) => [column, column]))} />
          </select>
        </label>
      )}
      {(preview.formats.includes("text") || options.by_line || !preview.documents) &&
        !preview.columns.length &&
        !preview.has_schema && (
          <label>
            {words.plainText}
            <select
              value={options.by_line ? "line" : "file"}
              onChange={({ target }) => change({ by_line: target.value === "line" })}
            >
              <Options names={words.documentsPer} />
            </select>
          </label>
        )}
      {preview.labelled > 0 && (
        <label>
          {words.labelsAs}
          <select
            value={options.labels_as === "draft" ? `draft:${options.annotator}` : options.labels_as}
            onChange={({ target }) => chooseStanding(target.value)}
          >
            <Options names={{ ...words.standings, ...drafts }} />
          </select>
          {options.labels_as === "suggestions" && (options.split ?? "evaluation") === "evaluation" && (
            <small>{words.noneForEvaluation}</small>
          )}
        </label>
      )}
      {preview.documents > 0 && (
        <label>
          {words.split}
          <select
            value={options.split ?? ""}
            onChange={({ target }) => change({ split: (target.value || null) as ImportOptions["split"] })}
          >
            <Options names={words.splits} />
          </select>
        </label>
      )}
    </div>
  );
}
