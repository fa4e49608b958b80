"""Read a .ann file with its .txt."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from eventx.document import Layer
from eventx.formats.contexts import Reading
from eventx.formats.locating import locate
from eventx.formats.plain import LINE_END
from eventx.formats.record import Record
from eventx.formats.report import Place, UnreadableError
from eventx.formats.sources import Source
from eventx.items import LAYER_OF, ItemFields
from eventx.messages import Message
from eventx.schema import Schema

LINES = {
    "T": re.compile(
        r"(?P<id>T\S+)\s+(?P<type>\S+)\s+(?P<offsets>\d{1,9}\s+\d{1,9}(?: *; *\d{1,9} +\d{1,9})*)(?:\s(?P<words>.*))?"
    ),
    "E": re.compile(r"(?P<id>E\S+)\s+(?P<type>\S+):(?P<trigger>[^\s:]+)(?P<arguments>(?:\s+\S+:[^\s:]+)*)\s*"),
    "R": re.compile(
        r"(?P<id>R\S+)\s+(?P<type>\S+)\s+(?P<first>\S+):(?P<source>[^\s:]+)\s+(?P<second>\S+):(?P<target>[^\s:]+)\s*"
    ),
    "*": re.compile(r"\*\s+(?P<type>\S+)(?P<members>(?:\s+\S+){2,})\s*"),
    "A": re.compile(r"(?P<id>[AM]\S+)\s+(?P<type>\S+)\s+(?P<target>\S+)(?:\s+(?P<value>\S(?:.*\S)?))?\s*"),
    "N": re.compile(r"(?P<id>N\S+)\s+(?P<type>\S+) +(?P<target>\S+) +(?P<reference>\S+)(?:[\t ](?P<words>.*))?"),
    "#": re.compile(r"(?P<id>#\S*)\s+(?P<type>\S+) +(?P<target>\S+)(?:[\t ](?P<words>.*))?"),
}
USUAL_ENDS = ["Arg1", "Arg2"]

NO_TEXT = Message("there is no .txt file of the same name beside it", "旁边没有同名的 .txt 文件")
BAD_LINE = Message("this is no line of brat's format", "这一行不符合 brat 格式")
NOT_BEGUN = Message("it is empty, so its text is taken as not yet annotated", "文件为空，正文按未标注文档读入")

Line = tuple[Place, re.Match[str]]


def read(source: Source, reading: Reading) -> Iterator[Record]:
    if not source.partner:
        raise UnreadableError(NO_TEXT)
    report, faults, conf = reading.report, reading.report.fault_count, source.conf or Schema()
    lines: dict[str, list[Line]] = {sort: [] for sort in LINES}
    for number, line in enumerate(LINE_END.split(source.read_text()), 1):
        sort = (line := line.lstrip("\ufeff")).lstrip()[:1].replace("M", "A")
        if sort and (match := sort in LINES and LINES[sort].fullmatch(line.lstrip())):
            lines[sort].append((Place(source.name, number), match))
        elif sort:
            report.fault(Place(source.name, number), BAD_LINE)
    annotation = _Annotation(_counted_text(source.partner.read_text(), lines["T"]), reading, conf, lines["E"])
    for sort, add in annotation.adders.items():
        for place, match in lines[sort]:
            try:
                add(match, place)
            except UnreadableError as error:
                report.fault(place, error.message)
    if report.fault_count == faults:
        items = [*annotation.items.values(), *annotation.links]
        if not items:
            report.note(Place(source.name), NOT_BEGUN)
        layers = _layers(items, conf) if items else []
        yield Record(source.stem, annotation.text, items, layers, annotation.details, Place(source.name))


def _layers(items: list[ItemFields], conf: Schema) -> list[Layer]:
    """Those that the collection is configured for, and those that the file has."""
    layers = {Layer.MENTIONS, *conf.layers, *(LAYER_OF[item["kind"]] for item in items)}
    return [layer for layer in Layer if layer in layers or (layer == Layer.ARGUMENTS and Layer.EVENTS in layers)]


def _pieces(span: re.Match[str]) -> list[tuple[int, int]]:
    return [(int(start), int(end)) for start, end in map(str.split, span["offsets"].split(";"))]


def _fits(text: str, span: re.Match[str], pieces: list[tuple[int, int]]) -> bool:
    return span["words"] is None or " ".join(text[start:end] for start, end in pieces).split() == span["words"].split()


def _counted_text(text: str, spans: list[Line]) -> str:
    """Windows tools change a text's line ends, or add a byte-order mark, after its offsets were counted."""
    plain = text.replace("\r\n", "\n") if text.count("\r\n") == text.count("\n") else text
    return max(plain, text, key=lambda own: sum(_fits(own, span, _pieces(span)) for _, span in spans))


class _Annotation:
    def __init__(self, text: str, reading: Reading, conf: Schema, events: list[Line]) -> None:
        self.text, self._reading = text, reading
        self.items: dict[str, ItemFields] = {}
        self.links: list[ItemFields] = []
        self.details: dict[str, Any] = {}
        self._triggers: dict[str, ItemFields] = {}
        self._first_event_of = {event["trigger"]: event["id"] for _, event in reversed(events)}
        self._event_ids = {event["id"] for _, event in events}
        self._roles = {role.id for role in conf.roles}
        self.adders = {
            "T": self._span,
            "E": self._event,
            "R": self._relation,
            "*": self._equivalence,
            "A": self._attribute,
            "N": self._normalization,
            "#": self._note,
        }

    def _span(self, line: re.Match[str], place: Place) -> None:
        pieces = _pieces(line)
        if not _fits(self.text, line, pieces):
            pieces = self._moved(line, pieces, place)
        span: ItemFields = {
            "id": line["id"],
            "kind": "mention",
            "type": line["type"],
            "start": min(pieces)[0],
            "end": max(end for _, end in pieces),
        }
        # brat cuts a span at each line's end, which does not make it discontinuous.
        if any(
            not LINE_END.search(gap := self.text[end:start]) or gap.strip() for (_, end), (start, _) in pairwise(pieces)
        ):
            span["details"] = {"fragments": [list(piece) for piece in pieces]}
        self._put(self._triggers if span["id"] in self._first_event_of else self.items, span)

    def _moved(self, line: re.Match[str], pieces: list[tuple[int, int]], place: Place) -> list[tuple[int, int]]:
        words, moved = line["words"].strip() if len(pieces) == 1 else line["words"], []
        for start, end in pieces:
            own, words = (words, "") if len(pieces) == 1 else (words[: end - start], words[end - start + 1 :])
            moved.append(locate(self.text, own, start, place, self._reading.report))
        return moved

    def _event(self, line: re.Match[str], place: Place) -> None:
        trigger = self._find(line["trigger"], self._triggers)
        event: ItemFields = {
            "id": line["id"],
            "kind": "event",
            "type": line["type"],
            "start": trigger["start"],
            "end": trigger["end"],
        }
        if "details" in trigger:
            event["details"] = {"trigger": trigger["details"]}
        self._put(self.items, event)
        seen: dict[str, int] = {}
        for written, _, target in (argument.rpartition(":") for argument in line["arguments"].split()):
            # A second Theme is written Theme2, and the Site that goes with it Site2.
            role = written if written in self._roles else written.rstrip("0123456789") or written
            seen[role] = seen.get(role, 0) + 1
            link: ItemFields = {
                "id": f"l{len(self.links) + 1}",
                "kind": "argument",
                "type": role,
                "source": event["id"],
                "target": self._end(target),
            }
            if written != numbered(role, seen[role]):
                link["details"] = {"number": written.removeprefix(role)}
            self.links.append(link)

    def _relation(self, line: re.Match[str], place: Place) -> None:
        source, target = self._end(line["source"]), self._end(line["target"])
        relation: ItemFields = {
            "id": line["id"],
            "kind": "relation",
            "type": line["type"],
            "source": source,
            "target": target,
        }
        if (ends := [line["first"], line["second"]]) == USUAL_ENDS[::-1]:
            relation["source"], relation["target"] = target, source
        elif ends != USUAL_ENDS:
            relation["details"] = {"ends": ends}
        self._put(self.items, relation)

    def _equivalence(self, line: re.Match[str], place: Place) -> None:
        for source, target in pairwise(map(self._end, line["members"].split())):
            id, details = f"l{len(self.links) + 1}", {"equivalence": True}
            self.links.append(
                {
                    "id": id,
                    "kind": "relation",
                    "type": line["type"],
                    "source": source,
                    "target": target,
                    "details": details,
                }
            )

    def _attribute(self, line: re.Match[str], place: Place) -> None:
        self._find(self._end(line["target"]), self.items).setdefault("attributes", {})[line["type"]] = (
            line["value"] or True
        )

    def _normalization(self, line: re.Match[str], place: Place) -> None:
        entry = {"type": line["type"], "reference": line["reference"], "text": line["words"] or ""}
        self._find(self._end(line["target"]), self.items).setdefault("details", {}).setdefault(
            "normalizations", []
        ).append(entry)

    def _note(self, line: re.Match[str], place: Place) -> None:
        """One on a sentence, or on something that is gone, stays with the document."""
        note, target = (
            {"type": line["type"], "text": line["words"] or ""},
            self._first_event_of.get(line["target"], line["target"]),
        )
        if target in self.items:
            self.items[target].setdefault("details", {}).setdefault("notes", []).append(note)
        else:
            self.details.setdefault("meta", {}).setdefault("notes", []).append(note | {"target": target})

    def _end(self, id: str) -> str:
        """A trigger stands for its first event."""
        id = self._first_event_of.get(id, id)
        return id if id in self._event_ids else self._find(id, self.items)["id"]

    def _find(self, id: str, among: dict[str, ItemFields]) -> ItemFields:
        if id not in among:
            raise UnreadableError(Message(f"it points at {id}, which does not exist", f"指向不存在的 {id}"))
        return among[id]

    def _put(self, among: dict[str, ItemFields], item: ItemFields) -> None:
        if among.setdefault(item["id"], item) != item:
            raise UnreadableError(Message(f"the id {item['id']} is used twice", f"编号 {item['id']} 重复"))


def numbered(role: str, count: int) -> str:
    return role if count == 1 else f"{role}{count}"
