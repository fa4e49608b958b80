"""Merge what a file lists twice."""

from collections.abc import Iterable
from typing import TypeVar

from pydantic import BaseModel

from eventx.document import Event, Mention
from eventx.formats.report import Record, Report
from eventx.messages import Message

Link = TypeVar("Link", bound=BaseModel)


def merge_repeats(record: Record, report: Report) -> Record:
    """Merges, in place, items that differ in nothing but their ids."""
    document = record.document
    before = _count(record)
    first_ids: dict[str | None, str] = {}
    if document.mentions:
        first_ids |= _repeated_ids(document.mentions, [(m.start, m.end) for m in document.mentions])
        document.mentions = [mention for mention in document.mentions if mention.id not in first_ids]
    if document.events:
        for event in document.events:
            for argument in event.arguments or []:
                if argument.mention in first_ids:
                    argument.mention = first_ids[argument.mention]
        first_ids |= _repeated_ids(document.events, [e.trigger and e.trigger.start for e in document.events])
        document.events = [event for event in document.events if event.id not in first_ids]
        for event in document.events:
            for argument in event.arguments or []:
                if argument.event in first_ids:
                    argument.event = first_ids[argument.event]
            if event.arguments:
                event.arguments = _distinct(event.arguments, [(a.role, a.target) for a in event.arguments])
    if document.relations:
        for relation in document.relations if first_ids else ():
            relation.source = first_ids.get(relation.source, relation.source)
            relation.target = first_ids.get(relation.target, relation.target)
        document.relations = _distinct(document.relations, [(r.source, r.target) for r in document.relations])
    if merged := before - _count(record):
        report.note(
            record.place, Message(f"items listed twice were merged ({merged})", f"重复的标注已合并（{merged} 处）")
        )
        return Record(document, record.place)
    return record


def _repeated_ids(spans: Iterable[Mention | Event], places: list[object]) -> dict[str | None, str]:
    """`places` is a quick test: where they all differ, so do the spans."""
    if len(set(places)) == len(places):
        return {}
    firsts: dict[str, str] = {}
    first_of = {span.id: firsts.setdefault(span.model_dump_json(exclude={"id"}), span.id) for span in spans}
    return {own: first for own, first in first_of.items() if own != first}


def _distinct(links: list[Link], ends: list[object]) -> list[Link]:
    return links if len(set(ends)) == len(ends) else list({link.model_dump_json(): link for link in links}.values())


def _count(record: Record) -> int:
    document = record.document
    arguments = sum(len(event.arguments or []) for event in document.events or [])
    return len(document.mentions or []) + len(document.events or []) + len(document.relations or []) + arguments
