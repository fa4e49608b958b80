/** What the text and the views beside it share. */
import type { CSSProperties } from "react";

import type { Commands } from "./input/commands";
import type { Hand } from "./input/useHand";
import type { Display } from "./model/display";

export interface ViewProps {
  display: Display;
  hand: Hand;
  commands: Commands;
}

export const coloured = ({ colour }: { colour: string }) => ({ "--colour": colour }) as CSSProperties;

/** For a `data-` attribute that is either there or not. */
export const flag = (isSet: unknown) => (isSet ? "" : undefined);
