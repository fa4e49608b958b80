import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.db.models import F

from annotate.errors import ForbiddenError
from annotate.services.comments import add_comment, delete_comment
from annotate.services.queue import claim_next, reserve_next
from annotate.services.serving import steer
from annotate.services.work import finish, save_revision
from eventx.changes import Change
from eventx.items import Item
from tests.annotate.team import pass_time


def plain(*names):
    return [{"id": name, "text": f"报道{name}"} for name in names]


@pytest.fixture
def pool(project, import_documents):
    import_documents(*plain("sure", "unsure", "middling"), split="train")
    for name, uncertainty in {"sure": 0.1, "unsure": 0.9, "middling": 0.5}.items():
        project.documents.filter(name=name).update(uncertainty=uncertainty)
    steer(project=project, strategy="least-confident")


def test_each_person_gets_the_least_certain_free_document_and_keeps_it(pool, project, annotator, manager):
    names = [claim_next(project=project, user=user).name for user in (annotator, manager, annotator)]
    assert names == ["unsure", "middling", "unsure"]


def test_a_claim_lapses(pool, project, annotator, manager):
    claim_next(project=project, user=annotator)
    pass_time(project, hours=25)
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


@pytest.mark.django_db(transaction=True)
def test_the_queue_does_not_look_empty_while_a_job_has_its_rows_locked(pool, project, annotator):
    def claim():
        try:
            return claim_next(project=project, user=annotator)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as threads, transaction.atomic():
        list(project.documents.select_for_update(no_key=True))
        asked = threads.submit(claim)
        time.sleep(0.5)
    assert asked.result().name == "unsure"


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
    pass_time(project, minutes=21)
    assert reserve_next(project=project, user=manager, after=sure.id).name == "middling"


def test_a_document_opened_from_a_list_goes_to_no_one_else_and_reserves_no_other(pool, project, annotator, manager):
    for name in ("unsure", "sure"):
        assert reserve_next(project=project, user=manager, after=project.documents.get(name=name).id) is None
    assert [claim_next(project=project, user=user).name for user in (annotator, manager)] == ["middling", "unsure"]


def test_each_strategy_serves_its_own_order_and_says_why(project, annotator, import_documents):
    def served(strategy):
        steer(project=project, strategy=strategy)
        project.documents.update(gold=None, stage="unfinished")
        annotator.works.all().delete()
        while document := claim_next(project=project, user=annotator):
            yield document.name, document.reason["en"]
            finish(document=document, user=annotator, work_id=None, based_on=0)

    import_documents(*plain(*"abcdefg"), split="train")
    by_hash = list(project.documents.order_by("text_hash").values_list("name", flat=True))
    for priority, name in enumerate(by_hash, 1):
        project.documents.filter(name=name).update(priority=priority, reason={"en": "Ranked.", "zh": ""})
    by_gain = dict(served("gain"))
    assert list(by_gain) == [*by_hash[:1:-1], *by_hash[:2]]
    assert [reason[:6] for reason in by_gain.values()] == ["Ranked"] * 5 + ["Drawn ", "Ranked"]
    assert list(dict(served("in-order"))) == list("abcdefg")
    assert list(served("random")) == [(name, "Drawn at random.") for name in by_hash]


def test_a_documents_cost_leaves_out_long_pauses(pool, project, annotator, manager, client_of):
    def wait(seconds):
        project.claims.update(touched_at=F("touched_at") - timedelta(seconds=seconds))

    document = claim_next(project=project, user=annotator)
    wait(30)
    drawn = Item(id="m", kind="mention", type="Time", start=0, end=1, origin="drawn")
    accepted = Item(id="n", kind="mention", type="Time", start=1, end=2, origin="accepted")
    save_revision(
        document=document,
        user=annotator,
        work_id=None,
        based_on=0,
        change=Change(put=[drawn, accepted], reject=["e0-2"]),
    )
    wait(3600)
    finish(document=document, user=annotator, work_id=None, based_on=1)
    [point] = client_of(manager).get(f"/api/projects/{project.id}/learning/history").json()["effort"]
    assert (point["corrections"], point["seconds"]) == (2, pytest.approx(30 + 120, abs=5))


def test_a_skipped_document_goes_to_others_until_the_skip_is_taken_back(pool, project, annotator, new_annotator):
    skipped, other = claim_next(project=project, user=annotator), new_annotator("li")
    skip = add_comment(document=skipped, user=annotator, text="garbled", start=None, end=None, is_skip=True)
    project.documents.exclude(id=skipped.id).delete()
    assert claim_next(project=project, user=annotator) is None
    assert claim_next(project=project, user=other) == skipped
    with pytest.raises(ForbiddenError):
        delete_comment(comment=skip, user=other)
    delete_comment(comment=skip, user=annotator)
    pass_time(project, hours=25)
    assert claim_next(project=project, user=annotator) == skipped
