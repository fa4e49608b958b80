"""Write a document as a .txt and a .ann file."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any

from eventx.formats.brat.conf import legal, write_conf
from eventx.formats.brat.reader import USUAL_ENDS, numbered
from eventx.formats.contexts import Writing
from eventx.formats.losses import EMPTY, EXTRAS, NO_TRIGGER, Extra, count_losses, fragments_of
from eventx.formats.record import Record
from eventx.items import ItemFields
from eventx.messages import Message
from eventx.schema_inference import FLAG_VALUE

WITHIN_A_LINE = re.compile(r"[^\r\n]+")
OWN_KEYS = ("number", "ends", "equivalence", "normalizations", "notes")

RENAMED = Message("blanks and punctuation in labels, which are now underscores", "标签中的空白和标点（已换成下划线）")
EDGES = Message("line ends at the edges of spans", "片段两端的换行")


def write(record: Record, writing: Writing) -> dict[str, bytes]:
    annotation = _Annotation(record, writing)
    lines = "".join(f"{line}\n" for line in annotation.lines())
    holds: list[Extra] = ["name", "attributes", "fragments", "unlabelled"]
    count_losses(record, writing.report, annotation.ids, holds=holds, holds_keys=OWN_KEYS, why={"event": NO_TRIGGER})
    writing.report.leave_out(EMPTY, bool(record.layers) and not lines)
    return {".txt": record.text.encode(), ".ann": lines.encode()}


def shared_files(writing: Writing) -> dict[str, bytes]:
    return {"annotation.conf": write_conf(writing.schema).encode()}


class _Annotation:
    def __init__(self, record: Record, writing: Writing) -> None:
        self._record, self._report = record, writing.report
        self._counters = defaultdict[str, Iterator[int]](lambda: count(1))
        self.ids: dict[str, str] = {}  # brat's, by ours

    def lines(self) -> Iterator[str]:
        items = self._record.items
        spans = [(item, pieces) for item in items if "start" in item and (pieces := self._pieces(item))]
        for span, _ in spans:
            self.ids[span["id"]] = self._next("E" if span["kind"] == "event" else "T")
        links = [item for item in items if item.get("source") in self.ids and item.get("target") in self.ids]
        yield from self._spans(spans, [link for link in links if link["kind"] == "argument"])
        yield from self._relations([link for link in links if link["kind"] == "relation"])
        for item in (item for item in items if item["id"] in self.ids):
            yield from self._extras(item, self.ids[item["id"]])

    def _pieces(self, span: ItemFields) -> tuple[tuple[int, int], ...]:
        whole = fragments_of(span) or [(span["start"], span["end"])]
        pieces = tuple(
            match.span() for start, end in whole for match in WITHIN_A_LINE.finditer(self._record.text, start, end)
        )
        self._report.leave_out(EDGES, bool(pieces) and (pieces[0][0], pieces[-1][1]) != (whole[0][0], whole[-1][1]))
        return pieces

    def _spans(
        self, spans: list[tuple[ItemFields, tuple[tuple[int, int], ...]]], arguments: list[ItemFields]
    ) -> Iterator[str]:
        written, seen, triggers = defaultdict(list), Counter[tuple[str, str]](), dict[object, str]()
        for link in arguments:
            role, number = self._legal(link["type"]), link.get("details", {}).get("number")
            seen[link["source"], role] += 1
            is_numbered = isinstance(number, str) and re.fullmatch(r"\d*", number)
            name = f"{role}{number}" if is_numbered else numbered(role, seen[link["source"], role])
            written[link["source"]].append(f" {name}:{self.ids[link['target']]}")
            self.ids[link["id"]] = ""
        events = []
        for span, pieces in spans:
            id, label = self.ids[span["id"]], self._legal(span["type"])
            if span["kind"] == "event":
                is_new = (label, pieces) not in triggers
                trigger = triggers[label, pieces] = triggers.get((label, pieces)) or self._next("T")
                events.append(f"{id}\t{label}:{trigger}{''.join(written[span['id']])}")
                if not is_new:
                    continue
                id = trigger
            words = " ".join(self._record.text[start:end] for start, end in pieces)
            yield f"{id}\t{label} {';'.join(f'{start} {end}' for start, end in pieces)}\t{words}"
        yield from events

    def _relations(self, relations: list[ItemFields]) -> Iterator[str]:
        chains: list[list[str]] = []
        for link in relations:
            label, details = self._legal(link["type"]), link.get("details", {})
            source, target = self.ids[link["source"]], self.ids[link["target"]]
            if details.get("equivalence"):
                self.ids[link["id"]] = ""
                if chains and (chains[-1][0], chains[-1][-1]) == (label, source):
                    chains[-1].append(target)
                else:
                    chains.append([label, source, target])
                continue
            ends = details.get("ends")
            first, second = map(legal, map(str, ends)) if isinstance(ends, list) and len(ends) == 2 else USUAL_ENDS
            self.ids[link["id"]] = self._next("R")
            yield f"{self.ids[link['id']]}\t{label} {first}:{source} {second}:{target}"
        yield from ("*\t" + " ".join(chain) for chain in chains)

    def _extras(self, item: ItemFields, id: str) -> Iterator[str]:
        """An argument and an equivalence have no id to attach anything to."""
        attributes = item.get("attributes", {})
        if not id:
            self._report.leave_out(EXTRAS["attributes"], len(attributes))
            return
        for name, value in attributes.items():
            shown = "" if value is True or value == FLAG_VALUE else f" {self._legal(str(value))}"
            yield f"{self._next('A')}\t{self._legal(name)} {id}{shown}"
        for own in _entries(item, "normalizations"):
            reference = "_".join(str(own.get("reference")).split())
            yield f"{self._next('N')}\t{legal(str(own.get('type', 'Reference')))} {id} {reference}\t{_one_line(own)}"
        for own in _entries(item, "notes"):
            yield f"{self._next('#')}\t{legal(str(own.get('type', 'AnnotatorNotes')))} {id}\t{_one_line(own)}"

    def _next(self, letter: str) -> str:
        return f"{letter}{next(self._counters[letter])}"

    def _legal(self, name: str) -> str:
        self._report.leave_out(RENAMED, legal(name) != name)
        return legal(name)


def _entries(item: ItemFields, key: str) -> list[dict[str, Any]]:
    listed = item.get("details", {}).get(key) or []
    return [
        own if isinstance(own, dict) else {"text": own} for own in (listed if isinstance(listed, list) else [listed])
    ]


def _one_line(entry: dict[str, Any]) -> str:
    return re.sub(r"[\r\n]+", " ", str(entry.get("text", "")))
