"""From the spans of the two tasks to mentions, events and arguments."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from torch import Tensor

from eventx.document import Document
from eventx.items import Item, flatten
from eventx.schema import Schema, Usage
from eventx.suggestions import suggested_link, suggested_span
from eventx.tagging import TypedSpan, from_tags
from modeling.heads.layout import CLAUSE_END

# An argument mostly comes before its trigger, so a clause's end counts double behind it.
CLAUSE_IN_CHARACTERS = 30


class Found(NamedTuple):
    span: TypedSpan
    chance: float


def spans_with_chances(text: str, tags: Sequence[str], chances: Tensor, offset: int) -> Iterator[Found]:
    """Without blanks at their ends. A span is as sure as the least sure of its tags and the next, which ends it."""
    sureness = chances.tolist()
    for start, end, type in from_tags(tags):
        if words := text[start:end].strip():
            first = offset + text.index(words, start)
            yield Found(TypedSpan(first, first + len(words), type), min(sureness[start : end + 1]))


def commonest_fillers(gold: Iterable[Document]) -> dict[str, str]:
    """For each role, the type of mention that most often fills it."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for items in map(flatten, gold):
        types: dict[str | None, str] = {item.id: item.type for item in items if item.kind == "mention"}
        for item in items:
            if item.kind == "argument" and item.target in types:
                seen[item.type][types[item.target]] += 1
    return {role: own.most_common(1)[0][0] for role, own in seen.items()}


class SentenceDecoder(NamedTuple):
    schema: Schema
    fillers: dict[str, str]

    def items(self, text: str, elements: list[Found], entities: list[Found], given: list[Item] | None) -> list[Item]:
        """A role's span stands for the mention that it overlaps most. Unless spans are given, it may become one."""
        spans = list(given or [])
        roles = []
        for (start, end, label), chance in elements:
            kind, _, name = label.partition(":")
            if kind == "argument":
                roles.append(Found(TypedSpan(start, end, name), chance))
            elif given is None:
                spans.append(suggested_span("event", name, start, end, chance))
        if given is None:
            spans += [suggested_span("mention", type, start, end, chance) for (start, end, type), chance in entities]
            spans += [
                suggested_span("mention", self.fillers[span.type], span.start, span.end, chance)
                for span, chance in roles
                if not any(_overlap(span, own) > 0 for own in spans)
            ]
        links = {link.id: link for role in roles for link in self._argument(text, role, spans)}
        return [*(spans if given is None else ()), *links.values()]

    def _argument(self, text: str, role: Found, spans: list[Item]) -> Iterator[Item]:
        mentions = [own for own in spans if own.kind == "mention" and _overlap(role.span, own) > 0]
        if mention := max(mentions, key=lambda own: _overlap(role.span, own), default=None):
            events = [
                own
                for own in spans
                if own.kind == "event"
                and self.schema.allows(Usage("argument", role.span.type, own.type, "mention", mention.type))
            ]
            if event := min(events, key=lambda own: _distance(text, mention, own), default=None):
                yield suggested_link("argument", role.span.type, event, mention, role.chance)


def _overlap(span: TypedSpan, item: Item) -> int:
    return min(span.end, item.end or 0) - max(span.start, item.start or 0)


def _distance(text: str, mention: Item, event: Item) -> int:
    is_behind = (event.start or 0) < (mention.start or 0)
    gap = text[event.end : mention.start] if is_behind else text[mention.end : event.start]
    return len(gap) + len(re.findall(CLAUSE_END, gap)) * CLAUSE_IN_CHARACTERS * (2 if is_behind else 1)
