"""Building the record of a format that lists each event with its arguments' words, and has no mentions of its own."""

from typing import Any

from eventx.document import Layer
from eventx.formats.record import Record
from eventx.items import ItemFields

UNTYPED_MENTION = "Entity"

Stretch = tuple[int, int]


class EventList:
    """Arguments in one place share a mention."""

    def __init__(self) -> None:
        self._mentions: dict[Stretch, ItemFields] = {}
        self._events: list[ItemFields] = []
        self._arguments: list[ItemFields] = []

    def mention(self, stretch: Stretch, label: str = UNTYPED_MENTION) -> str:
        new: ItemFields = {
            "id": f"m{len(self._mentions) + 1}",
            "kind": "mention",
            "type": label,
            "start": stretch[0],
            "end": stretch[1],
        }
        return self._mentions.setdefault(stretch, new)["id"]

    def event(self, label: str, trigger: Stretch | None, others: dict[str, Any]) -> None:
        event: ItemFields = {"id": f"e{len(self._events) + 1}", "kind": "event", "type": label}
        self._events.append(event)
        if trigger:
            event["start"], event["end"] = trigger
        _keep(event, others)

    def argument(self, role: str, filler: Stretch | str, others: dict[str, Any]) -> None:
        """Of the last event. Words that are not in the text are a value."""
        link: ItemFields = {
            "id": f"l{len(self._arguments) + 1}",
            "kind": "argument",
            "type": role,
            "source": self._events[-1]["id"],
        }
        if not isinstance(filler, str):
            link["target"] = self.mention(filler)
        _keep(link, others)
        if isinstance(filler, str):
            link.setdefault("details", {})["value"] = filler
        self._arguments.append(link)

    def record(self, bare: Record, id: str | None, text: str, meta: dict[str, Any]) -> Record:
        items, layers = (
            [*self._mentions.values(), *self._events, *self._arguments],
            [Layer.MENTIONS, Layer.EVENTS, Layer.ARGUMENTS],
        )
        return Record(id or bare.id, text, items, layers, {"meta": meta} if meta else {}, bare.place)


def _keep(item: ItemFields, others: dict[str, Any]) -> None:
    """As attributes, where they cannot be taken for keys of ours."""
    if kept := {key: value for key, value in others.items() if value not in (None, [])}:
        item["attributes"] = kept
