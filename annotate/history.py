"""How a project's scores and its people's effort have gone, in few enough points to plot."""

from dataclasses import dataclass
from itertools import groupby
from statistics import mean

from django.db.models import F, Max

from annotate.models import Project, Work
from eventx.splits import Split

MOST_POINTS = 100
MOST_READ = 1000


@dataclass(frozen=True)
class ScorePoint:
    documents: int
    name: str
    f1: float
    has_too_few_scored: bool


@dataclass(frozen=True)
class EffortPoint:
    finished: int
    is_evaluation: bool
    corrections: float
    seconds: float


def scores(project: Project) -> list[ScorePoint]:
    """For each model, the last version in each stretch of sizes."""
    scored = project.model_versions.filter(evaluated_on__gt=0, origin=None)
    width = 1 + scored.aggregate(most=Max("trained_on", default=0))["most"] // MOST_POINTS
    sizes = scored.order_by("number").values_list("id", "name", "trained_on")
    last = {(name, documents // width): id for id, name, documents in sizes}
    return [
        ScorePoint(own.trained_on, own.name, f1, own.has_too_few_scored)
        for own in scored.filter(id__in=last.values()).order_by("trained_on")
        if (f1 := own.mean_f1) is not None
    ]


def effort(project: Project) -> list[EffortPoint]:
    """The evaluation set is apart, since it shows what a document costs with no suggestions."""
    by_people = project.works.filter(kind=Work.Kind.OWN, annotator__isnull=False, finished_at__isnull=False)
    every = 1 + by_people.count() // MOST_READ
    sample = by_people.alias(turn=F("id") % every).filter(turn=0)
    rows = list(sample.order_by("finished_at").values_list("document__split", "corrections", "active_seconds"))
    width, points = 1 + len(rows) // MOST_POINTS, []
    for start in range(0, len(rows), width):
        stretch = sorted((split == Split.EVALUATION, *costs) for split, *costs in rows[start : start + width])
        for is_evaluation, group in groupby(stretch, lambda row: row[0]):
            _, corrections, seconds = zip(*group, strict=True)
            points.append(EffortPoint(every * (start + len(stretch)), is_evaluation, mean(corrections), mean(seconds)))
    return points
