from concurrent.futures import ThreadPoolExecutor
from functools import reduce

import pytest
from django.db import connection

from annotate import selectors
from annotate.models import Project, Revision, Work
from annotate.services.projects import create_project
from annotate.services.work import finish
from eventx.changes import Annotation, Change
from eventx.messages import EventXError
from tests.corpora import QUAKE

PLACE = {"id": "m", "kind": "mention", "type": "Location", "start": 2, "end": 4}
QUAKE_EVENT = {"id": "e", "kind": "event", "type": "emergency", "start": 4, "end": 6}
WHERE = {"id": "a", "kind": "argument", "type": "location", "source": "e", "target": "m"}


@pytest.fixture
def url(project, import_documents):
    import_documents({"id": "d", "text": QUAKE["text"]}, split="train")
    return f"/api/projects/{project.id}/documents/{project.documents.get().id}"


@pytest.fixture
def save(url, annotator, client_of):
    def post(based_on, user=annotator, extra=None, **change):
        return client_of(user).post(f"{url}/revisions", {"based_on": based_on, "change": change, **(extra or {})})

    return post


def gold_of(project):
    return list(selectors.labelled(selectors.gold(project)))


def test_revisions_hold_only_their_edits_and_replay_to_the_work(save):
    save(0, put=[PLACE, QUAKE_EVENT, WHERE])
    save(1, remove=["m"], reject=["m"])
    changes = list(Revision.objects.order_by("number").values_list("change", flat=True))
    assert changes[1] == {"remove": ["m"], "reject": ["m"]}
    assert reduce(Annotation.after, map(Change.model_validate, changes), Annotation()) == Work.objects.get().annotation(
        Project.objects.get().merges
    )
    assert Work.objects.get().items == [QUAKE_EVENT]


def test_a_stale_save_is_refused(save):
    save(0, put=[PLACE])
    assert save(0, put=[QUAKE_EVENT]).status_code == 409
    assert Work.objects.get().items == [PLACE]


def test_a_save_sent_twice_is_stored_once(save):
    answers = [save(0, put=[PLACE], extra={"request_id": "r"}).json() for _ in range(2)]
    assert answers[0] == answers[1]
    assert Revision.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_of_saves_that_race_exactly_one_wins(save):
    def race(number):
        try:
            return save(0, put=[PLACE | {"id": str(number)}]).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(race, range(4))) == [201, 409, 409, 409]


@pytest.mark.parametrize(
    ("items", "cause"),
    [
        ([PLACE | {"end": 99}], "ends at 99, but the text has 12 characters"),
        ([PLACE | {"type": "City"}], "no mention type “City”"),
        ([WHERE], "points at e, which does not exist"),
        ([PLACE, QUAKE_EVENT, WHERE | {"type": "time"}], "does not let Location be the time of emergency"),
        ([PLACE | {"kind": "thing"}], "kind"),
        ([PLACE | {"id": "\0"}], "NUL"),
        ([QUAKE_EVENT | {"details": {"extent": 7}}], "extent"),
        ([QUAKE_EVENT | {"details": {"trigger": 7}}], "trigger"),
    ],
)
def test_a_bad_change_is_refused_with_its_cause(save, items, cause):
    response = save(0, put=items)
    assert response.status_code == 400
    assert cause in response.json()["detail"]
    assert not Work.objects.exists()


def test_a_save_meant_for_another_account_is_refused(save, manager):
    assert save(0, put=[PLACE], extra={"author": manager.id}).status_code == 401


def test_work_is_gold_only_once_finished(save, url, project, annotator, client_of):
    save(0, put=[PLACE])
    assert gold_of(project) == []
    assert client_of(annotator).post(f"{url}/finish", {"based_on": 0}).status_code == 409
    assert client_of(annotator).post(f"{url}/finish", {"based_on": 1}).json()["is_gold"]
    [gold] = gold_of(project)
    assert ([mention.type for mention in gold.mentions], gold.events, gold.relations) == (["Location"], [], [])


def test_a_second_finish_that_disagrees_keeps_both_and_sends_the_document_to_review(
    save, url, project, annotator, manager, client_of
):
    save(0, put=[PLACE])
    save(0, user=manager, put=[QUAKE_EVENT])
    for user in (annotator, manager):
        client_of(user).post(f"{url}/finish", {"based_on": 1})
    assert gold_of(project) == []
    assert client_of(manager).get(url).json()["review"]["people"] == ["wang", "lead"]
    assert client_of(annotator).get(url).json()["work"]["items"] == [PLACE]


def test_only_a_manager_may_correct_someone_elses_gold(
    save, url, project, manager, annotator, new_annotator, client_of
):
    work = {"work_id": save(0, put=[PLACE]).json()["work_id"]}
    assert save(1, user=manager, extra=work, put=[QUAKE_EVENT]).status_code == 403
    client_of(annotator).post(f"{url}/finish", {"based_on": 1})
    assert save(1, user=new_annotator("li"), extra=work, put=[QUAKE_EVENT]).status_code == 403
    assert save(1, user=manager, extra=work, put=[QUAKE_EVENT]).status_code == 201
    assert len(gold_of(project)[0].events) == 1
    assert Revision.objects.get(number=2).author == manager


def test_a_manager_with_a_draft_still_opens_the_gold(save, url, manager, annotator, client_of):
    save(0, put=[PLACE])
    save(0, user=manager, put=[QUAKE_EVENT])
    assert client_of(manager).get(url).json()["other_claimant"] == "wang"
    client_of(annotator).post(f"{url}/finish", {"based_on": 1})
    assert client_of(manager).get(url).json()["work"]["items"] == [PLACE]
    assert client_of(manager).get(url, {"own": True}).json()["work"]["items"] == [QUAKE_EVENT]


def test_an_annotator_cannot_take_over_a_document_that_another_holds(save, url, new_annotator, client_of):
    save(0, put=[PLACE])
    other = client_of(new_annotator("li"))
    assert other.get(url).status_code == other.post(f"{url}/finish", {"based_on": 0}).status_code == 403


def test_finishing_vouches_only_for_the_layers_that_the_schema_has(manager, import_documents):
    import_documents({"id": "d", "text": "乙"}, into=(blank := create_project(name="blank")))
    waiting = blank.documents.get()
    with pytest.raises(EventXError, match="no labels yet"):
        finish(document=waiting, user=manager, work_id=None, based_on=0)
    import_documents(
        {"id": "e", "text": "甲", "mentions": [{"id": "m", "type": "人", "start": 0, "end": 1}]}, into=blank
    )
    assert finish(document=waiting, user=manager, work_id=None, based_on=0).layers == ["mentions"]
