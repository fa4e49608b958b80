from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.utils import timezone

from annotate.errors import ForbiddenError
from annotate.services.comments import add_comment, delete_comment
from annotate.services.queue import claim_next, reserve_next
from annotate.services.work import finish


def plain(*names):
    return [{"id": name, "text": f"报道{name}"} for name in names]


@pytest.fixture
def pool(project, import_documents):
    import_documents(*plain("sure", "unsure", "middling"), split="train")
    for name, uncertainty in {"sure": 0.1, "unsure": 0.9, "middling": 0.5}.items():
        project.documents.filter(name=name).update(uncertainty=uncertainty)


def test_each_person_gets_the_least_certain_free_document_and_keeps_it(pool, project, annotator, manager):
    names = [claim_next(project=project, user=user).name for user in (annotator, manager, annotator)]
    assert names == ["unsure", "middling", "unsure"]


def test_a_claim_lapses(pool, project, annotator, manager):
    claim_next(project=project, user=annotator)
    project.documents.update(claimed_at=timezone.now() - timedelta(hours=25))
    assert claim_next(project=project, user=manager).name == "unsure"


@pytest.mark.django_db(transaction=True)
def test_people_who_ask_at_once_get_different_documents(pool, project, new_annotator):
    def claim(user):
        try:
            return getattr(claim_next(project=project, user=user), "name", "none")
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        names = threads.map(claim, [new_annotator(name) for name in "abcd"])
    assert sorted(names) == ["middling", "none", "sure", "unsure"]


def test_every_tenth_document_is_of_the_evaluation_set(project, annotator, import_documents):
    import_documents(*plain(*"abcdefghijklm"), split="train")
    import_documents(*plain(*"xy"), split="evaluation")
    served = []
    while document := claim_next(project=project, user=annotator):
        served.append(document.split)
        finish(document=document, user=annotator, work_id=None, based_on=0)
    assert served == ["train"] * 9 + ["evaluation"] + ["train"] * 4 + ["evaluation"]


def test_the_document_loaded_ahead_is_held_only_briefly(pool, project, annotator, manager):
    opened = claim_next(project=project, user=annotator)
    assert reserve_next(project=project, user=annotator, after=opened.id).name == "middling"
    assert claim_next(project=project, user=annotator) == opened
    sure = claim_next(project=project, user=manager)
    assert sure.name == "sure"
    project.documents.update(claimed_at=F("claimed_at") - timedelta(minutes=21))
    assert reserve_next(project=project, user=manager, after=sure.id).name == "middling"


def test_only_looking_at_a_document_reserves_no_other(pool, project, annotator):
    assert reserve_next(project=project, user=annotator, after=project.documents.first().id) is None


def test_a_skipped_document_goes_to_others_until_the_skip_is_taken_back(pool, project, annotator, new_annotator):
    skipped, other = claim_next(project=project, user=annotator), new_annotator("li")
    skip = add_comment(document=skipped, user=annotator, text="garbled", start=None, end=None, is_skip=True)
    project.documents.exclude(id=skipped.id).delete()
    assert claim_next(project=project, user=annotator) is None
    assert claim_next(project=project, user=other) == skipped
    with pytest.raises(ForbiddenError):
        delete_comment(comment=skip, user=other)
    delete_comment(comment=skip, user=annotator)
    project.documents.update(claimed_by=None)
    assert claim_next(project=project, user=annotator) == skipped
