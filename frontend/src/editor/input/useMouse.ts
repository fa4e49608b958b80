/** Pointing, clicks and drags, for every view at once. The views say what is what with `data-` attributes. */
import { useEffect, useRef, useState, type MouseEvent as ReactMouseEvent } from "react";

import type { Item } from "../../api/types";
import { isLink, isSpan, type Span } from "../model/annotation";
import { connect, type Destination, type Manner } from "../model/connections";
import { caretAt, type Caret } from "../model/offsets";
import { between } from "../model/ranges";
import { labelsOf, type Choice } from "../model/rules";
import type { ViewProps } from "../views";

const STILL_PX = 4;

interface Point {
  x: number;
  y: number;
}

type Press = Point & { hasMoved?: boolean } & (
    { kind: "text"; anchor: Caret; head: Caret; resized?: { span: Span; edge: string } } | { kind: "item"; item: Item }
  );

export interface Drag {
  from: Point;
  to: Point;
  over?: { destination: Destination; box: DOMRect; choices: Choice[] };
}

const closest = (event: { target: EventTarget | null }, selector: string) =>
  (event.target instanceof Element && event.target.closest<HTMLElement>(selector)) || undefined;

const mannerOf = (event: MouseEvent): Manner => ({ asRun: event.shiftKey, asCopy: event.ctrlKey || event.metaKey });

export function useMouse({ display, hand, commands }: ViewProps) {
  const press = useRef<Press>(undefined);
  const restedAt = useRef<Point>(undefined);
  const wasDrag = useRef(false);
  const [drag, setDrag] = useState<Drag>();

  function itemAt(event: { target: EventTarget | null }) {
    const id = closest(event, "[data-id]")?.dataset.id;
    return display.item(id) ?? display.runnerUp(id);
  }

  function destinationAt(event: MouseEvent, brought: Item): Drag["over"] {
    if (closest(event, ".drop-menu")) return drag?.over;
    const cell = closest(event, "[data-cell]");
    const row = display.item(closest(event, "[data-row]")?.dataset.row);
    const pointed = display.item(closest(event, "[data-id]")?.dataset.id);
    const isOnSpan = pointed && !isLink(pointed);
    const item = isOnSpan ? pointed : row;
    const element = isOnSpan ? closest(event, "[data-id]") : (cell ?? closest(event, "td, th"));
    if (!item || !element || item === brought) return undefined;
    const isForCell = !isOnSpan && brought.kind !== "relation" && cell;
    const inCell = { item, role: isForCell ? cell.dataset.cell || undefined : undefined };
    // An event that is let go anywhere in another's row is related to it, unless it can fill that cell.
    const destination = brought.kind === "event" && !connect(display.sheet, brought, inCell) ? { item } : inCell;
    const choices = connect(display.sheet, brought, destination, mannerOf(event))?.choices;
    return choices && { destination, choices, box: element.getBoundingClientRect() };
  }

  function move(event: MouseEvent) {
    const own = press.current;
    const to = { x: event.clientX, y: event.clientY };
    const start = own ?? restedAt.current;
    if (start && !own?.hasMoved && Math.hypot(to.x - start.x, to.y - start.y) < STILL_PX) return;
    restedAt.current = undefined;
    if (!own) {
      const isRun = closest(event, "[data-run]") !== undefined;
      return hand.point({ id: itemAt(event)?.id, isRun, row: closest(event, "[data-row]")?.dataset.row });
    }
    own.hasMoved = true;
    if (own.kind === "item") return setDrag({ from: own, to, over: destinationAt(event, own.item) });
    // Tags and grips would hide the characters under them from the browser's own hit test.
    document.body.dataset.stroking = "";
    own.head = caretAt(to.x, to.y) ?? own.head;
    getSelection()?.setBaseAndExtent(own.anchor.node, own.anchor.units, own.head.node, own.head.units);
  }

  function release(event: MouseEvent) {
    const own = press.current;
    press.current = undefined;
    restedAt.current = { x: event.clientX, y: event.clientY };
    wasDrag.current = Boolean(own?.hasMoved);
    if (!own?.hasMoved) return;
    if (own.kind === "item") {
      const over = destinationAt(event, own.item);
      const choice = over?.choices[Number(closest(event, "[data-choice]")?.dataset.choice ?? 0)];
      setDrag(undefined);
      if (over) commands.bring(own.item, over.destination, mannerOf(event), choice);
      return;
    }
    getSelection()?.removeAllRanges(); // first, or it would make the browser restyle every tag twice
    delete document.body.dataset.stroking;
    const range = between(own.anchor.offset, own.head.offset);
    if (own.resized) commands.resize(own.resized.span, { ...own.resized.span, [own.resized.edge]: own.head.offset });
    else if (range.start === range.end) wasDrag.current = false;
    else commands.stroke(range, event.ctrlKey || event.metaKey ? "erase" : event.shiftKey ? "nest" : "draw");
  }

  // On the window, because a drag may end outside the panes.
  useEffect(() => {
    addEventListener("mousemove", move);
    addEventListener("mouseup", release);
    return () => {
      removeEventListener("mousemove", move);
      removeEventListener("mouseup", release);
    };
  });

  function onMouseDown(event: ReactMouseEvent) {
    const at = { x: event.clientX, y: event.clientY };
    const [item, edge] = [itemAt(event), closest(event, "[data-grip]")?.dataset.grip];
    const isHandle = closest(event, "[data-handle]") && !closest(event, "[data-remove]");
    if (event.button !== 0 || !(isHandle || closest(event, ".text"))) return;
    // The browser would select words of its own choosing, and give a chip the focus, where Enter would press it.
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    if (closest(event, "[data-remove]")) return;
    if (isHandle) return void (press.current = item && { ...at, kind: "item", item });
    document.body.dataset.stroking = "";
    const anchor = caretAt(at.x, at.y);
    delete document.body.dataset.stroking;
    const resized = edge && item && isSpan(item) ? { span: item, edge } : undefined;
    press.current = anchor && { ...at, kind: "text", anchor, head: anchor, resized };
  }

  function onClick(event: ReactMouseEvent) {
    if (event.detail && wasDrag.current) return;
    const item = itemAt(event);
    const isRun = closest(event, "[data-run]") !== undefined;
    const [row, cell] = [
      display.item(closest(event, "[data-row]")?.dataset.row),
      closest(event, "[data-cell]")?.dataset.cell,
    ];
    if (item && closest(event, "[data-remove]")) commands.remove(isRun && isLink(item) ? display.runOf(item) : [item]);
    else if (item) commands.pick(item, { wantsLink: event.shiftKey, isRun });
    else if (closest(event, ".text")) hand.hold({});
    else if (row && cell !== undefined && !closest(event, "button"))
      commands.startLinking(
        row,
        labelsOf(display.sheet.schema, "argument").find(({ id }) => id === cell),
      );
  }

  return { drag, handlers: { onMouseDown, onClick } };
}
