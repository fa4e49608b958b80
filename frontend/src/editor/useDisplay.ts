/** From an annotation and its document's suggestions to what the views draw. */
import { useMemo } from "react";

import type { Item, OpenDocument, Schema } from "../api/types";
import type { Annotation } from "./model/annotation";
import { Display } from "./model/display";
import { runnersUpToShow } from "./model/guesses";
import { codePoints } from "./model/offsets";
import { makeSheet, type Setting } from "./model/sheet";

export function useDisplay(
  schema: Schema,
  document: OpenDocument,
  annotation: Annotation,
  leastConfidence: number,
  disputed?: Item,
) {
  const setting = useMemo(
    (): Setting => ({
      schema,
      characters: codePoints(document.text),
      suggestions: disputed ? [disputed] : document.suggestions,
      runnersUp: document.runners_up,
      mayGuessLinks: document.split !== "evaluation" && ["open", "returned"].includes(document.standing),
    }),
    [schema, document, disputed],
  );
  const sheet = useMemo(() => makeSheet(setting, annotation), [setting, annotation]);
  return useMemo(() => new Display(sheet, runnersUpToShow(sheet, leastConfidence)), [sheet, leastConfidence]);
}
