/** The sheet's rows of tags, and edits to them. */
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";

import { answer, api, inDocument } from "../../api/client";
import type { Tagging, TagView } from "../../api/types";
import { t } from "../../i18n";
import { adopt } from "../model/edits/common";
import { itemsOf, type Sheet } from "../model/sheet";
import type { ViewProps } from "../views";
import type { Row } from "./tagBrushes";

type Rows = TagView["rows"];

const numbers = new WeakMap<Sheet, number>();
let sheetsSeen = 0;

/** A key for a sheet that costs nothing to compare. */
function numberOf(sheet: Sheet): number {
  if (!numbers.has(sheet)) numbers.set(sheet, (sheetsSeen += 1));
  return numbers.get(sheet) ?? 0;
}

export function useTags(project: number, document: number, scheme: Tagging["scheme"], views: ViewProps) {
  const { sheet } = views.display;
  const latest = useRef(views);
  useEffect(() => void (latest.current = views));
  const ask = (more: Partial<Tagging> = {}) =>
    answer(
      api.POST("/api/projects/{project_id}/documents/{document_id}/tags", {
        ...inDocument(project, document),
        body: { scheme, items: itemsOf(sheet), ...more },
      }),
    );
  const query = useQuery({
    queryKey: ["tags", scheme, numberOf(sheet)],
    queryFn: () => ask(),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });

  // A C or an E says nothing until a group covers it, so the rows stay as typed until some other edit is made.
  const [draft, setDraft] = useState<{ rows: Rows; after: Sheet; sheet?: Sheet }>();
  if (draft && !draft.sheet && sheet !== draft.after) setDraft({ ...draft, sheet });
  const isDraftCurrent =
    draft && (draft.sheet ?? draft.after) === sheet && (scheme === "cent" || query.isPlaceholderData);

  const edit = useMutation({
    async mutationFn({ row, rows }: { row: Row; rows: Rows }) {
      const { change } = await ask({ edited_row: row, rows });
      if (latest.current.display.sheet !== sheet) throw new Error(t.tags.tooFast);
      const isChanged = Boolean(change.put?.length || change.remove?.length);
      setDraft({ rows, after: sheet, sheet: isChanged ? undefined : sheet });
      latest.current.commands.commit({ change: adopt(sheet, change), item: change.put?.[0] });
    },
  });
  // Rows of an earlier sheet, sent back, would undo whatever has changed since.
  const isEditable = !edit.isPending && (isDraftCurrent || !query.isPlaceholderData);
  return { query, edit, isEditable, rows: isDraftCurrent ? draft.rows : query.data?.rows };
}
