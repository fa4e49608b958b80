import type { ReactNode } from "react";

import type { Item } from "../api/types";
import { say } from "../i18n";
import { standingOf } from "./model/sheet";
import { coloured, flag, type ViewProps } from "./views";

/** An item as a button in a table. */
export function Chip({ item, display, selection, lit, children }: ViewProps & { item: Item; children: ReactNode }) {
  const isLit = selection.linking
    ? item.kind === "event" && selection.canLinkTo(item)
    : lit !== undefined && item.target === lit;
  return (
    <button
      className="chip"
      style={coloured(display.label(item))}
      title={`${say(display.label(item).name)} ${display.words(item)}`}
      data-id={item.id}
      data-kind={item.kind}
      data-standing={standingOf(display.sheet, item)}
      data-lit={flag(isLit)}
      aria-pressed={selection.item?.id === item.id}
      onClick={(click) => selection.pick(item, click.shiftKey)}
    >
      {children}
    </button>
  );
}
