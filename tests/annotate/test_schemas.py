"""A change to the schema reaches annotations, history, suggestions and models, and loses nothing."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate import selectors
from annotate.export_filter import ExportFilter
from annotate.jobs.attempt import Attempt
from annotate.jobs.exporting import write_gold
from annotate.models import Project, Revision
from annotate.services.projects import create_project
from annotate.services.serving import steer
from annotate.services.training import start_predicting, start_training
from eventx.formats import read_documents
from eventx.formats.contexts import WriteOptions
from eventx.messages import no_progress
from eventx.schema import load_preset, preset_names
from eventx.schema_editing import schema_faults, tidy
from tests.corpora import QUAKE


@pytest.fixture
def client(manager, client_of):
    return client_of(manager)


@pytest.fixture
def change(project, client):
    def put(edit=lambda schema: None, **merges):
        now = client.get(f"/api/projects/{project.id}").json()
        edit(now["schema"])
        return client.put(
            f"/api/projects/{project.id}/schema", {"schema": now["schema"], "based_on": now["schema_version"], **merges}
        )

    return put


@pytest.fixture
def exported(project, tmp_path):
    def export():
        write_gold(project, "jsonl", tmp_path / "a.jsonl", ExportFilter(), WriteOptions(), no_progress)
        return read_documents(tmp_path / "a.jsonl")[0]

    return export


def merge(kind, id, into):
    return {"merges": [{"kind": kind, "id": id, "into": into}]}


def test_annotations_follow_a_rename_and_files_may_use_either_name(project, change, import_documents, exported):
    import_documents(QUAKE)
    assert change(lambda schema: schema["mention_types"][1].update(code="Place")).status_code == 204
    renamed = exported()
    assert (renamed.mentions[0].type, Revision.objects.count()) == ("Place", 0)
    import_documents(renamed.model_dump() | {"text": QUAKE["text"] + "新"}, QUAKE | {"text": QUAKE["text"] + "旧"})
    assert [own.gold.items[0]["type"] for own in project.documents.all()] == ["Location"] * 3


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda schema: schema["mention_types"].pop(1), "“Location” would be deleted (uses: 2)"),
        (
            lambda schema: schema["roles"][2]["mention_types"].remove("Participant"),
            "Participant be the subject of stateChange (uses: 2)",
        ),
        (lambda schema: schema["event_types"][0]["roles"].remove("location"), "the location of emergency (uses: 2)"),
        (
            lambda schema: schema["relation_types"][0].update(targets=["action"]),
            "Causal run from emergency to stateChange (uses: 2)",
        ),
        (lambda schema: schema["attributes"].pop(0), "polarity = negative (uses: 1)"),
    ],
    ids=range(5),
)
def test_what_gold_or_a_draft_uses_is_refused_with_a_count(change, annotator, import_documents, edit, cause):
    import_documents(
        QUAKE | {"events": [QUAKE["events"][0] | {"attributes": {"polarity": "negative"}}, QUAKE["events"][1]]}
    )
    import_documents(QUAKE | {"text": QUAKE["text"] + "续"}, labels_as="draft", annotator="wang")
    assert cause in change(edit).json()["detail"]


def test_an_unused_label_can_go_with_every_reference_to_it(project, change, import_documents):
    import_documents(QUAKE)
    assert change(lambda schema: schema["mention_types"].pop(4)).status_code == 204
    assert project.schema().roles[4].mention_types == []


def test_a_merge_shows_in_the_editor_the_history_a_stale_tabs_save_and_the_export(
    project, client, change, import_documents, exported
):
    twin = {"id": "m3", "type": "Object", "start": 2, "end": 4}
    import_documents(QUAKE | {"mentions": [*QUAKE["mentions"], twin]})
    assert change(**merge("mention", "Location", "Object")).status_code == 204
    url = f"/api/projects/{project.id}/documents/{project.documents.get().id}"
    work = client.get(url).json()["work"]
    assert [(item["id"], item["type"]) for item in work["items"][:3]] == [
        ("m1", "Object"),
        ("m2", "Participant"),
        ("m3", "Object"),
    ]
    stale = {"id": "m4", "kind": "mention", "type": "Location", "start": 0, "end": 2}
    assert (
        client.post(f"{url}/revisions", {"work_id": work["id"], "based_on": 1, "change": {"put": [stale]}}).status_code
        == 201
    )
    assert "Location" not in client.get(f"{url}/revisions").content.decode()
    assert [own.type for own in exported().mentions] == ["Object", "Participant", "Object"]
    assert exported().events[0].arguments[0].role == "location"
    assert "“Object” would be deleted" in change(lambda schema: schema["mention_types"].pop(2)).json()["detail"]


def test_merged_attributes_keep_their_values(change, import_documents, exported):
    import_documents(
        QUAKE | {"events": [QUAKE["events"][0] | {"attributes": {"polarity": "negative"}}, QUAKE["events"][1]]}
    )
    mood = {"id": "mood", "name": {"en": "Mood", "zh": "语气"}, "labels": [], "values": ["hoped"]}
    assert (
        change(
            lambda schema: schema["attributes"].append(mood), attribute_merges=[{"attribute": 0, "into": 5}]
        ).status_code
        == 204
    )
    assert exported().events[0].attributes == {"mood": "negative"}


@pytest.mark.usefixtures("tiny_models")
def test_old_suggestions_and_the_live_model_follow_a_merge(project, manager, change, import_documents, run_jobs):
    steer(project=project, retraining="off")
    import_documents(QUAKE, {"id": "next", "text": QUAKE["text"] + "。"}, split="train")
    start_training(project=project, model="quick", settings={"min_steps": 120})
    run_jobs()
    change(**merge("event", "emergency", "action"))
    project = Project.objects.get()
    shown = selectors.suggestions_for(project.documents.get(name="next")).items
    assert [item.type for item in shown if item.kind == "event"] == ["action", "stateChange"]
    job = start_predicting(project=project, text=QUAKE["text"], by=manager)
    run_jobs()
    job.refresh_from_db()
    assert [event["type"] for event in job.result["events"]] == ["action", "stateChange"]


def test_clashing_keys_and_names_and_a_stale_edit_are_refused(project, client, change):
    assert (
        change(lambda schema: schema["mention_types"][0].update(key="1")).json()["detail"]
        == "Two labels have the key 1."
    )
    assert "called “Time”" in change(lambda schema: schema["mention_types"][1].update(code="Time")).json()["detail"]
    stale = {"schema": project.schema().model_dump(), "based_on": project.schema_versions.get().id}
    assert [client.put(f"/api/projects/{project.id}/schema", stale).status_code for _ in range(2)] == [204, 409]


def test_an_exported_schema_imports_equal_and_adding_it_again_changes_nothing(project, manager, client):
    content, other = client.get(f"/api/projects/{project.id}/schema").content, create_project(name="other", by=manager)
    for _ in range(2):
        client.post(
            f"/api/projects/{other.id}/schema", {"file": SimpleUploadedFile("schema.json", content)}, format="multipart"
        )
        assert other.schema() == project.schema()


@pytest.mark.parametrize("name", list(preset_names()))
def test_each_preset_is_whole_and_can_be_saved(name):
    preset = load_preset(name)
    assert (tidy(preset), list(schema_faults(preset))) == (preset, [])


def test_two_related_events_on_one_trigger_stay_two_when_their_types_merge(change, import_documents, exported):
    events = [{"id": id, "type": id, "trigger": {"start": 4, "end": 6}} for id in ("action", "emergency")]
    import_documents(
        QUAKE | {"events": events, "relations": [{"type": "Causal", "source": "action", "target": "emergency"}]}
    )
    change(**merge("event", "emergency", "action"))
    assert [event.type for event in exported().events] == ["action", "action"]


def test_the_schema_cannot_change_under_a_running_import(change, upload):
    Attempt.claim(upload(QUAKE).id)
    assert change(**merge("event", "emergency", "action")).status_code == 409
