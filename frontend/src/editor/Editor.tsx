import { useMutation } from "@tanstack/react-query";
import { useEffect, useMemo, useRef, useState, useSyncExternalStore } from "react";

import { useOpenNext } from "../api/projects";
import type { OpenDocument, Project } from "../api/types";
import { announce } from "../components/Announcement";
import { Header } from "../components/Header";
import { t } from "../i18n";
import { EventTable } from "./EventTable";
import { MentionRelations } from "./MentionRelations";
import { Display } from "./model/display";
import { acceptAll } from "./model/edits";
import { codePoints } from "./model/offsets";
import { spanChoices } from "./model/rules";
import { makeSheet } from "./model/sheet";
import { Palette } from "./Palette";
import type { WorkStore } from "./saving/WorkStore";
import { TextView } from "./TextView";
import { useKeys } from "./useKeys";
import { useSelection } from "./useSelection";
import { useUnseen } from "./useUnseen";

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
  const showUnseen = useUnseen(panes, sheet);
  const openNext = useOpenNext(project.id);
  const isFinished = Boolean(document.work?.finished_at);

  const finish = useMutation({
    onError: (error) => announce(error.message),
    async mutationFn() {
      announce("");
      if (showUnseen()) return announce(t.editor.unseen);
      const merges = store.merges;
      if (sheet.suggested.size) store.edit(acceptAll(sheet));
      const isGold = await store.finish(merges);
      if (isGold === undefined) return announce(t.editor.merged);
      await openNext.mutateAsync();
      if (!isGold) announce(t.editor.notGold);
    },
  });
  const isBusy = finish.isPending || openNext.isPending;
  const goOn = () => (isFinished ? openNext.mutate() : finish.mutate());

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
          "Ctrl+Enter": goOn,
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
          disabled={isBusy}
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
          {banner && <p className="banner">{banner}</p>}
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
