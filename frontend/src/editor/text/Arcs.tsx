import { useLayoutEffect, useRef } from "react";

import type { Display } from "../model/display";
import { isDirected } from "../model/rules";
import { coloured } from "../views";

const SPAN_AND_TAG_PX = 38;
const CORNER_PX = 6;

interface Point {
  x: number;
  y: number;
}

/** Between two tags' tops. It runs in the gap above the line of its end, so it strikes no words through. */
function route(from: Point, to: Point, index: number): string {
  const gap = to.y - 6 - 2 * (index % 3);
  const start = to.y > from.y + SPAN_AND_TAG_PX / 2 ? Math.min(from.y + SPAN_AND_TAG_PX, gap) : from.y;
  const corner = Math.sign(to.x - from.x) * Math.min(CORNER_PX, Math.abs(to.x - from.x) / 2);
  const turn = gap + Math.sign(start - gap) * Math.min(CORNER_PX, Math.abs(start - gap));
  return `M${from.x} ${start}V${turn}Q${from.x} ${gap} ${from.x + corner} ${gap}H${to.x - corner}Q${to.x} ${gap} ${to.x} ${to.y}v2`;
}

/** Arcs between the lit span and those that it is linked to. */
export function Arcs({ display, lit }: { display: Display; lit: string | undefined }) {
  const svg = useRef<SVGSVGElement>(null);
  const links = (lit ? display.linksAt(lit) : []).filter((link) => !display.isInLongRun(link));
  useLayoutEffect(() => {
    const text = svg.current?.parentElement;
    if (!text || !links.length) return;
    const origin = text.getBoundingClientRect();
    function topOf(id: string | null | undefined) {
      const box = text?.querySelector(`.tag[data-id="${CSS.escape(id ?? "")}"]`)?.getBoundingClientRect();
      return box && { x: box.left + Math.min(box.width / 2, 14) - origin.left, y: box.top - origin.top };
    }
    const ends = links.map(({ source, target }) => [topOf(source), topOf(target)] as const);
    for (const [index, path] of [...(svg.current?.querySelectorAll(":scope > path") ?? [])].entries()) {
      const [from, to] = ends[index] ?? [];
      path.setAttribute("d", from && to ? route(from, to, index) : "");
    }
  });
  return (
    <svg ref={svg} className="arcs" aria-hidden>
      <marker id="arrowhead" viewBox="0 0 6 6" refX={5} refY={3} markerWidth={5} markerHeight={5} orient="auto">
        <path d="M0 0L6 3L0 6z" />
      </marker>
      {links.map((link) => (
        <path
          key={link.id}
          style={coloured(display.label(link))}
          data-kind={link.kind}
          markerEnd={isDirected(display.sheet.schema, link) ? "url(#arrowhead)" : undefined}
        />
      ))}
    </svg>
  );
}
