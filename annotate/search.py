"""Finding documents, and the places in them."""

import re
from collections.abc import Iterator
from typing import Literal

from django.db.models import Exists, OuterRef, Q, QuerySet
from pydantic import BaseModel, ConfigDict, Field

from annotate import selectors
from annotate.models import Document, Posting, Project, Stage, Topic, Work
from annotate.models.documents import is_live
from annotate.text_search import has_text
from eventx.items import ItemFields, label_key, words_of
from eventx.quoting import Quote, quote

LONGEST_VALUE = 200  # that the index holds


class Search(BaseModel):
    """All that is given must hold. Labels are looked for in the gold."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    text: str = Field("", max_length=200, description="Words in the name or the text, in either case.")
    label: str = Field("", max_length=400, description="`KIND:ID` of a type, a role or a relation.")
    words: str = Field("", max_length=LONGEST_VALUE, description="Exactly the words of a trigger or a mention.")
    person: str = Field("", max_length=150, description="Someone who has worked on it, or holds it.")
    state: Literal["", "unfinished", "review", "disputed", "gold", "archived"] = Field(
        "", description="Blank means any but archived."
    )
    meta_key: str = Field("", max_length=LONGEST_VALUE)
    meta_value: str = Field("", max_length=LONGEST_VALUE, description="Blank means any.")

    def documents(self, project: Project, *, or_unindexed: bool = False) -> QuerySet[Document]:
        """`or_unindexed` adds those whose labels have changed too lately for the index to know."""
        found = selectors.published(project).filter(has_text(self.text))
        if self.state == "disputed":
            found = found.filter(stage=Stage.REVIEW, is_disputed=True)
        else:
            found = found.filter(stage=self.state) if self.state else found.exclude(stage=Stage.ARCHIVED)
        is_narrowed = bool(self.person)
        if self.person:
            works = Work.objects.filter(project=project, annotator__username=self.person)
            claims = project.claims.filter(is_live(), user__username=self.person)
            found = found.filter(id__in=works.values("document").union(claims.values("document"), all=True))
        if self.meta_key or self.meta_value:
            found = found.filter(_among(_postings(project, Topic.META, self.meta_key, self.meta_value), is_narrowed))
            is_narrowed |= bool(self.meta_value)
        if self.label or self.words:
            has_label = _among(self.postings(project), is_narrowed)
            found = found.filter(has_label | Q(is_indexed=False) if or_unindexed else has_label)
        return found

    def postings(self, project: Project) -> QuerySet[Posting]:
        return _postings(project, Topic.WORDS if self.words else Topic.LABEL, self.label, self.words)

    def items(self, text: str, items: list[ItemFields]) -> list[ItemFields]:
        return [
            item
            for item in items
            if self.label in ("", label_key(item)) and (not self.words or words_of(item, text) == self.words)
        ]

    def hits(self, document: Document, items: list[ItemFields]) -> Iterator[tuple[ItemFields | None, list[Quote]]]:
        """An event with no trigger is shown by its first argument."""
        if not (self.label or self.words):
            matches = re.finditer(re.escape(self.text), document.text, re.IGNORECASE) if self.text else ()
            yield from ((None, [quote(document.text, *match.span())]) for match in matches)
            return
        by_id: dict[str | None, ItemFields] = {item["id"]: item for item in items}
        for item in self.items(document.text, items):
            arguments = (own for own in items if own.get("source") == item["id"])
            stand_in = item if "start" in item or "source" in item else next(arguments, item)
            ends = (by_id.get(id) for id in (stand_in["id"], stand_in.get("source"), stand_in.get("target")))
            yield item, [quote(document.text, end["start"], end["end"]) for end in ends if end and "start" in end]


def finished_by(project: Project, username: str) -> Q:
    works = project.works.filter(annotator__username=username, kind=Work.Kind.OWN, finished_at__isnull=False)
    return Q(id__in=works.values("document"))


def _among(postings: QuerySet[Posting], is_narrowed: bool) -> Q:
    """Of few documents, it is quicker to look each one up than to list all of a common term's."""
    return Q(Exists(postings.filter(document=OuterRef("id")))) if is_narrowed else Q(id__in=postings.values("document"))


def _postings(project: Project, topic: Topic, name: str, value: str) -> QuerySet[Posting]:
    terms = project.terms.filter(topic=topic, value=value)
    return Posting.objects.filter(term__in=terms.filter(name=name) if name else terms)
