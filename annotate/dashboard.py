"""A project's progress, labels and people, from the index."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date

from django.db.models import Count
from pydantic import BaseModel, Field

from annotate import selectors
from annotate.models import Project, Topic, User


class Day(BaseModel):
    day: date
    annotated: int = Field(description="Gold by the end of that day, without what was imported.")
    imported: int


class Person(BaseModel):
    name: str
    is_member: bool
    assigned: int = Field(description="Documents still to do.")
    finished: int
    seconds_each: float | None = Field(description="Active time, without pauses of over two minutes.")
    characters_a_minute: float | None
    accepted_percent: float | None = Field(description="Of the suggestions that they decided on.")
    unread: int = Field(description="Documents in which they took every suggestion, faster than anyone reads.")
    reviewed: int
    corrections_each: float | None = Field(description="The reviewer's, in a document that was reviewed.")
    approved: int
    tests: int
    test_f1: float | None


class Dashboard(BaseModel):
    days: list[Day]
    labels: dict[str, int] = Field(description="Uses in the gold, by `KIND:ID`.")
    people: list[Person]


def dashboard(project: Project) -> Dashboard:
    rows = project.terms.filter(topic__in=(Topic.GOLD, Topic.LABEL, Topic.PERSON)).values_list(
        "topic", "name", "value", "total"
    )
    terms = defaultdict(list)
    for topic, name, value, total in rows:
        terms[topic].append((name, value, total))
    labels = {name: total for name, _, total in terms[Topic.LABEL]}
    return Dashboard(days=_days(terms[Topic.GOLD]), labels=labels, people=_people(project, terms[Topic.PERSON]))


def _days(terms: Iterable[tuple[str, str, int]]) -> list[Day]:
    days, totals = {}, Counter[str]()
    for day, source, count in sorted(terms):
        totals[source] += count
        days[day] = Day(day=date.fromisoformat(day), annotated=totals[""], imported=totals["imported"])
    return list(days.values())


def _people(project: Project, terms: Iterable[tuple[str, str, int]]) -> list[Person]:
    members = set(project.memberships.values_list("user", flat=True))
    figures = defaultdict[int, Counter[str]](Counter, {id: Counter() for id in members})
    for name, user, total in terms:
        figures[int(user)][name] = total
    assignments = selectors.assignments(project)
    for id, count in assignments.values_list("user").annotate(Count("id")):
        figures[id]["assigned"] = count
    return [
        Person(
            name=user.username,
            is_member=user.id in members or user.is_superuser,
            seconds_each=_ratio(own["seconds"], own["finished"]),
            characters_a_minute=_ratio(60 * own["characters"], own["seconds"]),
            accepted_percent=_ratio(100 * own["accepted"], own["offered"]),
            corrections_each=_ratio(own["corrected"], own["reviewed"]),
            test_f1=_ratio(200 * own["test_right"], own["test_items"]),
            **{name: own[name] for name in ("assigned", "finished", "unread", "reviewed", "approved", "tests")},
        )
        for user in User.objects.filter(id__in=figures).order_by("username")
        for own in [figures[user.id]]
    ]


def _ratio(part: int, whole: int) -> float | None:
    return round(part / whole, 1) if whole else None
