import type { ReactNode } from "react";

import type { Item } from "../../api/types";
import { say, t } from "../../i18n";
import { standingOf } from "../model/sheet";
import { coloured, flag, type ViewProps } from "../views";

interface ChipProps extends ViewProps {
  item: Item;
  /** It stands for all the relations of its type from its source. */
  isRun?: boolean;
  children: ReactNode;
}

/** An item in a table. The arrow keys reach it, so it is no tab stop. */
export function Chip({ item, isRun, display, hand, commands, children }: ChipProps) {
  const isLit = hand.linking
    ? item.kind === "event" && commands.connectionTo(item)
    : hand.lit !== undefined && item.target === hand.lit;
  const isInHand = hand.items.includes(item) && !hand.linking;
  return (
    <button
      className="chip"
      tabIndex={-1}
      style={coloured(display.label(item))}
      title={`${say(display.label(item).name)} ${isRun ? "" : display.words(item)}`}
      data-id={item.id}
      data-kind={item.kind}
      data-type={item.type}
      data-target={item.target ?? undefined}
      data-run={flag(isRun)}
      data-handle={flag(!isRun)}
      data-standing={standingOf(display.sheet, item)}
      data-lit={flag(isLit)}
      data-in-hand={flag(isInHand)}
      aria-pressed={(hand.linking?.candidate ?? hand.selected?.id) === item.id}
    >
      <span className="words">{children}</span>
      {isInHand && <span className="remove" title={t.editor.remove} data-remove />}
    </button>
  );
}
