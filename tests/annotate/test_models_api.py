"""What a manager does on the models page."""

import io
import zipfile

import pytest

from annotate.jobs.attempt import Attempt
from annotate.jobs.learning.preannotating import preannotate
from annotate.models import Project, Suggestion, User
from annotate.services import training as training_services
from annotate.services.serving import steer
from eventx.document import Document
from eventx.items import flatten
from modeling import load_model
from tests.annotate.learning_project import LABELLED, PLAIN, annotate, bare, live, names

pytestmark = pytest.mark.usefixtures("tiny_models")


@pytest.fixture
def call(project, manager, client_of):
    steer(project=project, retraining="off")
    client = client_of(manager)
    return lambda method, path, body=None: getattr(client, method)(
        f"/api/projects/{project.id}/{path}".rstrip("/"), body
    )


@pytest.fixture
def train(call, run_jobs):
    def run(model="quick", **settings):
        job = call("post", "trainings", {"model": model, "settings": settings}).json()
        run_jobs()
        return call("get", f"jobs/{job['id']}").json()

    return run


def test_what_cannot_be_trained_is_said_beforehand(call, import_documents):
    import_documents(LABELLED[0], split="evaluation")
    assert "kept back" in call("get", "learning").json()["trainable"][0]["obstacle"]["en"]
    assert "kept back" in call("post", "trainings", {"model": "quick"}).json()["detail"]
    import_documents({key: LABELLED[1][key] for key in ("id", "text", "mentions")}, split="train")
    joint = call("get", "learning").json()["trainable"][0]
    assert (joint["obstacle"], joint["unlearned"]) == (None, ["events", "arguments", "relations"])


@pytest.mark.parametrize(
    ("settings", "status", "named"),
    [
        ({"epochs": "many"}, 400, "epochs"),
        ({"colour": 1}, 400, "colour"),
        ({"encoder": "/"}, 403, "encoder"),
        ({"teacher": "/"}, 403, "teacher"),
    ],
)
def test_a_bad_setting_is_refused_by_name(call, import_documents, settings, status, named):
    import_documents(LABELLED[0], split="train")
    response = call("post", "trainings", {"model": "joint", "settings": settings})
    assert (response.status_code, named in response.json()["detail"]) == (status, True)


def test_a_version_tells_its_settings_curves_gold_and_errors(project, call, train, import_documents):
    import_documents(*LABELLED[:2], split="train")
    import_documents(LABELLED[2], split="dev")
    import_documents(LABELLED[3], split="evaluation")
    job = train(seed="7", min_steps="60", depths="0.5, 1")
    assert [point["step"] for point in job["curve"] if "dev_f1" in point] == [50, 60]
    assert job["curve"][-1]["loss"] < job["curve"][0]["loss"]
    version = call("get", "models/1").json()
    assert (version["settings"]["seed"], version["settings"]["depths"], version["has_too_few_scored"]) == (
        "7",
        "0.5,1.0",
        True,
    )
    assert {row["name"] for row in call("get", "models/1/gold").json()["rows"]} == names(*LABELLED[:2])
    missed = next(own for own in version["breakdowns"][0]["confusions"] if own["gold"] and not own["predicted"])
    errors = call("get", "models/1/errors", {"measure": "trigger", "gold": missed["gold"], "predicted": ""}).json()
    assert errors["count"] == missed["count"]
    assert errors["rows"][0]["document_id"] == project.documents.get(split="evaluation").id


def test_downloaded_weights_predict_as_the_site_does(call, train, import_documents, run_jobs, tmp_path):
    import_documents(LABELLED[0], split="train")
    assert "no live model yet" in call("post", "predictions", {"text": "地震"}).json()["detail"]
    train(min_steps=100)
    now = call("get", "").json()
    now["schema"]["event_types"][0]["code"] = "突发"
    call("put", "schema", {"schema": now["schema"], "based_on": now["schema_version"]})
    zipfile.ZipFile(io.BytesIO(b"".join(call("get", "models/1/weights")))).extractall(tmp_path)
    [expected] = load_model(tmp_path).annotate([LABELLED[0]["text"]])
    waiting = call("post", "predictions", {"text": LABELLED[0]["text"], "wait": 0})
    run_jobs()
    result = call("get", f"jobs/{waiting.json()['id']}").json()["result"]
    assert (waiting.status_code, "突发" in [event.type for event in expected.events]) == (202, True)
    assert flatten(Document.model_validate(result)) == flatten(expected)


def test_old_weights_are_pruned_but_never_those_that_serve(call, train, import_documents, settings):
    import_documents(LABELLED[0], split="train")
    for _ in range(3):
        train()
    call("put", "learning/layers", {"layers": {"mentions": 1}})
    settings.MODEL_BYTES_PER_PROJECT = 0
    train()
    assert [(row["number"], row["has_weights"]) for row in call("get", "models").json()["rows"]] == [
        (4, True),
        (3, True),
        (2, False),
        (1, True),
    ]
    assert call("post", "models/2/promote").status_code == call("get", "models/2/weights").status_code == 409


def test_a_layer_is_served_by_the_model_chosen_for_it(project, call, train, import_documents, run_jobs):
    import_documents(LABELLED[0], {"id": "alike", "text": LABELLED[0]["text"] + "。"}, split="train")
    train(min_steps=150)
    train(min_steps=150, link_threshold=0.999999, link_learning_rate=1e-9)
    assert {item["kind"] for item in Suggestion.objects.get().items} == {"mention", "event"}
    call("put", "learning/layers", {"layers": {"arguments": 1}})
    run_jobs()
    suggestion = Suggestion.objects.get()
    assert (suggestion.lineup, {item["kind"] for item in suggestion.items}) == (
        "2 2 1 2",
        {"mention", "event", "argument"},
    )
    assert call("put", "learning/layers", {"layers": {"colours": 1}}).status_code == 400


def test_a_model_of_links_never_goes_live_and_serves_on_the_live_models_spans(
    project, call, train, import_documents, run_jobs
):
    import_documents(LABELLED[0], {"id": "alike", "text": LABELLED[0]["text"] + "。"}, split="train")
    import_documents(LABELLED[1], split="evaluation")
    call("post", "trainings", {"model": "bigru-matt", "settings": {"min_steps": 60, "gru_width": 16}})
    run_jobs()
    assert live(project) is None
    assert call("post", "models/1/promote").status_code == call("post", "models/1/score").status_code == 400
    train(min_steps=150, link_threshold=0.999999, link_learning_rate=1e-9)
    call("post", "models/1/promote")
    call("post", "models/1/score")
    run_jobs()
    suggestion = Suggestion.objects.get()
    assert (live(project).number, suggestion.lineup) == (2, "2 2 1 2")
    assert {item["kind"] for item in suggestion.items} == {"mention", "event", "argument"}
    assert call("get", "models/1").json()["headline"] == ["argument"]


def test_a_projects_own_words_carry_over_to_the_next_training(project, call, import_documents, run_jobs):
    import_documents(LABELLED[0], split="train")
    for words in ({"words": "甲乙 丙丁"}, {}, {"words": ","}):
        call("post", "trainings", {"model": "fb-lattice", "settings": {"epochs": 1, "min_steps": 1} | words})
        run_jobs()
    kept = [version.settings["words"] for version in project.model_versions.order_by("number")]
    assert kept == [["甲乙", "丙丁"], ["甲乙", "丙丁"], []]


def test_two_workers_share_pre_annotating_everything(project, call, train, import_documents, monkeypatch):
    monkeypatch.setattr(training_services, "DOCUMENTS_IN_A_PART", 3)
    import_documents(LABELLED[0], split="train")
    train()
    import_documents(*PLAIN, split="train")
    whole = call("post", "preannotations", {}).json()["id"]
    first, second = (Attempt.claim(part.id) for part in project.jobs.filter(kind="preannotate"))
    assert call("post", "preannotations", {}).status_code == 409
    preannotate(first)
    assert [call("get", f"jobs/{whole}").json()[key] for key in ("state", "done", "total")] == ["running", 2, 4]
    preannotate(second)
    assert (call("get", f"jobs/{whole}").json()["state"], Suggestion.objects.count()) == ("done", 4)


def test_the_small_model_learns_from_the_pool_and_then_pre_annotates_it(project, call, import_documents, run_jobs):
    import_documents(LABELLED[0], *PLAIN, split="train")
    job = call("post", "trainings", {"model": "joint", "settings": {"size": "small"}, "then_preannotate": True}).json()
    run_jobs()
    assert any("Labelling text" in line["text"]["en"] for line in call("get", f"jobs/{job['id']}").json()["log"])
    assert project.jobs.get(kind="preannotate").state == "done"
    assert call("get", "learning").json()["stored"][0]["is_small"]


def test_a_cancelled_training_can_be_tried_again(project, call, import_documents, run_jobs):
    import_documents(LABELLED[0], split="train")
    job = call("post", "trainings", {"model": "quick", "settings": {"seed": 3}}).json()["id"]
    call("post", f"jobs/{job}/cancel")
    call("post", f"jobs/{job}/retry")
    run_jobs()
    assert live(project).settings["seed"] == 3


def test_a_new_project_keeps_the_model_and_is_shown_nothing_that_it_learned(
    project, manager, call, train, import_documents, run_jobs
):
    import_documents(*LABELLED[:2], split="train")
    train()
    assert call("post", "models/1/projects", {"name": "next"}).status_code == 403
    User.objects.update(is_superuser=True)
    offshoot = Project.objects.get(id=call("post", "models/1/projects", {"name": "next"}).json()["id"])
    import_documents(*bare(*LABELLED[1:3]), PLAIN[0], into=offshoot, split="train")
    annotate(offshoot, manager, LABELLED[2])
    run_jobs()
    assert (live(offshoot).number, offshoot.model_versions.count(), offshoot.schema()) == (1, 2, project.schema())
    assert Suggestion.objects.get().document.name == PLAIN[0]["id"]


def test_a_likely_mistake_changes_gold_only_when_accepted_and_stays_dismissed(
    project, manager, call, import_documents, run_jobs
):
    def check():
        call("post", "checks")
        run_jobs()
        return call("get", "mistakes").json()["rows"]

    def quake(number, place_type="Location"):
        trigger = {"id": "e", "type": "emergency", "trigger": {"start": 2, "end": 4}}
        place = {"id": "m", "type": place_type, "start": 0, "end": 2}
        return {"id": str(number), "text": f"成都地震{number}", "events": [trigger], "mentions": [place]}

    import_documents(quake(0, "Time"), quake(1, "Means"), *map(quake, range(2, 18)), split="train")
    import_documents({**quake(99, "Time"), "text": "北海火灾之后"}, split="evaluation")
    found = {row["document"]: row for row in check()[:2]}
    assert {name: (row["item"]["type"], row["instead"]["type"]) for name, row in found.items()} == {
        "0": ("Time", "Location"),
        "1": ("Means", "Location"),
    }
    assert project.documents.get(name="0").gold.revision == 1
    assert call("post", f"mistakes/{found['0']['id']}", {"accept": True}).status_code == 204
    assert call("post", f"mistakes/{found['0']['id']}", {"accept": True}).status_code == 409
    call("post", f"mistakes/{found['1']['id']}", {"accept": False})
    mended = project.documents.get(name="0")
    assert (mended.labelled().mentions[0].type, mended.gold.revisions.last().author) == ("Location", manager)
    assert not {row["document"] for row in check()} & {"0", "1", "99"}
