"""From Finish to new suggestions on the next ten documents, on a real site with its workers."""

import re
import shlex
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from statistics import median

from benchmarks import site
from benchmarks.corpus import SCHEMA, Corpus
from benchmarks.figures import Figure
from eventx.changes import Change
from eventx.document import Document
from eventx.items import flatten
from eventx.scoring import mean_f1, score
from eventx.splits import Split
from modeling import train_model

# Just short of the growth that brings a fresh start, so the model has taken in as many documents as it ever does.
IMPORTED = 168
NEXT = 10
TIMED = 10


def measure(corpus: Corpus, unlabelled: Sequence[Document], baseline: str | None) -> Iterator[Figure]:
    with site.empty_home():
        from annotate.jobs.learning.stored_models import fetch_model
        from annotate.models import Project, Retraining
        from annotate.services.serving import steer
        from annotate.services.training import start_training

        later = corpus.train[IMPORTED:]
        pool = [document.unlabelled() for document in (*later, *unlabelled)]
        project = Project.objects.get(id=site.add_project("CEC", SCHEMA, [*corpus.train[:IMPORTED], *pool]))
        site.add_documents(project.id, corpus.dev, Split.DEV)
        start_training(project=project, model="quick")
        site.run_jobs()
        steer(project=project, retraining=Retraining.QUICK)
        with site.serving(with_workers=True):
            waits = [_finish_and_wait(project.id, document, is_timed=document in later[-TIMED:]) for document in later]
        grown = fetch_model(project.model_versions.latest("number"))
        fresh = train_model("quick", corpus.train, corpus.dev, schema=SCHEMA)
        scores = [score(corpus.test, model.predict(corpus.test), SCHEMA) for model in (grown, fresh)]
    seconds, wins = zip(*waits[-TIMED:], strict=True)
    crf_seconds = _crf_seconds(baseline) if baseline else None
    yield Figure(f"retraining: of the last {TIMED} models, those that went live by themselves", sum(wins))
    if crf_seconds:
        yield Figure("retraining: seconds to train the feature CRF", crf_seconds)
    yield Figure(
        f"retraining: seconds from Finish to suggestions on the next {NEXT}, median",
        median(seconds),
        at_most=crf_seconds,
    )
    yield Figure("retraining: the same, worst", max(seconds))
    yield Figure(
        "retraining: mean F1 lost to training from the start", mean_f1(scores[1]) - mean_f1(scores[0]), at_most=1
    )
    for measure in ("trigger", "mention", "argument", "relation"):
        yield Figure(f"retraining: {measure} F1 lost", scores[1][measure].f1 - scores[0][measure].f1)


def _finish_and_wait(project_id: int, gold: Document, *, is_timed: bool) -> tuple[float, bool]:
    """The seconds, and whether the new model won on dev. A timed loser is made live, so that it suggests."""
    from annotate import selectors
    from annotate.jobs.queueing import ACTIVE
    from annotate.models import Project, User
    from annotate.services.serving import promote, steer
    from annotate.services.work import finish, save_revision

    project, user = Project.objects.get(id=project_id), User.objects.get()
    if is_timed:  # as after the minutes that a person spends on a document
        _wait(lambda: not project.jobs.filter(state__in=ACTIVE).exists())
    document, number = project.documents.get(name=gold.id), project.model_versions.count() + 1
    head = list(
        selectors.in_queue_order(project.strategy, selectors.unfinished(project)).exclude(id=document.id)[:NEXT]
    )
    save_revision(document=document, user=user, work_id=None, based_on=0, change=Change(put=flatten(gold)))
    began = time.perf_counter()
    finish(document=document, user=user, work_id=None, based_on=1)
    _wait(project.model_versions.filter(number=number, verdict__isnull=False).exists)
    has_won = Project.objects.filter(id=project_id, live_model__number=number).exists()
    if not is_timed:
        return 0, has_won
    if not has_won:
        promote(version=project.model_versions.get(number=number))
        steer(project=project, is_held=False)
    renewed = project.documents.filter(id__in=[own.id for own in head], suggestion__lineup__startswith=f"{number} ")
    _wait(lambda: renewed.count() == NEXT)
    return time.perf_counter() - began, has_won


def _wait(is_done: Callable[[], bool]) -> None:
    while not is_done():
        time.sleep(0.05)


def _crf_seconds(command: str) -> float:
    printed = subprocess.run(shlex.split(command), check=True, capture_output=True, text=True).stdout
    return float(re.findall(r"^200 documents.* ([\d.]+) s$", printed, re.MULTILINE)[0])
