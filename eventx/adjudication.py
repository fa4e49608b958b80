"""Several people's annotations of one text: what they agree on, and where they differ."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from pydantic import BaseModel, Field
from pydantic_core import to_json

from eventx.changes import Annotation
from eventx.items import Item
from eventx.schema import Schema

SETTLED = "settled:"


class Option(BaseModel):
    item: Item
    people: list[str]


class Disagreement(BaseModel):
    """Its options are versions of one item, with one id. Choosing none of them is always open too."""

    key: str = Field(description="A work that lists this as rejected has settled it.")
    options: list[Option]
    without: list[str] = Field(description="Those who have nothing here.")


class Merge(BaseModel):
    agreed: list[Item]
    disagreements: list[Disagreement] = Field(description="Spans first, in the order of the text.")
    carried: list[Item] = Field(description="Undisputed links with a disputed end. They come with it.")

    def unsettled(self, annotation: Annotation) -> list[Disagreement]:
        """A link needs no decision once either of its ends is left out."""
        present = {None, *(item.id for item in annotation.items)}
        return [
            own
            for own in self.disagreements
            if own.key not in annotation.rejected
            and {own.options[0].item.source, own.options[0].item.target} <= present
        ]


@dataclass
class _Slot:
    """The items, one for each person at most, that are readings of the same thing."""

    id: str
    versions: dict[str, Item] = field(default_factory=dict)
    fillers: set[Hashable] = field(default_factory=set)

    @property
    def first(self) -> Item:
        return next(iter(self.versions.values()))


def merge(text: str, annotations: Mapping[str, Sequence[Item]], schema: Schema) -> Merge:
    """`annotations` are by the person's name."""
    undirected = schema.undirected_relations
    spans, links, taken = list[_Slot](), list[_Slot](), set[str]()
    for person, items in annotations.items():
        own_spans = [item for item in items if not item.is_link]
        ids = _align(person, own_spans, spans, taken, _fillers(text, items))
        _align(person, [_redirected(item, ids, undirected) for item in items if item.is_link], links, taken, {})
    holders: dict[str | None, Iterable[str]] = {slot.id: slot.versions for slot in spans}
    result, disputed = Merge(agreed=[], disagreements=[], carried=[]), set[str | None]()
    starts: dict[str | None, int] = {
        slot.id: len(text) if slot.first.start is None else slot.first.start for slot in spans
    }
    spans.sort(key=lambda slot: starts[slot.id])
    links.sort(key=lambda slot: starts[slot.first.source])
    for slot in spans + links:
        ends = [end for end in (slot.first.source, slot.first.target) if end]
        options = _options(slot)
        without = [own for own in annotations if own not in slot.versions and all(own in holders[end] for end in ends)]
        if without or len(options) > 1:
            result.disagreements.append(Disagreement(key=SETTLED + slot.id, options=options, without=without))
            disputed.add(slot.id)
        else:
            (result.agreed if disputed.isdisjoint(ends) else result.carried).append(options[0].item)
    return result


def _align(
    person: str, items: Sequence[Item], slots: list[_Slot], taken: set[str], fillers: Mapping[str, set[Hashable]]
) -> dict[str | None, str]:
    """Puts each item in a slot: equal ones first, then the most alike. Returns each one's slot by its own id."""
    left, ids = {item.id: item for item in items}, dict[str | None, str]()

    def place(item: Item, slot: _Slot) -> None:
        slot.versions[person], ids[item.id] = item.model_copy(update={"id": slot.id}), slot.id
        slot.fillers |= fillers.get(item.id, set())
        del left[item.id]

    def pair_off(key_of: Callable[[Item], Hashable], least: float) -> None:
        rivals = defaultdict(list)
        for slot in (slot for slot in slots if person not in slot.versions):
            for key in dict.fromkeys(map(key_of, slot.versions.values())):
                rivals[key].append(slot)
        pairs = [
            (likeness, item, slot)
            for item in left.values()
            for slot in rivals[key_of(item)]
            if (likeness := _likeness(item, slot, fillers.get(item.id, set()))) > least
        ]
        for _, item, slot in sorted(pairs, key=itemgetter(0), reverse=True):
            if item.id in left and person not in slot.versions:
                place(item, slot)

    pair_off(lambda item: (item.kind, item.type, item.start, item.end, item.source, item.target), -1)
    pair_off(lambda item: (item.kind, frozenset((item.source, item.target))), 0)
    for item in list(left.values()):
        id = item.id
        while id in taken:
            id += "'"
        taken.add(id)
        slots.append(_Slot(id))
        place(item, slots[-1])
    return ids


def _likeness(item: Item, slot: _Slot, fillers: set[Hashable]) -> float:
    """Above 0 if they may be rivals. Arguments tell apart events on one trigger, and events with none."""
    other, shared = slot.first, len(fillers & slot.fillers) / (len(fillers | slot.fillers) or 1)
    if item.start is None or item.end is None or other.start is None or other.end is None:
        return 1 if item.is_link else shared * (item.start == other.start)
    overlap = (min(item.end, other.end) - max(item.start, other.start)) / max(
        item.end - item.start, other.end - other.start
    )
    return overlap + shared if overlap > 0 else 0


def _fillers(text: str, items: Sequence[Item]) -> dict[str, set[Hashable]]:
    words: dict[str | None, str] = {item.id: text[item.start : item.end] for item in items if item.start is not None}
    fillers = defaultdict[str, set[Hashable]](set)
    for item in items:
        if item.kind == "argument" and item.source:
            fillers[item.source].add((item.type, words.get(item.target)))
    return fillers


def _redirected(link: Item, ids: Mapping[str | None, str], undirected: set[str]) -> Item:
    source, target = ids[link.source], ids.get(link.target)
    if link.kind == "relation" and link.type in undirected and target:
        source, target = sorted((source, target))
    return link.model_copy(update={"source": source, "target": target})


def _options(slot: _Slot) -> list[Option]:
    options: dict[bytes, Option] = {}
    for person, item in slot.versions.items():
        value = (item.details or {}).get("value")
        claim = (
            item.type,
            item.start,
            item.end,
            item.source,
            item.target,
            value,
            sorted((item.attributes or {}).items()),
        )
        options.setdefault(to_json(claim), Option(item=item, people=[])).people.append(person)
    return sorted(options.values(), key=lambda option: -len(option.people))


class Difference(BaseModel):
    before: Item | None
    after: Item | None


class Differences(BaseModel):
    changes: list[Difference]
    spans: list[Item] = Field(description="The ends of the links among them.")


def differences(text: str, before: Sequence[Item], after: Sequence[Item], schema: Schema) -> Differences:
    """A span that came or went is one change, with its links."""
    merged = merge(text, {"before": before, "after": after}, schema)
    changes = [
        Difference.model_validate({"before": None, "after": None} | {own.people[0]: own.item for own in each.options})
        for each in merged.disagreements
    ]
    items = [own for change in changes for own in (change.after, change.before) if own]
    ends = {end for item in items for end in (item.source, item.target)}
    spans = {own.id: own for own in (*merged.agreed, *items) if own.id in ends}
    return Differences(changes=changes, spans=list(spans.values()))
