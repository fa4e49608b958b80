/** For a document that opened before any model had read it. Nothing moves under a person who has begun. */
import { useEffect, useState } from "react";

import { answer, api, inDocument } from "../api/client";
import type { OpenDocument } from "../api/types";
import { allFinished } from "./saving/ahead";
import type { WorkStore } from "./saving/WorkStore";

const ASK_EVERY_MS = 1000;

export interface Late {
  isComing: boolean;
  foundNothing?: boolean;
  /** There once they have come, if they are not shown yet. */
  show?: () => void;
}

export function useLateSuggestions(project: number, opened: OpenDocument, store: WorkStore): [OpenDocument, Late] {
  const [document, setDocument] = useState(opened);
  const [late, setLate] = useState<Late>({ isComing: false });
  useEffect(() => {
    let isWanted = opened.is_unread;
    async function ask() {
      await allFinished(); // the document before may be what the first model learns from
      while (isWanted) {
        const path = "/api/projects/{project_id}/documents/{document_id}/suggestions";
        const { is_coming, ...suggested } = await answer(api.POST(path, inDocument(project, opened.id)));
        if (!isWanted) return;
        if (!is_coming) return arrive({ ...opened, ...suggested });
        setLate((now) => (now.isComing ? now : { isComing: true }));
        await new Promise((resolve) => setTimeout(resolve, ASK_EVERY_MS));
      }
    }
    function arrive(read: OpenDocument) {
      function show() {
        if (!read.is_unread) setDocument(read);
        setLate({ isComing: false, foundNothing: !read.is_unread && !read.suggestions.length });
      }
      const { annotation, canUndo } = store.getState();
      if (read.suggestions.length && (annotation.items.size || canUndo)) setLate({ isComing: false, show });
      else show();
    }
    ask().catch(() => setLate({ isComing: false }));
    return () => void (isWanted = false);
  }, [project, opened, store]);
  return [document, late];
}
