"""Find out what a corpus can teach, and which of the heads it needs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from eventx.document import Document
from eventx.items import SPAN_KINDS, Kind, flatten
from eventx.messages import Message
from eventx.schema import Schema
from modeling.heads.labels import LabelSpace
from modeling.heads.layout import Layout
from modeling.interface import NothingToLearnError

MAX_SPAN_TOKENS = 64
WIDTH_TO_SPARE = 4
# Below this share of a kind's spans, nesting or a shared trigger is taken for a slip and not learned.
HABIT_SHARE = 0.005


NOTHING_TO_LEARN = Message(
    "There is nothing to learn from: no training document has a trigger or a mention.",
    "没有可学习的内容：训练文档中没有任何触发词或要素。",
)


def check_trainable(documents: Sequence[Document]) -> None:
    if not any(d.mentions or any(event.trigger for event in d.events or []) for d in documents):
        raise NothingToLearnError(NOTHING_TO_LEARN)


def survey_labels(documents: Sequence[Document], layouts: Sequence[Layout], schema: Schema) -> LabelSpace:
    widths: dict[Kind, int] = {}
    counts: Counter[tuple[Kind, str]] = Counter()
    kinds: set[Kind] = set()
    related: set[tuple[Kind, Kind]] = set()
    for document, layout in zip(documents, layouts, strict=True):
        items = flatten(document)
        placed: dict[str | None, Kind] = {item.id: item.kind for item in items if layout.tokens(item)}
        for kind in SPAN_KINDS:
            spans = [(*tokens, item.type) for item in items if item.kind == kind and (tokens := layout.tokens(item))]
            places = sorted({span[:2] for span in spans})
            widths[kind] = max([widths.get(kind, 0), *(last - first + 1 for first, last in places)])
            counts[kind, "all"] += len(places)
            counts[kind, "overlapping"] += sum(later[0] <= earlier[1] for earlier, later in pairwise(places))
            counts[kind, "many-typed"] += len(set(spans)) - len(places)
            counts[kind, "repeated"] += len(spans) - len(set(spans))
        links = [item for item in items if item.source in placed and item.target in placed]
        kinds |= {*placed.values(), *(link.kind for link in links)}
        related |= {(placed[link.source], placed[link.target]) for link in links if link.kind == "relation"}

    if not kinds:  # every span lay on blanks
        raise NothingToLearnError(NOTHING_TO_LEARN)

    def with_habit(habit: str) -> list[Kind]:
        return [kind for kind in SPAN_KINDS if counts[kind, habit] > HABIT_SHARE * counts[kind, "all"]]

    return LabelSpace(
        label_schema=schema,
        kinds=sorted(kinds),
        max_widths={kind: min(width + WIDTH_TO_SPARE, MAX_SPAN_TOKENS) for kind, width in widths.items()},
        related_kinds=sorted(related | {(target, source) for source, target in related}),
        overlapping_kinds=with_habit("overlapping"),
        many_typed_kinds=with_habit("many-typed"),
        repeats_events="event" in with_habit("repeated") and "argument" in kinds,
        key_roles=_key_roles(documents),
    )


def _key_roles(documents: Sequence[Document]) -> dict[str, list[str]]:
    """For each type of record, its roles by how often their words single a record out within its document."""
    singled_out: dict[str, Counter[str]] = defaultdict(Counter)
    records = 0
    for document in documents:
        words = {mention.id: document.text[mention.start : mention.end] for mention in document.mentions or []}
        own = [event for event in document.events or [] if not event.trigger]
        cells = Counter(
            (e.type, a.role, words[a.mention]) for e in own for a in e.arguments or [] if a.mention in words
        )
        records += len(own)
        for (event_type, role, _), count in cells.items():
            singled_out[event_type][role] += count == 1
    if records <= HABIT_SHARE * sum(len(document.events or []) for document in documents):
        return {}
    return {event_type: [role for role, _ in roles.most_common()] for event_type, roles in singled_out.items()}
