"""Previews, what labels come in as, and filtered exports."""

import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate import selectors
from annotate.jobs.attempt import Attempt
from annotate.jobs.importing import STORING_SUGGESTIONS, import_upload
from annotate.jobs.queueing import cancel
from annotate.jobs.running import run_attempt
from annotate.models import Suggestion, Upload, Work
from annotate.services.queue import claim_next
from annotate.services.serving import steer
from annotate.services.work import finish, save_revision
from eventx import splits
from eventx.changes import Change
from tests.corpora import QUAKE, as_jsonl
from tests.eventx.formats.test_other_tools import DOCCANO, region

MANY = [QUAKE | {"id": f"d{number}", "text": f"{QUAKE['text']}{number}"} for number in range(60)]


@pytest.fixture
def run(project, manager, client_of, run_jobs):
    """Starts a job, and gives it as it has ended."""
    steer(project=project, retraining="off")
    client, base = client_of(manager), f"/api/projects/{project.id}"

    def post(path, body, **options):
        job = client.post(f"{base}/{path}", body, **options).json()
        run_jobs()
        return client.get(f"{base}/jobs/{job['id']}").json()

    post.download = lambda job: b"".join(client.get(f"{base}/jobs/{job['id']}/output"))
    return post


def send(run, content, **fields):
    return run("imports", {"uploads": [SimpleUploadedFile("a.jsonl", content.encode())], **fields}, format="multipart")


def test_a_preview_stores_nothing_and_its_labels_can_be_mapped_or_added(project, run):
    job = send(run, as_jsonl(DOCCANO, DOCCANO), preview=True)
    found = job["preview"]
    assert (found["formats"], found["documents"], found["duplicates"], project.documents.count()) == (
        ["doccano"],
        2,
        1,
        0,
    )
    assert [(own["name"], own["target"], own["is_new"]) for own in found["labels"][:2]] == [
        ("地点", "mention:Location", False),
        ("灾害", "mention:灾害", True),
    ]
    labels = {"mention:灾害": "event:emergency", "mention:伤亡": "event:伤亡", "argument:发生地": "argument:location"}
    run(f"uploads/{job['upload']}", {"options": {"labels": labels, "add_labels": True}})
    [document] = selectors.labelled(selectors.gold(project))
    assert [(own.type, [a.role for a in own.arguments]) for own in document.events] == [
        ("emergency", ["location"]),
        ("伤亡", []),
    ]
    assert (document.relations[0].type, Upload.objects.count()) == ("Causal", 0)


def test_after_a_refusal_the_bad_records_can_be_skipped_without_a_second_upload(project, run):
    unknown = MANY[2] | {"relations": [{"type": "Enables", "source": "e1", "target": "e2"}]}
    job = send(run, as_jsonl(MANY[0], MANY[1] | {"text": "短"}, unknown) + "{broken\n")
    assert (job["state"], project.documents.count()) == ("failed", 0)
    again = run(f"uploads/{job['upload']}", {"options": {"skip_bad": True}})
    assert (again["summary"]["en"], project.documents.get().name) == (
        "Documents added: 1. As gold: 1. Faults skipped: 6.",
        "d0",
    )


def test_drafts_wait_for_their_annotator_and_twice_doubles_nothing(
    project, manager, annotator, import_documents, client_of
):
    import_documents({"id": "waiting", "text": QUAKE["text"]})
    for _ in range(2):
        import_documents(QUAKE, MANY[0], labels_as="draft", annotator="wang")
    assert (annotator.works.count(), selectors.gold(project).count(), claim_next(project=project, user=manager)) == (
        2,
        0,
        None,
    )
    document = claim_next(project=project, user=annotator)
    save_revision(document=document, user=annotator, work_id=None, based_on=1, change=Change(remove=["m2"]))
    finish(document=document, user=annotator, work_id=None, based_on=2)
    history = client_of(annotator).get(f"/api/projects/{project.id}/documents/{document.id}/revisions").json()
    assert [(own["author"], len(own["change"].get("put", []))) for own in history] == [(None, 7), ("wang", 0)]
    assert selectors.gold(project).get().name == "waiting"


def test_suggestions_and_a_tools_predictions_never_become_gold(project, import_documents):
    import_documents(QUAKE, labels_as="suggestions", split="train")
    import_documents(
        {"data": {"text": "成都"}, "predictions": [{"result": [region("p", 0, 2, "成都", "Location")]}]}, split="train"
    )
    held_out = import_documents(MANY[0], labels_as="suggestions", split="evaluation")
    assert [len(selectors.suggestions_for(own).items) for own in project.documents.order_by("id")[:2]] == [7, 1]
    assert "suggestions for documents of the evaluation set (1)" in held_out.report[0]["en"]
    assert not selectors.gold(project).exists()


def test_gold_gives_its_share_to_the_evaluation_set_after_a_large_raw_pool(project, import_documents, monkeypatch):
    monkeypatch.setattr(splits, "EVALUATION_CAP", 2)
    import_documents(*({"id": str(number), "text": f"报道{number}"} for number in range(60)))
    import_documents(*MANY)
    assert selectors.counts(project).evaluation_gold == 2


def test_an_export_takes_a_filter_and_a_split(run, import_documents):
    import_documents(*MANY[:10], MANY[10] | {"relations": []}, {"id": "plain", "text": "火灾"})

    def names(content):
        return [json.loads(line)["id"] for line in content.splitlines()]

    assert names(run.download(run("exports", {"format": "jsonl", "filter": {"search": "。1", "label": "导致"}}))) == [
        "d1"
    ]
    parts = zipfile.ZipFile(
        io.BytesIO(
            run.download(
                run(
                    "exports",
                    {"format": "jsonl", "filter": {"with_unlabelled": True}, "options": {"shares": [2, 0, 1]}},
                )
            )
        )
    )
    assert {name: len(names(parts.read(name))) for name in parts.namelist()} == {"train.jsonl": 8, "test.jsonl": 4}
    assert (
        run("exports", {"format": "bio", "filter": {"annotator": "nobody"}})["summary"]["en"]
        == "No document fits the filter."
    )


def test_a_cancelled_import_of_suggestions_leaves_nothing(project, upload):
    job = upload(*MANY, labels_as="suggestions")
    run_attempt(Attempt.claim(job.id, lambda stage, *_: stage == STORING_SUGGESTIONS and cancel(job)), import_upload)
    assert (project.documents.count(), Work.objects.count(), Suggestion.objects.count()) == (0, 0, 0)


def test_suggestions_for_a_drafted_text_cannot_be_taken_for_the_drafts_items(project, annotator, import_documents):
    import_documents(QUAKE, labels_as="draft", annotator="wang", split="train")
    import_documents(QUAKE, labels_as="suggestions")
    assert [item.id for item in selectors.suggestions_for(project.documents.get()).items][3:5] == [
        "e9-11",
        "e4-6>m2-4:location",
    ]
