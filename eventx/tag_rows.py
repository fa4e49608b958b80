"""An annotation as rows of tags, one tag for each character, and an edit of those rows as a change."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from eventx.cent import CAUSE, EFFECT, NEITHER, TEXT, CentTags, Pair, Place, from_cent, to_cent
from eventx.changes import Change
from eventx.items import Item, Kind
from eventx.messages import EventXError, Message
from eventx.schema import Schema, Usage, describe_misuse
from eventx.tagging import OUTSIDE, TypedSpan, from_tags, to_tags

Scheme = Literal["bio", "cent"]
Row = Literal["trigger", "mention", "role", "cent", "boundary"]

ROWS: dict[Scheme, tuple[Row, ...]] = {"bio": ("trigger", "mention", "role"), "cent": ("cent", "boundary")}
KIND_OF: dict[Row, Kind] = {"trigger": "event", "mention": "mention", "role": "argument"}


class TagView(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    rows: dict[str, list[str]]
    left_out: list[str] = Field(description="Ids of the items that the tags cannot express.")
    change: Change = Field(default_factory=Change, description="What the edited rows change.")


class TaggedItems:
    def __init__(self, length: int, items: Sequence[Item], schema: Schema) -> None:
        self._length, self._schema = length, schema
        self._items: dict[str | None, Item] = {item.id: item for item in items}
        self._causal = next((relation.id for relation in schema.relation_types if relation.group == "causal"), None)

    def view(self, scheme: Scheme) -> TagView:
        if scheme == "cent":
            tags = self._cent()
            said = from_cent(tags)
            triggers, pairs = set(said[0]), set(said[1])
            left_out = [link.id for link, pair in self._causal_links() if pair not in pairs]
            left_out += [event.id for event in self._of("event") if _place(event) not in triggers]
            return TagView(rows={"cent": tags.letters, "boundary": tags.boundaries}, left_out=left_out)
        shown = {row: self._shown(KIND_OF[row]) for row in ROWS[scheme]}
        ids = {item.id for own in shown.values() for item in own.values()}
        return TagView(
            rows={row: to_tags(self._length, own)[0] for row, own in shown.items()},
            left_out=[item.id for row in shown for item in self._of(KIND_OF[row]) if item.id not in ids],
        )

    def change(self, row: Row, rows: dict[str, list[str]]) -> Change:
        """After an edit of `row`. Spans keep their ids, and so their links; what the tags left out is not touched."""
        for own in ROWS["cent"] if row in ROWS["cent"] else (row,):
            self._check(own, rows.get(own, []))
        if row in ROWS["cent"]:
            return self._causal_change(CentTags(rows["cent"], rows["boundary"]))
        if row == "role":
            return self._role_change(from_tags(rows[row]))
        return self._span_change(KIND_OF[row], self._shown(KIND_OF[row]).values(), from_tags(rows[row]))[0]

    def _check(self, row: Row, tags: list[str]) -> None:
        if row in KIND_OF:
            known = {OUTSIDE, *(f"{prefix}-{own.id}" for own in self._schema.labels(KIND_OF[row]) for prefix in "BI")}
        else:
            known = {CAUSE, EFFECT, NEITHER, TEXT} if row == "cent" else {"B", "I", OUTSIDE}
        if len(tags) != self._length or not known.issuperset(tags):
            raise EventXError(
                Message(
                    f"The {row} row needs one of its own tags for each character.",
                    f"{row} 行的每个字都须有一个有效标签。",
                )
            )
        if row not in KIND_OF and not (self._causal and self._schema.event_types):
            raise EventXError(Message("The schema has no causal relation.", "标注体系中没有因果关系。"))

    def _of(self, kind: Kind) -> list[Item]:
        return [item for item in self._items.values() if item.kind == kind]

    def _shown(self, kind: Kind) -> dict[TypedSpan, Item]:
        """An argument lies on its filler."""
        spans: dict[TypedSpan, Item] = {}
        for item in self._of(kind):
            if place := _place(self._items.get(item.target, item)):
                spans.setdefault(TypedSpan(*place, item.type), item)
        unfitted = set(to_tags(self._length, sorted(spans))[1])
        return {span: spans[span] for span in sorted(spans) if span not in unfitted}

    def _causal_links(self) -> Iterator[tuple[Item, Pair | None]]:
        for link in self._of("relation"):
            if link.type == self._causal:
                ends = self._items[link.source], self._items[link.target]
                cause, effect = (_place(end) if end.kind == "event" else None for end in ends)
                yield link, (cause, effect) if cause and effect else None

    def _cent(self) -> CentTags:
        triggers = filter(None, map(_place, self._of("event")))
        return to_cent(self._length, triggers, (pair for _, pair in self._causal_links() if pair))

    def _span_change(
        self, kind: Kind, shown: Iterable[Item], wanted: list[TypedSpan]
    ) -> tuple[Change, dict[Place, str]]:
        """With the id at each wanted place. A span with no type keeps the one that it has."""
        unmatched = {place: item for item in shown if (place := _place(item))}
        olds = {span: unmatched.pop(span[:2]) for span in wanted if span[:2] in unmatched}
        change, ids = Change(), {}
        for span in wanted:
            overlapping = (place for place in unmatched if place[0] < span.end and span.start < place[1])
            if span not in olds and (place := next(overlapping, None)):
                olds[span] = unmatched.pop(place)
            old = olds.get(span)
            new = old or Item(
                id=self._free_id(f"{kind[0]}{span.start}-{span.end}"), kind=kind, type=self._schema.labels(kind)[0].id
            )
            new = new.model_copy(update={"start": span.start, "end": span.end, "type": span.type or new.type})
            ids[span.start, span.end] = new.id
            if new != old:
                change.put.append(new)
        change.remove = [item.id for item in unmatched.values()]
        return change, ids

    def _causal_change(self, tags: CentTags) -> Change:
        (old_triggers, old_pairs), (triggers, pairs) = from_cent(self._cent()), from_cent(tags)
        events = {_place(event): event for event in reversed(self._of("event"))}
        # Touching triggers that get one letter read as a single run, but stay the triggers that they are.
        parts = {run: _tiling(run, [place for place in events if place]) or [run] for run in triggers}
        triggers = [part for run in triggers for part in parts[run]]
        pairs = [pair for cause, effect in pairs for pair in product(parts[cause], parts[effect])]
        known = [events[place] for place in dict.fromkeys([*old_triggers, *triggers]) if place in events]
        change, ids = self._span_change("event", known, [TypedSpan(*own, "") for own in triggers])
        wanted = {(ids[cause], ids[effect]) for cause, effect in pairs}
        present = set()
        for link, pair in self._causal_links():
            # Several events may share a trigger, and the tags speak of the first.
            ends = pair and (events[pair[0]].id, events[pair[1]].id)
            present.add(ends)
            if pair in old_pairs and ends not in wanted:
                change.remove.append(link.id)
        change.put += [
            self._link("relation", self._causal or "", *ends) for ends in sorted(wanted) if ends not in present
        ]
        return change

    def _role_change(self, wanted: list[TypedSpan]) -> Change:
        shown = self._shown("argument")
        gone = {self._items[link.target].id: link for span, link in shown.items() if span not in wanted}
        change = Change()
        for span in (span for span in wanted if span not in shown):
            under = (
                item for item in self._of("mention") if (item.start or 0) < span.end and span.start < (item.end or 0)
            )
            filler = max(under, key=lambda item: _place(item) == span[:2], default=None)
            if not filler:
                raise EventXError(
                    Message("Only a mention can have a role. Tag it first.", "只有要素才能有角色，请先标出要素。")
                )
            old = gone.pop(filler.id, None)
            event = self._items[old.source] if old else self._nearest_event(filler, span.type)
            usage = Usage("argument", span.type, event.type, filler.kind, filler.type)
            if not self._schema.allows(usage):
                raise EventXError(
                    Message("Not changed: ", "未修改：") + describe_misuse(self._schema, usage) + Message(".", "。")
                )
            change.put.append(
                old.model_copy(update={"type": span.type})
                if old
                else self._link("argument", span.type, event.id, filler.id)
            )
        change.remove = [link.id for link in gone.values()]
        return change

    def _nearest_event(self, filler: Item, role: str) -> Item:
        types = {event_type.id for event_type in self._schema.event_types if role in event_type.roles}
        events = [event for event in self._of("event") if event.type in types]
        if not events:
            raise EventXError(Message("No event here can have that role.", "这里没有可以带该角色的事件。"))
        return min(events, key=lambda event: abs((event.start or 0) - (filler.end or 0)))

    def _link(self, kind: Kind, label: str, source: str, target: str) -> Item:
        return Item(id=self._free_id(f"{source}>{target}:{label}"), kind=kind, type=label, source=source, target=target)

    def _free_id(self, wanted: str) -> str:
        return self._free_id(f"{wanted}'") if wanted in self._items else wanted


def _tiling(run: Place, places: list[Place]) -> list[Place]:
    """Places that lie end to end over exactly this run, if some do."""
    tiles, (start, end) = [], run
    while start < end:
        if not (tile := max((place for place in places if place[0] == start and place[1] <= end), default=None)):
            return []
        tiles.append(tile)
        start = tile[1]
    return tiles


def _place(item: Item) -> Place | None:
    return None if item.start is None or item.end is None else (item.start, item.end)
