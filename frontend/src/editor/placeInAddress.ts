import type { Item } from "../api/types";
import type { Held } from "./input/useHand";
import type { Display } from "./model/display";

/** What to select for `?at=4-6`, which is a span or a stretch of text, or for `?at=4-6,2-4`, which is a link. */
export function placeInAddress(display: Display): Held {
  const places = [...(new URLSearchParams(location.search).get("at") ?? "").matchAll(/(\d+)-(\d+)/g)];
  const [first, second] = places.map(([, start, end]) => ({ start: Number(start), end: Number(end) }));
  const isAt = (item: Item | undefined, place: typeof first) =>
    place && item?.start === place.start && item.end === place.end;
  if (!first || first.end > display.sheet.characters.length) return {};
  const span = display.spans.find((own) => isAt(own, first));
  if (!span) return { cursor: { anchor: first.start, head: first.end } };
  return { id: (display.linksFrom(span.id).find((link) => isAt(display.item(link.target), second)) ?? span).id };
}
