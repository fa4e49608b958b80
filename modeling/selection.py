"""Which documents to label next. It is the same for every model, and loads torch only to rank by gain."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from pkgutil import resolve_name
from statistics import mean
from typing import NamedTuple

from pydantic import BaseModel, Field

from eventx.document import Document
from eventx.messages import Message
from eventx.near_copies import CopyFinder
from eventx.suggestions import Suggestions
from modeling.settings import HeadSettings


class Strategy(StrEnum):
    GAIN = "gain"
    RANDOM = "random"
    IN_ORDER = "in-order"
    LEAST_CONFIDENT = "least-confident"
    RARE_LABEL = "rare-label"

    @property
    def is_ranked(self) -> bool:
        """By `rank`. The others need only a sort."""
        return self in (Strategy.GAIN, Strategy.RARE_LABEL)


DEFAULT_STRATEGY = Strategy.GAIN
SAMPLE_SIZE = 200
SHARE_KEPT_IN_THE_SAMPLE = 0.9
SAMPLE_CHARACTERS = 200_000  # their states take half of the cache's shelf for the pool
RANDOM_EVERY = 10

LEAST_DOUBT = 0.3
WEIGHT_OF_LINKS = 0.3  # their doubt is largely that of their ends
EFFORT_OF_OPENING = 50  # in characters
CHANCE_OF_A_SECOND_TYPE = 0.2

COPY = Message("It nearly copies another document, so it comes last.", "与另一篇文档近乎重复，因此排在最后。")
LITTLE_FOUND = Message("The model finds little in it.", "模型在其中没有什么发现。")


class Spot(NamedTuple):
    start: int
    end: int
    doubt: float = 0


class Passage(NamedTuple):
    text: str
    spans: Sequence[Spot]

    @classmethod
    def of_gold(cls, document: Document) -> "Passage":
        spans = [*(document.mentions or []), *(event.trigger for event in document.events or [] if event.trigger)]
        return cls(document.text, [Spot(span.start, span.end) for span in spans])


class Pick(NamedTuple):
    number: int
    examples: list[str]


class Appraisal(BaseModel):
    """What a model's suggestions for a document say about its worth."""

    uncertainty: float = Field(description="The share of suggestions that the model expects to be wrong.")
    spans: list[Spot]
    labels: dict[str, float] = Field(description="How many items to expect, by `KIND:ID`.")


class Candidate(NamedTuple):
    id: int
    text: str
    appraisal: Appraisal


class RareLabel(NamedTuple):
    key: str
    name: Message


class Choice(NamedTuple):
    id: int
    priority: float  # below 0 for a near-copy
    reason: Message


def is_random_turn(strategy: Strategy, finished: int) -> bool:
    return strategy == Strategy.GAIN and finished % RANDOM_EVERY == RANDOM_EVERY // 2


def appraise(suggested: Suggestions) -> Appraisal:
    runners_up, labels = suggested.runners_up, Counter[str]()
    for item in (*suggested.items, *runners_up.spans, *runners_up.pending_links, *runners_up.links):
        labels.update({f"{item.kind}:{item.type}": item.confidence or 0})
        for second in runners_up.types.get(item.id, [])[1:2]:
            labels.update({f"{item.kind}:{second}": CHANCE_OF_A_SECOND_TYPE * (item.confidence or 0)})
    misses = {item.id: 0.5 if item.confidence is None else 1 - item.confidence for item in suggested.items}
    of_links: dict[str | None, list[float]] = defaultdict(list)
    for link in suggested.items:
        for end in (link.source, link.target) if link.is_link else ():
            of_links[end].append(misses[link.id])
    return Appraisal(
        # One imaginary toss-up keeps a document with few suggestions, or none, from looking certain.
        uncertainty=mean([0.5, *misses.values()]),
        spans=[
            Spot(
                own.start,
                own.end,
                round(LEAST_DOUBT + misses[own.id] + WEIGHT_OF_LINKS * mean(of_links[own.id] or [0]), 3),
            )
            for own in suggested.items
            if own.start is not None and own.end is not None
        ],
        labels={key: round(value, 3) for key, value in labels.items()},
    )


def prepare(texts: Sequence[str], settings: Mapping[str, object] | None = None) -> None:
    """The slow part of ranking these by gain, which can be done a few at a time."""
    resolve_name("modeling.coverage:prepare")(texts, HeadSettings.model_validate(settings or {}))


def rank(
    candidates: Sequence[Candidate],
    *,
    taken: Sequence[Passage],
    barred: Iterable[str] = (),
    rare_label: RareLabel | None = None,
    settings: Mapping[str, object] | None = None,
) -> list[Choice]:
    """Best first. `taken` is what is gold or in hand, and `barred` the texts never to learn from.

    `settings` are those of `quick`, by whose encoder spans are compared.
    """
    finder = CopyFinder({candidate.id: candidate.text for candidate in candidates})
    copies = {id for text in (*(own.text for own in taken), *barred) for id in finder.copies_of(text)}
    originals = []
    for candidate in sorted(candidates, key=lambda own: -len(own.text)):
        if candidate.id not in copies:
            originals.append(candidate)
            copies.update(finder.copies_of(candidate.text))
    ordered = list(
        _by_label(originals, rare_label)
        if rare_label
        else _by_gain(originals, taken, HeadSettings.model_validate(settings or {}))
    )
    copies -= {candidate.id for candidate in originals}
    ranked = [Choice(id, len(ordered) - place, reason) for place, (id, reason) in enumerate(ordered)]
    return ranked + [Choice(id, -1, COPY) for id in sorted(copies)]


def _by_gain(
    candidates: Sequence[Candidate], taken: Sequence[Passage], settings: HeadSettings
) -> Iterator[tuple[int, Message]]:
    passages = [Passage(candidate.text, candidate.appraisal.spans) for candidate in candidates]
    picks: list[Pick] = resolve_name("modeling.coverage:by_gain")(passages, taken, settings)
    for number, examples in picks:
        quoted = [f"“{words}”" for words in examples]
        reason = Message(
            f"Much to learn from spans like {', '.join(quoted)}.", f"模型能从{''.join(quoted)}这类片段学到较多。"
        )
        yield candidates[number].id, reason if examples else LITTLE_FOUND


def _by_label(candidates: Sequence[Candidate], label: RareLabel) -> Iterator[tuple[int, Message]]:
    def expected(candidate: Candidate) -> float:
        return candidate.appraisal.labels.get(label.key, 0)

    for candidate in sorted(candidates, key=lambda own: -expected(own) / (len(own.text) + EFFORT_OF_OPENING)):
        count = f"{expected(candidate):.1f}"
        reason = Message(
            f"The model expects {count} of “{label.name.en}” in it.", f"模型预计其中有 {count} 处“{label.name.zh}”。"
        )
        yield candidate.id, reason
