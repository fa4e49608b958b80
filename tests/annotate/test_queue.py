from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from annotate.services.queue import claim_next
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
