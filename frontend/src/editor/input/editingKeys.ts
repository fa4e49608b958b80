/** The keys that move among the items and change them. With these, nothing needs a mouse. */
import type { Item } from "../../api/types";
import { isLink, isSpan } from "../model/annotation";
import { between } from "../model/ranges";
import type { Choice } from "../model/rules";
import { inTextOrder, itemsOf } from "../model/sheet";
import type { ViewProps } from "../views";
import type { Keys } from "./useKeys";

const CLAUSE_END = /[，。；：！？,;\n]/;

const stepThrough = <T extends Item>(list: T[], from: string | undefined, by: number): T | undefined => {
  const at = list.findIndex(({ id }) => id === from);
  return list.at(at < 0 ? Math.min(by, 0) : (at + by) % list.length);
};

export function editingKeys(views: ViewProps): Keys {
  const { hand, commands } = views;
  const keys = hand.cursor ? cursorKeys(views, hand.cursor) : hand.linking ? linkingKeys(views) : itemKeys(views);
  const labels = commands.choices.map((choice) => [choice.key.toLowerCase(), () => choose(views, choice)] as const);
  return { ...Object.fromEntries(labels), Escape: () => hand.hold({}), "/": () => startCursor(views), ...keys };
}

export function choose({ hand, commands }: ViewProps, choice: Choice): void {
  if (hand.cursor) commands.stroke(between(hand.cursor.anchor, hand.cursor.head), "draw", choice);
  else commands.choose(choice);
}

function startCursor({ hand }: ViewProps): void {
  const at = hand.focus?.end ?? 0;
  hand.hold({ id: hand.focus?.id, linking: hand.linking?.role && hand.linking, cursor: { anchor: at, head: at } });
}

function itemKeys({ display, hand, commands }: ViewProps): Keys {
  const { item, focus } = hand;
  const span = item && isSpan(item) && !hand.runnerUp ? item : undefined;
  function stepSpans(by: number) {
    const spans = [...itemsOf(display.sheet).filter((own) => !isLink(own)), ...display.runnersUp];
    hand.hold({ id: stepThrough(spans.sort(inTextOrder), focus?.id, by)?.id });
  }
  function stepLinks(by: number) {
    if (focus) hand.hold({ id: stepThrough([focus, ...display.linksFrom(focus.id)], hand.selected?.id, by)?.id });
  }
  const resize = (start: number, end: number) => () =>
    span && commands.resize(span, { start: span.start + start, end: span.end + end });
  return {
    ArrowLeft: () => stepSpans(-1),
    ArrowRight: () => stepSpans(1),
    ArrowUp: focus && (() => stepLinks(-1)),
    ArrowDown: focus && (() => stepLinks(1)),
    "Shift+ArrowLeft": resize(0, -1),
    "Shift+ArrowRight": resize(0, 1),
    "Ctrl+Shift+ArrowLeft": resize(-1, 0),
    "Ctrl+Shift+ArrowRight": resize(1, 0),
    Enter: () => commands.accept(),
    Delete: () => commands.remove(),
    Backspace: () => commands.remove(),
    "Shift+Delete": () => commands.remove(hand.items, { withMentions: true }),
    "Shift+Backspace": () => commands.remove(hand.items, { withMentions: true }),
    " ": item && !isLink(item) && !hand.runnerUp ? () => commands.startLinking(item) : undefined,
    "=": () => commands.labelEverywhere(),
    "Ctrl+c": span && (() => void navigator.clipboard?.writeText(display.words(span))),
  };
}

function linkingKeys({ display, hand, commands }: ViewProps): Keys {
  const { focus, linking } = hand;
  const candidate = display.item(linking?.candidate);
  function step(by: number, among: Item[]) {
    const reachable = among.filter((item) => item === focus || commands.connectionTo(item)).sort(inTextOrder);
    const next = stepThrough(reachable, (candidate ?? focus)?.id, by);
    hand.hold({ id: focus?.id, linking: { ...linking, candidate: next?.id } });
  }
  const everything = itemsOf(display.sheet).filter((item) => !isLink(item));
  return {
    ArrowLeft: () => step(-1, everything),
    ArrowRight: () => step(1, everything),
    ArrowUp: () => step(-1, display.events),
    ArrowDown: () => step(1, display.events),
    Enter: () => candidate && commands.linkTo(candidate),
    "Shift+Enter": () => candidate && commands.linkTo(candidate, { asRun: true }),
  };
}

function cursorKeys({ display, hand, commands }: ViewProps, { anchor, head }: { anchor: number; head: number }): Keys {
  const { characters } = display.sheet;
  const isClauseEnd = (character: string) => CLAUSE_END.test(character);
  const clauseAfter = characters.findIndex((character, index) => index >= head && isClauseEnd(character));
  const places = {
    ArrowLeft: Math.max(head - 1, 0),
    ArrowRight: Math.min(head + 1, characters.length),
    ArrowUp: characters.findLastIndex((character, index) => index < head - 1 && isClauseEnd(character)) + 1,
    ArrowDown: clauseAfter < 0 ? characters.length : clauseAfter + 1,
  };
  const move = (from: number, to: number) => () =>
    hand.hold({ id: hand.focus?.id, linking: hand.linking, cursor: { anchor: from, head: to } });
  const moves = Object.entries(places).flatMap(([key, to]) => [
    [key, move(to, to)],
    [`Shift+${key}`, move(anchor, to)],
  ]);
  return {
    ...(Object.fromEntries(moves) as Keys),
    Enter: () => commands.stroke(between(anchor, head), "draw"),
    "Shift+Enter": () => commands.stroke(between(anchor, head), "nest"),
    Delete: () => commands.stroke(between(anchor, head), "erase"),
  };
}
