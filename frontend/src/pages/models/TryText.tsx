/** Paste a text, and see what the live model makes of it. */
import { useMutation } from "@tanstack/react-query";

import { answer, api, inProject } from "../../api/client";
import { isActive } from "../../api/jobs";
import { useJob } from "../../api/models";
import type { components } from "../../api/schema";
import type { Kind, Schema } from "../../api/types";
import { Card } from "../../components/Card";
import { Form } from "../../components/Form";
import { Problem } from "../../components/Problem";
import { ProgressBar } from "../../components/ProgressBar";
import { codePoints } from "../../editor/model/offsets";
import { say, t } from "../../i18n";
import { labelName } from "../labels";
import type { ModelsProps } from "./ModelsPage";

type Document = components["schemas"]["Document"];

export function TryText({ project }: ModelsProps) {
  const send = useMutation({
    mutationFn: ({ text }: { text: string }) =>
      answer(api.POST("/api/projects/{project_id}/predictions", { ...inProject(project.id), body: { text, wait: 0 } })),
  });
  const query = useJob(project.id, send.data && Number(send.data.id));
  const job = query.data;
  const isBusy = send.isPending || query.isLoading || Boolean(job && isActive(job));
  const words = t.models.try;
  return (
    <Card title={t.models.tabs.try} className="narrow">
      <Form onSubmit={(fields: { text: string }) => send.mutate(fields)}>
        <textarea name="text" rows={6} required aria-label={words.text} placeholder={words.text} />
        <div className="spread">
          <small>
            {words.api} <code>POST /api/projects/{project.id}/predictions</code>
          </small>
          <button className="primary" disabled={isBusy}>
            {words.start}
          </button>
        </div>
      </Form>
      <Problem error={send.error ?? query.error} />
      {isBusy && <ProgressBar label={job?.stage ? say(job.stage) : t.jobs.states[job?.state ?? "queued"]} />}
      {job?.summary && <p className={job.result ? "muted" : "problem"}>{say(job.summary)}</p>}
      {job?.result && <Found schema={project.schema} document={job.result} />}
    </Card>
  );
}

function Found({ schema, document }: { schema: Schema; document: Document }) {
  const characters = codePoints(document.text);
  const [events, mentions, relations] = [document.events ?? [], document.mentions ?? [], document.relations ?? []];
  const spans = new Map([
    ...mentions.map((own) => [own.id, own] as const),
    ...events.map((own) => [own.id, own.trigger] as const),
  ]);
  function wordsOf(id: string | null | undefined) {
    const span = spans.get(id ?? "");
    return span ? characters.slice(span.start, span.end).join("") : "–";
  }
  const pair = (kind: Kind, label: string, id: string | null | undefined) => (
    <span key={`${label} ${id}`} className="pair">
      <small>{labelName(schema, kind, label)}</small> {wordsOf(id)}
    </span>
  );
  const used = new Set(events.flatMap((event) => event.arguments?.map(({ mention }) => mention)));
  const loose = mentions.filter(({ id }) => !used.has(id));
  return (
    <>
      {events.length ? (
        <table className="quoted found" aria-label={t.models.layers.events}>
          <thead>
            <tr>
              {[
                t.models.layers.events,
                t.models.layers.arguments,
                t.models.layers.relations,
                t.models.try.confidence,
              ].map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {events.map((event) => (
              <tr key={event.id}>
                <th>{pair("event", event.type, event.id)}</th>
                <td>{event.arguments?.map((own) => pair("argument", own.role, own.mention ?? own.event))}</td>
                <td>
                  {relations.flatMap((own) => (own.source === event.id ? pair("relation", own.type, own.target) : []))}
                </td>
                <td>{Math.round((event.confidence ?? 0) * 100)}%</td>
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <p>{t.models.try.noEvents}</p>
      )}
      {loose.length > 0 && (
        <p>
          <span className="muted">{t.models.try.loose}</span> {loose.map((own) => pair("mention", own.type, own.id))}
        </p>
      )}
    </>
  );
}
