import { useEffect, useMemo, useRef, useState, useSyncExternalStore } from "react";
import { Link } from "wouter";

import type { OpenDocument, Project } from "../api/types";
import { Header } from "../components/Header";
import { t } from "../i18n";
import { EventTable } from "./EventTable";
import { MentionRelations } from "./MentionRelations";
import { Display } from "./model/display";
import { codePoints } from "./model/offsets";
import { spanChoices } from "./model/rules";
import { makeSheet } from "./model/sheet";
import { Palette } from "./Palette";
import type { WorkStore } from "./saving/WorkStore";
import { TextView } from "./TextView";
import { useFinish } from "./useFinish";
import { useKeys } from "./useKeys";
import { useSelection } from "./useSelection";

export function Editor({ project, document, store }: { project: Project; document: OpenDocument; store: WorkStore }) {
  const { annotation, status, canUndo, canRedo } = useSyncExternalStore(store.subscribe, store.getState);
  const sheet = useMemo(
    () => makeSheet(project.schema, annotation, document.suggestions),
    [project.schema, annotation, document],
  );
  const display = useMemo(() => new Display(sheet, codePoints(document.text)), [sheet, document]);
  const selection = useSelection(sheet, store);
  const [pointed, point] = useState<string>();
  const panes = useRef<HTMLElement>(null);
  const isFinished = Boolean(document.work?.finished_at);
  const { isBusy, mayGoOn, goOn } = useFinish({ project: project.id, store, sheet, panes, isFinished });

  useKeys(
    isBusy
      ? {}
      : {
          ...Object.fromEntries(selection.choices.map((choice) => [choice.key, () => selection.choose(choice)])),
          Escape: selection.clear,
          Enter: selection.accept,
          Delete: selection.remove,
          Backspace: selection.remove,
          ArrowLeft: () => selection.step(-1),
          ArrowRight: () => selection.step(1),
          "Ctrl+z": store.undo,
          "Ctrl+Shift+z": store.redo,
          "Ctrl+y": store.redo,
          "Ctrl+Enter": mayGoOn ? goOn : undefined,
        },
  );

  const focusId = selection.focus?.id;
  useEffect(() => {
    for (const element of panes.current?.querySelectorAll("[data-focus]") ?? [])
      element.scrollIntoView({ block: "nearest" });
  }, [focusId]);

  const views = { display, selection, lit: selection.linking ? focusId : (pointed ?? focusId), point };
  const { title, report_time } = document.meta;
  const banner = bannerFor(project, document);
  return (
    <div className="editor">
      <Header project={project} page={document.name}>
        <span className="save-status" role="status" data-status={status}>
          {t.editor.status[status]}
        </span>
        <button disabled={!canUndo || isBusy} onClick={store.undo}>
          {t.editor.undo}
        </button>
        <button disabled={!canRedo || isBusy} onClick={store.redo}>
          {t.editor.redo}
        </button>
        <button
          className="primary"
          disabled={!mayGoOn}
          title={isFinished ? undefined : t.editor.finishHint}
          onClick={goOn}
        >
          {isFinished ? t.editor.next : t.editor.finish}
        </button>
      </Header>
      <Palette display={display} selection={selection} inert={isBusy} />
      {/* A clicked button would keep the focus, and Enter would press it again rather than accept. */}
      <main
        ref={panes}
        inert={isBusy}
        data-linking={selection.linking ? "" : undefined}
        onClick={({ detail, target }) => detail && (target as HTMLElement).closest("button")?.blur()}
      >
        <section className="pane">
          {banner && (
            <p className="banner">
              {banner} {document.has_other_own_work && <Link href="?own">{t.editor.showOwn}</Link>}
            </p>
          )}
          {typeof title === "string" && <h1>{title}</h1>}
          {typeof report_time === "string" && <small>{report_time}</small>}
          <TextView text={document.text} {...views} />
        </section>
        <section className="pane">
          <EventTable {...views} />
          <MentionRelations {...views} />
        </section>
      </main>
      <footer>
        {(["own", "suggested", "unsure"] as const).map((standing) => (
          <span key={standing} className="chip" data-standing={standing}>
            {t.editor.legend[standing]}
          </span>
        ))}
        <small>{t.editor.keys}</small>
      </footer>
    </div>
  );
}

function bannerFor(project: Project, document: OpenDocument): string | false {
  if (!spanChoices(project.schema).length) return t.editor.noSchema;
  if (document.work && document.work.id === document.gold_work) return t.editor.gold;
  if (document.gold_work !== null) return t.editor.outdone;
  if (document.other_claimant) return t.editor.claimed(document.other_claimant);
  return document.split === "evaluation" && t.editor.evaluation;
}
