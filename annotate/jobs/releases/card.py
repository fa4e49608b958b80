"""A release's data card, counted over exactly its documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from django.utils import timezone

from annotate.agreement import work_out_agreement
from annotate.jobs.index.terms import Terms
from annotate.models import Document, Work
from annotate.models.index import Key
from eventx.items import LAYER_OF
from eventx.schema import Schema
from eventx.splits import Split

PART_NAMES: dict[str, str] = {Split.TRAIN: "train", Split.DEV: "dev", Split.EVALUATION: "test"}
BEGINNINGS = {"independent": "At most one of the two had suggestions", "assisted": "Both began from suggestions"}
ORIGINS = {
    "drawn": "Drawn by a person",
    "accepted": "Suggested by a model or the editor, and accepted as it was",
    "corrected": "Suggested or imported, and then corrected",
    "imported": "Imported",
    None: "Not recorded",
}


class Census:
    def __init__(self, schema: Schema) -> None:
        self.schema, self._terms = schema, Terms(schema)
        self.documents, self.characters, self.sources = Counter[str](), Counter[str](), Counter[str]()
        self.labels, self.people = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
        self.origins, self.agreement = Counter[str | None](), Counter[Key]()

    def count(self, document: Document, gold: Work, works: Sequence[Work]) -> None:
        self.documents[document.split] += 1
        self.characters[document.split] += len(document.text)
        items = gold.current_items(self._terms.merges)
        self.origins.update(item.get("origin") for item in items)
        for label, count in self._terms.labels(gold).items():
            self.labels[label][document.split] += count
        self.agreement.update(self._terms.agreement(document, works))
        by_people = [work for work in works if work.annotator and work.kind == Work.Kind.OWN]
        for work in by_people:
            self.people[str(work.annotator)]["annotated"] += 1
        if gold.reviewer:
            self.people[str(gold.reviewer)]["reviewed"] += 1
        self.sources.update(
            imported=any(work.batch_id for work in works),
            reviewed=bool(gold.reviewer),
            shared=sum(work.is_handed_in for work in works) > 1,
            assisted=any(work.offered for work in by_people),
        )


def write_card(project: str, name: str, notes: str, census: Census) -> str:
    return "\n".join(_lines(project, name, notes, census)) + "\n"


def _lines(project: str, name: str, notes: str, census: Census) -> Iterator[str]:
    parts, sources, schema = [split for split in PART_NAMES if census.documents[split]], census.sources, census.schema
    yield f"# {_plain(project)}: {_plain(name)}\n\nReleased on {timezone.now().date()} with EventX."
    yield from [f"\n{notes}"] if notes else ()
    rows = [("Documents", census.documents), ("Characters", census.characters)]
    for kind in LAYER_OF:
        rows += [(f"{kind} {own.file_name}", census.labels[f"{kind}:{own.id}"]) for own in schema.labels(kind)]
    counts = ([label, *(own[split] for split in parts), own.total()] for label, own in rows)
    yield from _table("Counts", ["", *(PART_NAMES[split] for split in parts), "All"], counts)
    people = ([person, own["annotated"], own["reviewed"]] for person, own in sorted(census.people.items()))
    yield from _table("Who labelled", ["Person", "Documents annotated", "Documents reviewed"], people)
    ways = {
        "Imported with their labels, whose credit stays with their makers": sources["imported"],
        "Begun from a model's suggestions": sources["assisted"],
        "Annotated by several people": sources["shared"],
        "Approved by a reviewer": sources["reviewed"],
    }
    yield from _table("How the documents were made", ["", "Documents"], ways.items())
    total = census.origins.total() or 1
    origins = (
        [words, census.origins[own], f"{census.origins[own] / total:.1%}"]
        for own, words in ORIGINS.items()
        if census.origins[own]
    )
    yield from _table("Where the items came from", ["", "Items", "Share"], origins)
    agreement = [
        [
            BEGINNINGS[group.beginning],
            group.comparisons,
            layer.measure,
            layer.f1,
            "" if layer.alpha is None else layer.alpha,
        ]
        for group in work_out_agreement(census.agreement)
        for layer in group.layers
    ]
    yield from _table("Agreement before review", ["", "Comparisons", "Layer", "F1", "Krippendorff's alpha"], agreement)


def _table(title: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    yield f"\n## {title}\n"
    if not (body := list(rows)):
        yield "None."
        return
    for row in (heads, ["---"] * len(heads), *body):
        yield f"| {' | '.join(_plain(own) if isinstance(own, str) else f'{own:,}' for own in row)} |"


def _plain(text: str) -> str:
    return re.sub(r"([\\`*_|<>\[\]&])", r"\\\1", " ".join(text.split()))
