/** Finishing makes gold, so it must be meant: not a double click's second half, and not for what nobody saw. */
import { useMutation } from "@tanstack/react-query";
import { useEffect, useState, type RefObject } from "react";
import { useLocation } from "wouter";

import { useOpenNext } from "../api/projects";
import type { Item, User } from "../api/types";
import { announce } from "../components/Announcement";
import { t } from "../i18n";
import { acceptAll } from "./model/edits/common";
import { itemsOf, type Sheet } from "./model/sheet";
import { documentAfter, finishBehind, loadAhead } from "./saving/ahead";
import type { Opened } from "./saving/open";
import { useUnseen } from "./useUnseen";

const PAUSE_MS = 600;
const LOAD_AHEAD_AFTER_MS = 200;
// Often enough for the next document to have the suggestions of the model that learned from the last.
const LOAD_AGAIN_EVERY_MS = 20_000;

interface Finishing extends Opened {
  user: User;
  project: number;
  sheet: Sheet;
  panes: RefObject<HTMLElement | null>;
  reveal: (item: Item) => void;
}

export function useFinish({ user, project, document, store, sheet, panes, reveal }: Finishing) {
  const isFinished = Boolean(document.work?.finished_at);
  const isReview = Boolean(document.review);
  const findUnseen = useUnseen(panes);
  const openNext = useOpenNext(project, isReview);
  const [, navigate] = useLocation();
  const [hasAskedIfEmpty, setAskedIfEmpty] = useState(false);
  // A pause follows the opening of a document, late suggestions and each question. An edit ends it.
  const [pausedOn, pauseOn] = useState<Sheet | undefined>(sheet);
  const [known, setKnown] = useState(document);
  if (known !== document) {
    setKnown(document);
    pauseOn(sheet);
  }
  useEffect(() => {
    const timer = setTimeout(() => pauseOn(undefined), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [pausedOn]);

  useEffect(() => {
    if (isFinished || isReview) return;
    // Without it, finishing only takes longer.
    const load = () => void (window.document.hidden || loadAhead(user, project, document.id).catch(() => undefined));
    const [first, again] = [setTimeout(load, LOAD_AHEAD_AFTER_MS), setInterval(load, LOAD_AGAIN_EVERY_MS)];
    return () => {
      clearTimeout(first);
      clearInterval(again);
    };
  }, [user, project, document.id, isFinished, isReview]);

  function ask(question: string) {
    announce(question);
    pauseOn(sheet);
  }

  const finishFirst = useMutation({
    onError: (error) => announce(error.message),
    async mutationFn(merges: number) {
      const isOutdone = await store.finish(merges);
      if (isOutdone === undefined) return announce(t.editor.merged);
      await openNext.mutateAsync();
      if (isOutdone) announce(t.editor.notGold);
    },
  });

  function finish() {
    const { merges } = store;
    const next = isReview || store.getState().status === "failing" ? undefined : documentAfter(user, document.id);
    if (sheet.suggested.size) store.edit(acceptAll(sheet));
    if (next === undefined) return finishFirst.mutate(merges);
    finishBehind({ document, store }, merges);
    announce(t.editor.finished(document.name), 3);
    navigate(`/projects/${project}/documents/${next}`);
  }

  function goOn() {
    announce("");
    if (isFinished) return openNext.mutate();
    const unseen = findUnseen(sheet);
    if (unseen[0]) {
      reveal(unseen[0]);
      return ask(t.editor.unseen(unseen.length));
    }
    const sources = new Set(itemsOf(sheet).map(({ source }) => source));
    const blank = itemsOf(sheet).find(({ id, kind, start }) => kind === "event" && start == null && !sources.has(id));
    if ((sheet.items.size && !blank) || hasAskedIfEmpty) return finish();
    setAskedIfEmpty(true);
    if (blank) reveal(blank);
    ask(blank ? t.editor.blankEvent : t.editor.empty);
  }

  const isBusy = finishFirst.isPending || openNext.isPending;
  return { isFinished, isBusy, mayGoOn: !isBusy && pausedOn !== sheet, goOn };
}
