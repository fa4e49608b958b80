import { useState } from "react";

import { api, inProject } from "../../api/client";
import { useProjectAction } from "../../api/models";
import type { components } from "../../api/schema";
import type { Job, Project } from "../../api/types";
import { Card } from "../../components/Card";
import { Form, Options } from "../../components/Form";
import { JobRows } from "../../components/JobRows";
import { Problem } from "../../components/Problem";
import { t } from "../../i18n";
import { labelOptions } from "../labels";

type NewExport = components["schemas"]["NewExportRequest"];
type Fields = Partial<Record<string, string>>;

const PARTS = { train: 80, dev: 10, test: 10 };

function asRequest({ format, search, label, annotator, since, split, with_unlabelled, ...fields }: Fields) {
  const { is_split, seed, scheme, separator, by_token, several_columns } = fields;
  const shares = is_split && Object.keys(PARTS).map((part) => Number(fields[part]));
  return {
    format,
    filter: {
      search,
      label,
      annotator,
      since: since || null,
      split: split || null,
      with_unlabelled: Boolean(with_unlabelled),
    },
    options: {
      shares,
      seed: Number(seed ?? 0),
      scheme,
      separator,
      by_token: Boolean(by_token),
      several_columns: Boolean(several_columns),
    },
  } as NewExport;
}

function Tick({ name, label, onChange }: { name: string; label: string; onChange?: (isOn: boolean) => void }) {
  return (
    <label className="tick">
      <input type="checkbox" name={name} onChange={({ target }) => onChange?.(target.checked)} /> {label}
    </label>
  );
}

function Choice({ name, label, names }: { name: string; label: string; names: Record<string, string> }) {
  return (
    <label>
      {label}
      <select name={name}>
        <Options names={names} />
      </select>
    </label>
  );
}

export function ExportCard({ project, jobs }: { project: Project; jobs: Job[] }) {
  const start = useProjectAction(project.id, (fields: Fields) =>
    api.POST("/api/projects/{project_id}/exports", { ...inProject(project.id), body: asRequest(fields) }),
  );
  const [format, setFormat] = useState("jsonl");
  const [isSplit, setSplit] = useState(false);
  const words = t.export;
  return (
    <Card title={words.title}>
      <Form onSubmit={(fields: Fields) => start.mutate(fields)}>
        <div className="form-row">
          <select name="format" aria-label={words.format} onChange={({ target }) => setFormat(target.value)}>
            <Options names={words.formats} />
          </select>
          <button disabled={start.isPending}>{words.start}</button>
        </div>
        <details>
          <summary>{words.options}</summary>
          <div className="form">
            {format === "bio" && (
              <>
                <Choice name="scheme" label={words.scheme} names={{ bio: "BIO", bmes: "BMES", bioes: "BIOES" }} />
                <Tick name="by_token" label={words.byToken} />
                <Tick name="several_columns" label={words.severalColumns} />
              </>
            )}
            {(format === "bio" || format === "cent") && (
              <Choice name="separator" label={words.separator} names={words.separators} />
            )}
            <Tick name="is_split" label={words.split} onChange={setSplit} />
            {isSplit && (
              <div className="form shares">
                {Object.entries({ ...PARTS, seed: 0 }).map(([name, usual]) => (
                  <label key={name}>
                    {name === "seed" ? words.seed : `${name} %`}
                    <input name={name} type="number" min={0} required defaultValue={usual} />
                  </label>
                ))}
              </div>
            )}
            <Choice name="split" label={words.only} names={words.splits} />
            <Choice name="label" label={words.label} names={{ "": words.any, ...labelOptions(project.schema) }} />
            <label>
              {words.search}
              <input name="search" maxLength={200} />
            </label>
            <label>
              {words.annotator}
              <input name="annotator" />
            </label>
            <label>
              {words.since}
              <input name="since" type="date" />
            </label>
            <Tick name="with_unlabelled" label={words.withUnlabelled} />
          </div>
        </details>
      </Form>
      <Problem error={start.error} />
      <JobRows project={project.id} jobs={jobs} kinds={["export"]} newest={3} />
    </Card>
  );
}
