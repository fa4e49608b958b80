"""Keep near-copies of the evaluation set out of training, where they would flatter every score."""

from annotate import selectors
from annotate.jobs.attempt import Attempt
from annotate.models import Document
from eventx.messages import Message
from eventx.near_copies import CopyFinder
from eventx.splits import Split

COMPARING = Message("Looking for copies of the evaluation set", "正在查找评测集的重复文档")
DOCUMENTS_PER_STEP = 500


def mark_copies(attempt: Attempt) -> None:
    """Each gold document is compared once, and again after an import has added to the evaluation set."""
    evaluation = selectors.evaluation_set(attempt.project)
    unchecked = selectors.gold(attempt.project).exclude(split=Split.EVALUATION).filter(copies_evaluation=None)
    total, done = unchecked.count(), 0
    texts: dict[int, str] = {}
    finder = CopyFinder(texts)
    while step := dict(unchecked.values_list("id", "text")[:DOCUMENTS_PER_STEP]):
        attempt.progress(COMPARING, done, total)
        if evaluation.count() != len(texts):
            texts = dict(evaluation.values_list("id", "text"))
            finder = CopyFinder(texts)
        copies = [id for id, text in step.items() if texts and finder.copies_of(text)]
        with attempt.writing():
            if evaluation.count() == len(texts):
                Document.objects.filter(id__in=step).update(copies_evaluation=False)
                Document.objects.filter(id__in=copies).update(copies_evaluation=True)
        done += len(step)
