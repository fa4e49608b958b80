/** Finishing makes gold, so it must be meant: not a double click's second half, and not for what nobody saw. */
import { useMutation } from "@tanstack/react-query";
import { useEffect, useState, type RefObject } from "react";

import { useOpenNext } from "../api/projects";
import { announce } from "../components/Announcement";
import { t } from "../i18n";
import { acceptAll } from "./model/edits";
import type { Sheet } from "./model/sheet";
import type { WorkStore } from "./saving/WorkStore";
import { useUnseen } from "./useUnseen";

const PAUSE_MS = 900;

interface Finishing {
  project: number;
  store: WorkStore;
  sheet: Sheet;
  panes: RefObject<HTMLElement | null>;
  isFinished: boolean;
}

export function useFinish({ project, store, sheet, panes, isFinished }: Finishing) {
  const showUnseen = useUnseen(panes, sheet);
  const openNext = useOpenNext(project);
  const [hasAskedIfEmpty, setAskedIfEmpty] = useState(false);
  // A pause follows the opening of a document and each question. An edit ends it.
  const [pausedOn, pauseOn] = useState<Sheet | undefined>(sheet);
  useEffect(() => {
    const timer = setTimeout(() => pauseOn(undefined), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [pausedOn]);

  function ask(question: string) {
    announce(question);
    pauseOn(sheet);
  }

  const finish = useMutation({
    onError: (error) => announce(error.message),
    async mutationFn() {
      const merges = store.merges;
      if (sheet.suggested.size) store.edit(acceptAll(sheet));
      const isGold = await store.finish(merges);
      if (isGold === undefined) return announce(t.editor.merged);
      await openNext.mutateAsync();
      if (!isGold) announce(t.editor.notGold);
    },
  });

  function goOn() {
    announce("");
    if (isFinished) return openNext.mutate();
    const unseen = showUnseen();
    if (unseen) return ask(t.editor.unseen(unseen));
    if (sheet.items.size || hasAskedIfEmpty) return finish.mutate();
    setAskedIfEmpty(true);
    ask(t.editor.empty);
  }

  const isBusy = finish.isPending || openNext.isPending;
  return { isBusy, mayGoOn: !isBusy && pausedOn !== sheet, goOn };
}
