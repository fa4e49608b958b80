import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.models import Posting, Suggestion
from tests.annotate.team import LABELS, labels, reports
from tests.corpora import QUAKE

ACTION = QUAKE | {"events": [QUAKE["events"][0] | {"type": "action"}, QUAKE["events"][1]]}


@pytest.fixture
def corpus(lead, import_documents, run_jobs):
    first, second, third = reports(3)
    import_documents(
        QUAKE | first | {"meta": {"source": "新华社", "year": 2008}},
        QUAKE | second,
        ACTION | third,
        {"id": "raw", "text": "GDP 100%_下降"},
        split="train",
    )
    run_jobs()


def names(lead, **query):
    return [row["name"] for row in lead.get("search", **query)["rows"]]


def test_search_by_text_label_words_state_and_metadata(corpus, lead):
    for query, expected in [
        ({"text": "降"}, ["raw"]),
        ({"text": "gdp"}, ["raw"]),
        ({"text": "%_"}, ["raw"]),
        ({"text": "地震", "label": "event:action"}, ["r2"]),
        ({"label": "relation:Causal", "meta_key": "year", "meta_value": "2008"}, ["r0"]),
        ({"words": "地震", "label": "event:emergency"}, ["r0", "r1"]),
        ({"words": "地"}, []),
        ({"state": "unfinished"}, ["raw"]),
        ({"person": "lead"}, []),
        ({"label": "event:action", "meta_value": "2008"}, []),
    ]:
        assert names(lead, **query) == expected, query
    [hit] = lead.get("search", label="argument:subject")["rows"][0]["hits"]
    assert [(own["words"], own["start"]) for own in hit["quotes"]] == [("受伤", 9), ("3人", 7)]
    lead.next()
    assert (names(lead, person="lead"), names(lead, person="lead", label="event:action")) == (["raw"], [])


def test_a_relabelling_is_previewed_makes_the_gold_consistent_and_can_be_undone(corpus, lead, bulk, run_jobs):
    def consistency():
        return lead.get("consistency")["rows"]

    inconsistent = [{"words": "地震", "labels": {"event:emergency": 2, "event:action": 1}}]
    wanted = {"search": {"label": "event:emergency", "words": "地震"}, "new_label": "action"}
    preview = lead.post("bulk/preview", wanted={"action": "relabel", **wanted})
    assert (preview["documents"], preview["items"], consistency()) == (2, 2, inconsistent)
    job = bulk("relabel", **wanted)
    assert (consistency(), names(lead, label="event:action")) == ([], ["r0", "r1", "r2"])
    lead.save(lead.get("search")["rows"][0]["id"], put=[LABELS[2] | {"type": "movement"}])
    undoing = lead.post(f"jobs/{job['id']}/undo")
    run_jobs()
    assert lead.get(f"jobs/{undoing['id']}")["summary"]["en"].endswith("1. Left as they were: 1.")
    assert consistency()[0]["labels"] == {"event:action": 1, "event:emergency": 1, "event:movement": 1}
    assert lead.ask("post", f"jobs/{job['id']}/undo").status_code == 409


def test_a_relabelling_leaves_an_item_whose_links_the_new_label_forbids(corpus, lead, bulk):
    wanted = {"search": {"label": "mention:Location"}, "new_label": "Time"}
    assert lead.post("bulk/preview", wanted={"action": "relabel", **wanted})["examples"][0]["is_left"]
    assert bulk("relabel", **wanted)["summary"]["en"].endswith("0. Left as they were: 3.")


def test_the_index_follows_edits_and_merges_and_equals_one_built_anew(corpus, project, lead, run_jobs):
    def index():
        postings = Posting.objects.values_list("term__topic", "term__name", "term__value", "document", "amount")
        return sorted(project.terms.values_list("topic", "name", "value", "total")), sorted(postings)

    lead.save(lead.get("search")["rows"][0]["id"], remove=["e2"])
    state = lead.get("")
    merges = [{"kind": "event", "id": "action", "into": "emergency"}]
    lead.do("put", "schema", {"schema": state["schema"], "based_on": state["schema_version"], "merges": merges})
    run_jobs()
    counts, kept_up = lead.get("dashboard")["dashboard"]["labels"], index()
    assert (counts["event:emergency"], counts["event:stateChange"], "event:action" in counts) == (3, 2, False)
    Posting.objects.all().delete()
    project.terms.all().delete()
    project.documents.update(is_indexed=False)
    lead.post(f"jobs/{project.jobs.filter(kind='index').last().id}/retry")
    run_jobs()
    assert index() == kept_up


@pytest.fixture
def shared_work(project, lead, member, import_documents, run_jobs):
    """Two people differ on one trigger of r0. On r1 both take every suggestion at once."""
    import_documents(*reports(2), split="train")
    lead.do("patch", "workflow", {"overlap_percent": 100})
    Suggestion.objects.create(document=project.documents.get(name="r1"), lineup="1", items=LABELS)
    project.documents.filter(name="r1").update(text=QUAKE["text"] + "。" * 500)
    for person, own in ((member("wang"), LABELS), (member("li"), labels(e1={"type": "action"}))):
        person.annotate(own)
        person.annotate([item | {"origin": "accepted"} for item in LABELS])
    [disagreement] = lead.open(document := lead.next(review=True))["review"]["disagreements"]
    lead.save(document, put=LABELS, reject=[disagreement["key"]])
    lead.finish(document)
    run_jobs()


def test_agreement_is_reported_apart_where_both_began_from_suggestions(shared_work, lead):
    independent, assisted = lead.get("agreement")["groups"]
    assert [(own["measure"], own["f1"]) for own in independent["layers"]] == [
        ("trigger", 50),
        ("mention", 100),
        ("argument", 100),
        ("relation", 100),
    ]
    # Of 30 values, 22 are nothing, 4 stateChange, 2 emergency and 2 action. Four differ from their partner.
    assert independent["layers"][0]["alpha"] == round(1 - 29 * 4 / (30**2 - 22**2 - 4**2 - 2**2 - 2**2), 3)
    assert (assisted["beginning"], assisted["layers"][0]["f1"], assisted["confusions"]) == ("assisted", 100, [])
    assert independent["confusions"] == [{"measure": "trigger", "labels": ["emergency", "action"], "count": 1}]
    [example] = lead.get(
        "agreement/examples", beginning="independent", measure="trigger", one="action", other="emergency"
    )["rows"]
    assert (example["quotes"][0]["words"], dict(zip(example["people"], example["labels"], strict=True))) == (
        "地震",
        {"wang": "emergency", "li": "action"},
    )


def test_the_dashboard_counts_corrections_and_unread_acceptances(shared_work, lead):
    dashboard = lead.get("dashboard")["dashboard"]
    figures = ("name", "finished", "accepted_percent", "unread", "corrections_each", "approved")
    assert [tuple(map(own.get, figures)) for own in dashboard["people"]] == [
        ("lead", 0, None, 0, None, 1),
        ("li", 2, 100, 1, 1, 0),
        ("wang", 2, 100, 1, 0, 0),
    ]
    assert dashboard["days"][-1]["annotated"] == 2


def test_no_list_takes_more_queries_for_more_rows(lead, member, import_documents, run_jobs):
    def queries():
        run_jobs()
        counts = []
        for path in paths:
            with CaptureQueriesContext(connection) as made:
                assert lead.ask("get", path).status_code == 200
            counts.append(len(made))
        return counts

    paths = [
        "documents",
        "documents?state=gold",
        "documents?state=review",
        "my-work?state=finished",
        "audit?routine=true",
        "consistency",
        "dashboard",
    ]
    paths += [
        "search?text=地震",
        "search?label=event:action",
        "agreement",
        "agreement/examples?beginning=independent&measure=trigger&one=action&other=emergency",
    ]
    all_reports, wang, counts = reports(20), member("wang"), []
    lead.do("patch", "workflow", {"overlap_percent": 100})
    for part in (all_reports[:4], all_reports[4:]):
        import_documents(
            *(own | report for own, report in zip([QUAKE, ACTION, {}, {}] * 4, part, strict=False)), split="train"
        )
        for _ in part[::4]:
            lead.annotate()
            wang.annotate(labels(e1={"type": "action"}))
        counts.append(queries())
    assert counts[0] == counts[1]


def test_text_is_found_before_it_is_indexed_and_after_it_is_fixed(lead, import_documents, run_jobs):
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 1100, 37))) + "😀"
    import_documents({"id": "d", "text": text})
    assert names(lead, text=text[3:5]) == ["d"]
    run_jobs()
    assert all(names(lead, text=character) == ["d"] for character in text)
    lead.post(f"documents/{lead.next()}/text", start=0, old="一", new="熊猫")
    assert names(lead, text="熊猫") == ["d"]
