import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { answer, api } from "../../api/client";
import type { Change, OpenDocument, Revision } from "../../api/types";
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
  const own = !document.work || document.work.id !== document.gold_work;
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
        {by && <small>{`${by.author ?? t.documents.imported} · ${formatTime(by.created_at)}`}</small>}
      </button>
    </li>
  );
  return (
    <ol className="history" aria-label={t.editor.views.history}>
      {revisions.toReversed().map((own) => entry(own.number, summarise(own.change, display), own))}
      {entry(0, t.history.start)}
    </ol>
  );
}

function summarise({ put = [], remove = [], reject = [] }: Change, display: Display): string {
  const item = put.findLast(({ origin }) => origin !== "accepted") ?? put.at(-1);
  const deleted = new Set([...remove, ...reject]).size;
  const words = !item
    ? ""
    : isSpan(item)
      ? wordsOf(display.sheet, item)
      : isLink(item)
        ? `${display.words(display.item(item.source))} → ${display.words(item)}`
        : "";
  const others = put.length > 1 ? ` ${t.history.andOthers(put.length - 1)}` : "";
  const parts = [
    item && `${say(display.label(item).name)} ${words}${others}`,
    deleted > 0 && t.history.deleted(deleted),
  ];
  return parts.filter(Boolean).join(" · ") || t.history.restored;
}
