import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { answer, api } from "../../api/client";
import type { Item, OpenDocument, Revision } from "../../api/types";
import { Unready } from "../../components/Unready";
import { formatTime, say, t } from "../../i18n";
import { annotationOf, applyChange, isLink, isSpan, type Annotation } from "../model/annotation";
import type { Display } from "../model/display";
import { wordsOf } from "../model/sheet";

export interface Preview {
  number: number;
  annotation: Annotation;
}

interface HistoryProps {
  project: number;
  document: OpenDocument;
  /** The newest that the server has acknowledged. */
  revision: number;
  display: Display;
  preview: Preview | undefined;
  show: (preview: Preview | undefined) => void;
}

const replay = (revisions: Revision[]) =>
  revisions.reduce((soFar, { change }) => applyChange(soFar, change), annotationOf());

export function History({ project, document, revision, display, preview, show }: HistoryProps) {
  const own = !["gold", "review", "archived"].includes(document.standing);
  const history = useQuery({
    queryKey: ["history", document.id, own, revision],
    queryFn: () =>
      answer(
        api.GET("/api/projects/{project_id}/documents/{document_id}/revisions", {
          params: { path: { project_id: project, document_id: document.id }, query: { own } },
        }),
      ),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const revisions = history.data;
  if (!revisions) return <Unready query={history} />;
  if (!revisions.length) return <p className="unready">{t.history.none}</p>;
  const summaries = summarise(revisions, display);
  const entry = (number: number, what: string, by?: Revision) => (
    <li key={number}>
      <button
        aria-pressed={(preview?.number ?? revisions.length) === number}
        onClick={() =>
          show(number === revisions.length ? undefined : { number, annotation: replay(revisions.slice(0, number)) })
        }
      >
        <b>{number}</b>
        <span>{what}</span>
        {by && (
          <small>{`${by.author ?? (document.review ? t.history.merged : t.documents.imported)} · ${formatTime(by.created_at)}`}</small>
        )}
      </button>
    </li>
  );
  return (
    <ol className="history" aria-label={t.editor.views.history}>
      {revisions.toReversed().map((own) => entry(own.number, summaries[own.number - 1] ?? "", own))}
      {entry(0, t.history.start)}
    </ol>
  );
}

/** Each revision in the words that its items had then. */
function summarise(revisions: Revision[], display: Display): string[] {
  const { suggestions, runnersUp } = display.sheet;
  const known = new Map(
    [...runnersUp.spans, ...runnersUp.pending_links, ...suggestions].map((item) => [item.id, item]),
  );
  function wordsAt(id: Item["source"]): string {
    const item = known.get(id ?? "");
    if (item && isLink(item)) return `${wordsAt(item.source)} → ${wordsAt(item.target)}`;
    return item && isSpan(item) ? wordsOf(display.sheet, item) : "";
  }
  function name([first, ...others]: string[]): string {
    const item = known.get(first ?? "");
    const own = item ? `${say(display.label(item).name)} ${wordsAt(first)}` : t.history.aLink;
    return others.length ? `${own} ${t.history.andOthers(others.length)}` : own;
  }
  return revisions.map(({ change: { put = [], remove = [], reject = [] } }) => {
    for (const item of put) known.set(item.id, item);
    const made = put.filter(({ origin }) => origin !== "accepted").map(({ id }) => id);
    const deleted = [...new Set([...remove, ...reject])];
    const kept = put.length > 0 && (made.length ? name(made) : t.history.accepted(name(put.map(({ id }) => id))));
    return (
      [kept, deleted.length > 0 && t.history.deleted(name(deleted))].filter(Boolean).join(" · ") || t.history.restored
    );
  });
}
