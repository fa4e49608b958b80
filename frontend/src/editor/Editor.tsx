import { useEffect, useRef, useState, useSyncExternalStore } from "react";
import { flushSync } from "react-dom";

import type { Change, Item, Project, User } from "../api/types";
import { announce } from "../components/Announcement";
import { Header } from "../components/Header";
import { onDemand } from "../components/onDemand";
import { t } from "../i18n";
import { Footer } from "./Footer";
import { Heading } from "./Heading";
import { Commands } from "./input/commands";
import { DragOverlay } from "./input/DragOverlay";
import { editingKeys } from "./input/editingKeys";
import { useHand } from "./input/useHand";
import { useKeys } from "./input/useKeys";
import { useMouse } from "./input/useMouse";
import { KeySheet } from "./KeySheet";
import { difference } from "./model/annotation";
import { Palette } from "./Palette";
import { CommentList } from "./panels/CommentList";
import { History, type Preview } from "./panels/History";
import { RelationTable } from "./panels/RelationTable";
import { Tabs, tabsFor, type Tab } from "./panels/Tabs";
import { TagGrid } from "./panels/TagGrid";
import { useComments } from "./panels/useComments";
import { placeInAddress } from "./placeInAddress";
import { FixTextDialog } from "./FixTextDialog";
import { nextDisagreement } from "./review/adjudication";
import { DisagreementBar } from "./review/DisagreementBar";
import { ReturnDialog } from "./review/ReturnDialog";
import type { Opened } from "./saving/open";
import { SkipDialog } from "./SkipDialog";
import { EventTable } from "./table/EventTable";
import { TextView } from "./text/TextView";
import { useDisplay } from "./useDisplay";
import { useFinish } from "./useFinish";
import { useLateSuggestions } from "./useLateSuggestions";
import { useRunnerUpLevel } from "./useRunnerUpLevel";
import { flag } from "./views";

const Graph = onDemand(() => import("./panels/Graph"));

export function Editor({ user, project, document: opened, store }: Opened & { user: User; project: Project }) {
  const [document, late] = useLateSuggestions(project.id, opened, store);
  const { annotation, status, revision, canUndo, canRedo } = useSyncExternalStore(store.subscribe, store.getState);
  const [tab, setTab] = useState<Tab>("events");
  const tabs = tabsFor(project.schema);
  const [preview, setPreview] = useState<Preview>();
  const [dialog, setDialog] = useState<"keys" | "skip" | "return" | "fix">();
  const runnersUp = useRunnerUpLevel();
  const { review } = document;
  const dispute = preview ? undefined : nextDisagreement(project.schema, document, annotation, store);
  const disputed = dispute?.item;
  const display = useDisplay(
    project.schema,
    document,
    preview?.annotation ?? annotation,
    runnersUp.leastConfidence,
    disputed,
  );
  const hand = useHand(display, placeInAddress);
  const refusal = preview ? t.history.readOnly : document.standing === "locked" && t.review.standings.locked;
  const save = (change: Change) => (refusal ? announce(refusal, 6) : store.edit(change));
  const [shown, setShown] = useState<Item>();
  if (disputed !== shown) {
    setShown(disputed);
    hand.hold({ id: disputed?.id });
  }
  const views = { display, hand, commands: new Commands(display, hand, save) };
  const comments = useComments(project.id, document);
  const { drag, handlers } = useMouse(views);
  const panes = useRef<HTMLElement>(null);

  function scrollToFocus(block: ScrollLogicalPosition) {
    for (const element of panes.current?.querySelectorAll("[data-focus]") ?? []) element.scrollIntoView({ block });
  }
  const focused = `${hand.focus?.id} ${hand.linking?.candidate} ${hand.cursor?.head} ${disputed?.id}`;
  useEffect(() => scrollToFocus("center"), []);
  useEffect(() => scrollToFocus("nearest"), [focused]);

  function reveal({ id }: Item) {
    flushSync(() => {
      setTab("events");
      hand.hold({ id });
    });
    scrollToFocus("start");
    panes.current?.querySelector('.chip[aria-pressed="true"]')?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  const finishing = useFinish({ user, project: project.id, document, store, sheet: display.sheet, panes, reveal });
  const isBusy = finishing.isBusy;
  const mayGoOn = finishing.mayGoOn && !preview && !dispute;

  function openToType(wanted: Tab) {
    flushSync(() => setTab(wanted));
    panes.current?.querySelector<HTMLElement>("textarea")?.focus();
  }

  useKeys(
    isBusy
      ? {}
      : {
          "?": () => setDialog("keys"),
          ";": () => openToType("comments"),
          "`": () => setTab(tabs[(tabs.indexOf(tab) + 1) % tabs.length] ?? tab),
          "[": () => runnersUp.choose(runnersUp.level - 1),
          "]": () => runnersUp.choose(runnersUp.level + 1),
          ...editingKeys(views),
          ...dispute?.keys,
          ...(!preview && { "Ctrl+z": store.undo, "Ctrl+Shift+z": store.redo, "Ctrl+y": store.redo }),
          "Ctrl+Enter": mayGoOn ? finishing.goOn : undefined,
        },
  );

  const where = { project: project.id, document: document.id };
  return (
    <div className="editor">
      <Header project={project} page={document.name}>
        <span className="save-status" role="status" data-status={status}>
          {t.editor.status[status]}
        </span>
        <button disabled={!canUndo || isBusy || Boolean(preview)} onClick={store.undo}>
          {t.editor.undo}
        </button>
        <button disabled={!canRedo || isBusy || Boolean(preview)} onClick={store.redo}>
          {t.editor.redo}
        </button>
        {project.role === "manager" && (
          <button className="quiet" onClick={() => setDialog("fix")}>
            {t.fixing.start}
          </button>
        )}
        {!!review?.people.length && (
          <button disabled={isBusy} onClick={() => setDialog("return")}>
            {t.review.giveBack}
          </button>
        )}
        {["open", "returned", "review"].includes(document.standing) && (
          <button disabled={isBusy} onClick={() => setDialog("skip")}>
            {t.skip.start}
          </button>
        )}
        <button
          className="primary"
          disabled={!mayGoOn}
          title={finishing.isFinished ? undefined : review ? t.review.approveHint : t.editor.finishHint}
          onClick={finishing.goOn}
        >
          {finishing.isFinished ? t.editor.next : review ? t.review.approve : t.editor.finish}
        </button>
      </Header>
      {preview ? (
        <section className="palette previewing" aria-label={t.editor.views.history}>
          <strong>{t.history.showing(preview.number)}</strong>
          <button
            className="primary"
            onClick={() => {
              if (document.standing !== "locked") store.edit(difference(annotation, preview.annotation));
              setPreview(undefined);
            }}
          >
            {t.history.restore}
          </button>
          <button onClick={() => setPreview(undefined)}>{t.history.back}</button>
        </section>
      ) : dispute ? (
        <DisagreementBar display={display} {...dispute} />
      ) : (
        <Palette inert={isBusy} {...views} />
      )}
      <main ref={panes} inert={isBusy} data-linking={flag(hand.linking || drag)} {...handlers}>
        <section className="pane" tabIndex={0} aria-label={t.editor.text}>
          <Heading project={project} document={document} />
          <TextView comments={comments.list} {...views} />
        </section>
        <div className="beside">
          <Tabs tabs={tabs} tab={tab} open={setTab} comments={comments.list.length} />
          <section key={tab} className="pane" tabIndex={0} aria-label={t.editor.views[tab]}>
            {tab === "events" && <EventTable {...views} />}
            {(tab === "bio" || tab === "cent") && <TagGrid scheme={tab} {...where} {...views} />}
            {tab === "relations" && <RelationTable project={project.id} {...views} />}
            {tab === "graph" && <Graph {...views} />}
            {tab === "comments" && (
              <CommentList user={user} project={project} document={document.id} comments={comments} {...views} />
            )}
            {tab === "history" && (
              <History
                project={project.id}
                document={document}
                revision={revision}
                display={display}
                preview={preview}
                show={setPreview}
              />
            )}
          </section>
        </div>
      </main>
      <Footer
        late={late}
        runnersUp={document.runners_up.spans.length ? runnersUp : undefined}
        showKeys={() => setDialog("keys")}
      />
      {drag && <DragOverlay drag={drag} />}
      {dialog === "keys" && <KeySheet onClose={() => setDialog(undefined)} />}
      {dialog === "return" && (
        <ReturnDialog project={project.id} document={document} store={store} onClose={() => setDialog(undefined)} />
      )}
      {dialog === "fix" && (
        <FixTextDialog project={project.id} document={document} store={store} onClose={() => setDialog(undefined)} />
      )}
      {dialog === "skip" && (
        <SkipDialog
          project={project.id}
          isReview={Boolean(review)}
          comments={comments}
          onClose={() => setDialog(undefined)}
        />
      )}
    </div>
  );
}
