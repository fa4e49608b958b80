import pytest

from annotate import selectors
from annotate.models import Suggestion
from annotate.services.gold import settle_lapsed
from eventx.splits import hash_text
from tests.annotate.team import LABELS, labels, pass_time, reports
from tests.corpora import QUAKE

OTHER = labels(e1={"type": "action"})


@pytest.fixture
def team(lead, member, import_documents, run_jobs):
    def set_up(count=1, **workflow):
        import_documents(*reports(count), split="train")
        lead.do("patch", "workflow", workflow)
        run_jobs()
        return member("wang"), member("li"), member("zhao", "reviewer")

    return set_up


def gold_types(project):
    return [[event.type for event in own.events] for own in selectors.labelled(selectors.gold(project))]


def test_under_review_only_approved_work_is_gold_and_its_annotator_sees_the_corrections(team, project, lead, run_jobs):
    wang, li, zhao = team(reviews=True)
    document = wang.annotate(OTHER)
    assert (gold_types(project), li.next(), lead.get("")["counts"]["review"]) == ([], None, 1)
    assert lead.ask("post", "exports", {"format": "jsonl"}).status_code == 400
    assert (zhao.next(review=True), lead.next(review=True)) == (document, None)
    zhao.save(document, put=[LABELS[2]])
    late = wang.ask("post", f"documents/{document}/revisions", {"change": {"remove": ["m1"]}, **wang.base(document)})
    assert "handed this document in" in late.json()["detail"]
    assert zhao.finish(document)["is_gold"]
    assert gold_types(project) == [["emergency", "stateChange"]]
    run_jobs()
    opened = wang.open(document)
    assert [(own["before"]["type"], own["after"]["type"]) for own in opened["changes"]["changes"]] == [
        ("action", "emergency")
    ]
    assert (opened["standing"], opened["work"]["items"]) == ("locked", OTHER)
    assert wang.get("my-work", state="finished")["rows"][0]["standing"] == "corrected"


def test_a_returned_document_comes_first_and_goes_to_review_again(team, project):
    wang, li, zhao = team(3, reviews=True)
    document = wang.annotate(OTHER)
    wang.next()
    zhao.post(f"documents/{document}/return", to=["wang"], comment="Look at 地震")
    assert (wang.next(), wang.get("my-work")["returned"], zhao.next(review=True)) == (document, 1, None)
    assert li.next() != document
    assert [own["text"] for own in wang.open(document)["comments"]] == ["Look at 地震"]
    wang.annotate()
    zhao.finish(zhao.next(review=True))
    assert gold_types(project) == [["emergency", "stateChange"]]


def test_an_edit_before_review_reaches_the_reviewer_who_cannot_approve_it_unseen(team):
    wang, _, zhao = team(reviews=True)
    document = wang.annotate()
    seen = zhao.base(document)
    wang.save(document, remove=["e2"])
    assert zhao.ask("post", f"documents/{document}/finish", seen).status_code == 409
    assert "e2" not in [item["id"] for item in zhao.open(document)["work"]["items"]]


def test_two_people_get_a_shared_document_at_once_and_agreeing_makes_it_gold(team, project, member):
    wang, li, _ = team(2, overlap_percent=100)
    assert wang.next() == li.next() != member("third").next()
    wang.annotate()
    assert gold_types(project) == []
    li.annotate()
    assert gold_types(project) == [["emergency", "stateChange"]]


def test_a_chosen_share_goes_to_a_second_person_and_never_to_the_first_again(team, project):
    wang, li, _ = team(8, overlap_percent=60)
    while document := wang.next():
        wang.finish(document)
    shared = set(selectors.unfinished(project).values_list("id", flat=True))
    assert 0 < len(shared) < 8
    project.refresh_from_db()
    assert sum(project.people_for(hash_text(str(n))) == 2 for n in range(5000)) == pytest.approx(3000, abs=100)
    assert {li.annotate() for _ in shared} == shared


def test_a_disagreement_is_not_gold_until_each_point_is_settled(team, project):
    wang, li, zhao = team(overlap_percent=100)
    document = wang.annotate()
    li.annotate(OTHER)
    opened = zhao.open(document)
    [disagreement] = opened["review"]["disagreements"]
    assert (gold_types(project), len(opened["work"]["items"]), len(opened["review"]["carried"])) == ([], 4, 2)
    assert "unsettled: 1" in zhao.ask("post", f"documents/{document}/finish", zhao.base(document)).json()["detail"]
    zhao.save(document, put=[disagreement["options"][1]["item"]], reject=[disagreement["key"]])
    zhao.finish(document)
    assert gold_types(project) == [["stateChange", "action"]]


def everything_seen_by(person, document):
    paths = ["my-work", "my-work?state=finished", "documents", "search", "agreement", "dashboard"]
    paths += [f"documents/{document}{part}" for part in ("", "?own=true", "/revisions", "/text")]
    answers = [person.ask("get", path) for path in paths] + [person.ask("post", f"documents/{document}/suggestions")]
    return "".join(answer.content.decode() for answer in answers)


def test_an_annotator_never_sees_anothers_work_on_a_shared_document(team, project):
    wang, li, zhao = team(overlap_percent=100)
    document = wang.next()
    wang.post(f"documents/{document}/comments", text="I say perception")
    wang.annotate(labels(e1={"type": "perception"}))
    seen = everything_seen_by(li, li.next())
    li.annotate(OTHER)
    zhao.post(f"documents/{document}/return", to=["wang"], comment="Why perception?")
    seen += everything_seen_by(li, document)
    wang.finish(wang.next())
    [disagreement] = zhao.open(document)["review"]["disagreements"]
    [theirs] = [own["item"] for own in disagreement["options"] if own["people"] == ["wang"]]
    zhao.save(document, put=[theirs], reject=[disagreement["key"]])
    zhao.finish(document)
    assert "perception" not in seen + everything_seen_by(li, document)
    assert li.open(document)["changes"]["changes"][0]["before"]["type"] == "action"
    for work in project.works.exclude(annotator=li.user):
        body = {"work_id": work.id, "based_on": work.revision, "change": {}}
        assert li.ask("post", f"documents/{document}/revisions", body).status_code == 403


def test_a_newcomer_is_scored_on_gold_that_they_cannot_see_or_change(team, lead, project, import_documents, run_jobs):
    import_documents(QUAKE | {"relations": [{"type": "Follow", "source": "e1", "target": "e2"}]}, split="train")
    wang, *_ = team(3)
    Suggestion.objects.create(
        document=project.documents.get(name="quake"), lineup="1", items=labels(l3={"type": "Follow"})
    )
    lead.do("patch", f"members/{wang.user.memberships.get().id}", {"tests_left": 1})
    opened = wang.open(document := wang.next())
    assert (opened["name"], opened["standing"]) == ("quake", "open")
    seen = everything_seen_by(wang, document)
    wang.save(document, put=OTHER)
    assert wang.finish(document) == {"is_gold": False, "is_outdone": False}
    assert "Follow" not in seen + everything_seen_by(wang, document)
    assert gold_types(project) == [["emergency", "stateChange"]]
    run_jobs()
    [scored] = [own for own in lead.get("dashboard")["dashboard"]["people"] if own["tests"]]
    assert (scored["name"], scored["test_f1"]) == ("wang", round(100 * 5 / 7, 1))
    assert all(wang.open(wang.annotate())["name"] != "quake" for _ in range(3))


def test_batches_are_shared_out_and_lapse_to_the_queue(team, project, bulk, member):
    wang, li, _ = team(5)
    assert bulk("assign", people=["wang", "li"], most=4, days=2)["summary"]["en"] == "Documents assigned (wang, li): 4."
    assert [own["name"] for own in li.get("my-work", state="assigned")["rows"]] == ["r1", "r3"]
    third = member("third")
    assert (third.open(third.annotate())["name"], third.next()) == ("r4", None)
    assert wang.open(wang.annotate())["name"] == "r0"
    pass_time(project, days=3)
    assert third.open(third.next())["name"] == "r1"


def test_with_no_shared_queue_a_document_waits_for_all_to_whom_it_is_assigned(team, project, lead, bulk, run_jobs):
    wang, li, _ = team(is_by_assignment=True)
    assert wang.next() is None
    assert (
        wang.ask("post", f"documents/{project.documents.get().id}/revisions", {"based_on": 0, "change": {}}).status_code
        == 403
    )
    bulk("assign", people=["wang", "li"], to_each=True)
    wang.annotate()
    assert gold_types(project) == []
    lead.do("delete", f"members/{li.user.memberships.get().id}")
    lead.do("delete", f"members/{wang.user.memberships.get().id}")
    run_jobs()
    assert gold_types(project) == [["emergency", "stateChange"]]


def test_edits_that_arrive_after_a_claim_has_lapsed_are_kept(team, project):
    wang, li, _ = team()
    document = wang.next()
    pass_time(project, hours=25)
    li.annotate()
    wang.save(document, put=OTHER)
    assert (wang.open(document)["standing"], len(gold_types(project))) == ("outdone", 1)


def test_a_change_of_workflow_moves_what_waits_and_leaves_gold_alone(team, project, lead, run_jobs):
    wang, *_ = team(2, reviews=True, overlap_percent=100)
    wang.annotate()
    for workflow, count in (({"overlap_percent": 0}, 0), ({"reviews": False}, 1), ({"reviews": True}, 1)):
        lead.do("patch", "workflow", workflow)
        run_jobs()
        assert len(gold_types(project)) == count


@pytest.mark.parametrize("people", [[], ["li"]])
def test_reopened_gold_is_a_draft_with_no_suggestions_until_it_is_finished_again(team, project, bulk, people):
    wang, li, zhao = team()
    document = wang.annotate()
    bulk("reopen", people=people)
    assert (gold_types(project), selectors.open_to_suggestions(project).count(), wang.next()) == ([], 0, None)
    person = li if people else zhao
    assert person.next(review=not people) == document
    person.save(document, remove=["e2"])
    person.finish(document)
    assert gold_types(project) == [["emergency"]]


def test_archived_documents_leave_the_queue_and_the_gold_and_come_back_as_they_were(team, project, lead, bulk):
    wang, *_ = team(2)
    wang.annotate()
    bulk("archive")
    assert (gold_types(project), wang.next(), lead.get("")["counts"]["documents"]) == ([], None, 0)
    assert lead.get("dashboard")["dashboard"]["labels"] == {}
    bulk("restore", search={"state": "archived"})
    assert (len(gold_types(project)), wang.open(wang.next())["name"]) == (1, "r1")


def test_a_restored_document_still_waits_for_all_it_was_assigned_to(team, project, bulk):
    wang, li, _ = team()
    bulk("assign", people=[wang.user.username, li.user.username], to_each=True)
    document = wang.annotate()
    bulk("archive")
    assert (li.next(), li.get("my-work")["assigned"]) == (None, 0)
    bulk("restore", search={"state": "archived"})
    assert (gold_types(project), li.get("my-work")["assigned"], li.next()) == ([], 1, document)


def test_what_was_rejected_stays_so_when_the_text_is_fixed(team, lead):
    wang, *_ = team()
    trigger = {"id": "e4-6", "kind": "event", "type": "emergency", "start": 4, "end": 6}
    wang.save(document := wang.next(), put=[trigger], reject=["m2-4", "e9-11>m7-9:subject", "e4-6>m7-9:subject"])
    lead.post(f"documents/{document}/text", start=0, old="昨日", new="昨天上午")
    assert wang.open(document)["work"]["rejected"] == ["e11-13>m9-11:subject", "e4-6>m9-11:subject", "m4-6"]


def test_labels_follow_a_fixed_text_even_from_an_editor_that_has_the_old_one(team, project, lead):
    wang, *_ = team()
    wang.save(document := wang.next(), put=LABELS[:1])
    lead.post(f"documents/{document}/text", start=0, old="昨日", new="昨天上午")
    wang.post(f"documents/{document}/revisions", change={"put": LABELS[1:]}, text_version=1, **wang.base(document))
    wang.finish(document)
    [gold] = selectors.labelled(selectors.gold(project))
    assert [gold.text[own.start : own.end] for own in gold.mentions] == ["成都", "3人"]
    assert wang.get(f"documents/{document}/revisions")[0]["change"]["put"][0]["start"] == 4
    for old, cause in (("成都", "all the words of a label"), ("重庆", "not there")):
        assert (
            cause
            in lead.ask("post", f"documents/{document}/text", {"start": 4, "old": old, "new": ""}).json()["detail"]
        )
    assert [own["old"] for own in lead.get(f"documents/{document}/text")] == ["昨日"]


@pytest.mark.parametrize("by", ["merging labels", "fixing the text"])
def test_an_item_whose_disagreement_ends_is_in_the_gold(team, project, lead, run_jobs, by):
    wang, li, _ = team(overlap_percent=100)
    document = wang.annotate()
    li.annotate(OTHER if by == "merging labels" else labels(e1={"end": 7}))
    if by == "merging labels":
        state, merges = lead.get(""), [{"kind": "event", "id": "action", "into": "emergency"}]
        lead.do("put", "schema", {"schema": state["schema"], "based_on": state["schema_version"], "merges": merges})
    else:
        lead.post(f"documents/{document}/text", start=6, old="，", new="")
    run_jobs()
    assert [sorted(own) for own in gold_types(project)] == [["emergency", "stateChange"]]


def test_gold_from_before_review_was_turned_on_survives_being_a_test(team, project, lead):
    wang, li, _ = team(2)
    documents = {wang.annotate(), wang.annotate()}
    lead.do("patch", "workflow", {"reviews": True})
    lead.do("patch", f"members/{li.user.memberships.get().id}", {"tests_left": 2})
    assert {li.annotate(OTHER), li.annotate(OTHER)} == documents
    assert gold_types(project) == [["emergency", "stateChange"]] * 2


def test_skipping_a_returned_document_does_not_make_the_other_side_gold(team, project, bulk):
    wang, li, zhao = team()
    bulk("assign", people=["wang", "li"], to_each=True)
    document = wang.annotate()
    li.annotate(OTHER)
    zhao.post(f"documents/{document}/comments", text="This word", start=4, end=6)
    zhao.post(f"documents/{document}/return", to=["wang"], comment="Sure?")
    assert [own["text"] for own in wang.open(document)["comments"]] == ["This word", "Sure?"]
    wang.post(f"documents/{document}/comments", text="No idea", is_skip=True)
    assert (gold_types(project), zhao.next()) == ([], document)


def test_agreement_is_of_what_was_first_handed_in(team, lead, run_jobs):
    wang, li, zhao = team(overlap_percent=100)
    document = wang.annotate()
    li.annotate(OTHER)
    zhao.post(f"documents/{document}/return", to=["li"], comment="It is an emergency")
    li.annotate()
    run_jobs()
    assert lead.get("agreement")["groups"][0]["layers"][0]["f1"] == 50


def test_reopened_gold_neither_traps_its_annotator_nor_yields_to_an_old_draft(team, project, bulk):
    wang, li, zhao = team()
    wang.save(document := wang.next(), put=LABELS[:1])
    pass_time(project, hours=25)
    li.annotate()
    bulk("reopen")
    assert (wang.finish(document)["is_outdone"], gold_types(project)) == (True, [])
    zhao.finish(document)
    bulk("reopen", people=["zhao"])
    bulk("unassign")
    assert li.next() is None
    bulk("assign", people=["li"])
    assert (li.annotate(), len(gold_types(project))) == (document, 1)


def test_a_lapsed_assignment_holds_nothing_up(team, project, bulk):
    wang, *_ = team(is_by_assignment=True)
    bulk("assign", people=["wang", "li"], to_each=True, days=1)
    wang.annotate()
    pass_time(project, days=2)
    settle_lapsed()
    assert len(gold_types(project)) == 1


def test_batches_fill_each_shared_document_once(team, project, bulk):
    team(4, overlap_percent=100)
    for people in (["wang"], ["wang"], ["li", "zhao"]):
        bulk("assign", people=people, most=2)
    assert [own.claims.count() for own in project.documents.order_by("id")] == [2, 2, 1, 1]


def test_an_annotator_sees_a_managers_edit_of_their_gold_and_cannot_undo_it(team, lead):
    wang, *_ = team()
    lead.save(document := wang.annotate(), remove=["m1"])
    opened = wang.open(document)
    assert (opened["standing"], [own["before"]["id"] for own in opened["changes"]["changes"]]) == ("locked", ["m1"])


def test_importing_a_file_again_after_typos_were_fixed_adds_nothing(project, lead, import_documents):
    import_documents(*reports(1))
    document = project.documents.get().id
    lead.post(f"documents/{document}/text", start=0, old="昨日", new="昨天上午")
    lead.post(f"documents/{document}/text", start=4, old="成都", new="重庆")
    assert import_documents(*reports(1)).summary["en"] == "Documents added: 0. Duplicates skipped: 1."
