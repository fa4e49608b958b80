import { useEffect, useState } from "react";

import { say } from "../../i18n";
import { coloured } from "../views";
import type { Drag } from "./useMouse";

const MENU_AFTER_MS = 250;
const MENU_ROOM_PX = 190;

/** The line of a link being dragged. Resting on a destination opens its labels, so the same drag can choose one. */
export function DragOverlay({ drag: { from, to, over } }: { drag: Drag }) {
  const likeliest = over?.choices[0];
  return (
    <>
      <svg className="drag-line" data-type={likeliest?.id} aria-hidden>
        {over && <rect x={over.box.x} y={over.box.y} width={over.box.width} height={over.box.height} rx={5} />}
        <line x1={from.x} y1={from.y} x2={to.x} y2={to.y} />
        {likeliest && (
          <text x={to.x + 12} y={to.y - 10}>
            {say(likeliest.name)}
          </text>
        )}
      </svg>
      {over && over.choices.length > 1 && <Menu key={`${over.box.x} ${over.box.y}`} {...over} />}
    </>
  );
}

function Menu({ box, choices }: NonNullable<Drag["over"]>) {
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setOpen(true), MENU_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  const side = box.bottom + MENU_ROOM_PX < innerHeight ? { top: box.bottom } : { bottom: innerHeight - box.top };
  return (
    isOpen && (
      <ul className="drop-menu" style={{ left: Math.min(box.left, innerWidth - MENU_ROOM_PX), ...side }}>
        {choices.map((choice, index) => (
          <li key={`${choice.kind} ${choice.id}`} data-choice={index} data-type={choice.id} style={coloured(choice)}>
            {say(choice.name)}
          </li>
        ))}
      </ul>
    )
  );
}
