import { Graph as Layout, layout } from "@dagrejs/dagre";
import { useMemo } from "react";

import { say, t } from "../../i18n";
import { isLink } from "../model/annotation";
import type { Display } from "../model/display";
import { isDirected } from "../model/rules";
import { itemsOf, standingOf } from "../model/sheet";
import { Chip } from "../table/Chip";
import { coloured, flag, type ViewProps } from "../views";

const CHARACTER_PX = 13;
const NODE = { padding: 38, height: 24, longest: 8 };

interface Point {
  x: number;
  y: number;
}

/** The causal and temporal relations. Its events can be dragged to each other, like those of the table. */
export default function Graph(views: ViewProps) {
  const { display, hand } = views;
  const { nodes, edges, width, height } = useMemo(() => layOut(display), [display]);
  if (!edges.length) return <p className="unready">{t.relations.noGraph}</p>;
  return (
    <div className="graph" style={{ width, height }}>
      <svg width={width} height={height} aria-hidden>
        {edges.map(({ link, points, label }) => (
          <g
            key={link.id}
            style={coloured(display.label(link))}
            data-id={link.id}
            data-standing={standingOf(display.sheet, link)}
            data-lit={flag(hand.item === link || hand.lit === link.source || hand.lit === link.target)}
          >
            <path
              d={curveThrough(points)}
              markerEnd={isDirected(display.sheet.schema, link) ? "url(#arrowhead)" : undefined}
            />
            <text x={label.x} y={label.y}>
              {say(display.label(link).name)}
            </text>
          </g>
        ))}
      </svg>
      {nodes.map(({ item, x, y, width }) => (
        <div
          key={item.id}
          style={{ left: x - width / 2, top: y - NODE.height / 2, width }}
          data-focus={flag(hand.focus === item)}
        >
          <Chip item={item} {...views}>
            <b>{display.number(item.id)}</b> {display.words(item) || say(display.label(item).name)}
          </Chip>
        </div>
      ))}
    </div>
  );
}

function layOut(display: Display) {
  const types = display.sheet.schema.relation_types;
  const grouped = types.filter(({ group }) => group);
  const shown = new Set((grouped.length ? grouped : types).map(({ id }) => id));
  const links = itemsOf(display.sheet)
    .filter(isLink)
    .filter(({ kind, type }) => kind === "relation" && shown.has(type));
  const ends = new Set(links.flatMap(({ source, target }) => [source, target]));
  const items = [...display.events, ...display.spans.filter(({ kind }) => kind === "mention")].filter(({ id }) =>
    ends.has(id),
  );
  // The library keeps its nodes in plain objects, so it gets numbers rather than users' ids.
  const keys = new Map<string | null | undefined, string>(items.map(({ id }, index) => [id, `n${index}`]));
  const graph = new Layout({ multigraph: true }).setGraph({
    rankdir: "LR",
    nodesep: 14,
    ranksep: 26,
    edgesep: 8,
    marginx: 20,
    marginy: 20,
  });
  for (const item of items) {
    const length = Math.min(Array.from(display.words(item)).length || NODE.longest, NODE.longest);
    graph.setNode(keys.get(item.id) ?? "", { width: length * CHARACTER_PX + NODE.padding, height: NODE.height });
  }
  const edgeOf = (index: number) => ({
    v: keys.get(links[index]?.source) ?? "",
    w: keys.get(links[index]?.target) ?? "",
    name: `${index}`,
  });
  for (const [index, link] of links.entries())
    graph.setEdge(edgeOf(index), {
      width: Math.min(say(display.label(link).name).length * 9, 64),
      height: 12,
      labelpos: "c",
    });
  if (links.length) layout(graph);
  return {
    ...(graph.graph() as { width: number; height: number }),
    nodes: items.map((item) => ({ item, ...(graph.node(keys.get(item.id) ?? "") as Point & { width: number }) })),
    edges: links.map((link, index) => {
      const edge = graph.edge(edgeOf(index)) as Point & { points: Point[] };
      return { link, points: edge.points, label: edge };
    }),
  };
}

function curveThrough([first, ...rest]: Point[]): string {
  let from = first;
  const segments = rest.map((to) => {
    const middle = ((from?.x ?? 0) + to.x) / 2;
    const segment = `C${middle} ${from?.y} ${middle} ${to.y} ${to.x} ${to.y}`;
    from = to;
    return segment;
  });
  return `M${first?.x} ${first?.y}${segments.join("")}`;
}
