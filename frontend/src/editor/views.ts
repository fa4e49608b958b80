/** What the text and the event table share. */
import type { CSSProperties } from "react";

import type { Display } from "./model/display";
import type { Selection } from "./useSelection";

export interface ViewProps {
  display: Display;
  selection: Selection;
  /** The span whose links are lit: the one pointed at, or else the one in focus. */
  lit: string | undefined;
  point: (id: string | undefined) => void;
}

export const coloured = ({ colour }: { colour: string }) => ({ "--colour": colour }) as CSSProperties;

/** For a `data-` attribute that is either there or not. */
export const flag = (isSet: unknown) => (isSet ? "" : undefined);
