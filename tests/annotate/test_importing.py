from collections import Counter

from django.core.files.uploadedfile import SimpleUploadedFile

from annotate import selectors
from annotate.import_options import ImportOptions
from annotate.jobs.attempt import Attempt
from annotate.jobs.batches import Arrival, BatchWriter
from annotate.jobs.importing import import_upload
from annotate.models import Batch, Document, Revision, Work
from annotate.services.files import start_import, store_upload
from annotate.services.projects import create_project
from eventx import splits
from eventx.formats.record import Record
from eventx.formats.report import Report
from tests.corpora import QUAKE, quake

MANY = [QUAKE | {"id": f"d{number}", "text": f"{QUAKE['text']}{number}"} for number in range(450)]
ODD_TYPE = QUAKE | {"id": "odd", "relations": [{"type": "Enables", "source": "e1", "target": "e2"}]}


def report_of(job):
    return [line["en"] for line in job.report]


def test_labels_arrive_as_gold_and_leave_as_they_came(project, import_documents):
    labelled = QUAKE | {"meta": {"title": "地震"}, "topic": "灾害"}
    job = import_documents(labelled, {"id": "plain", "text": "火灾"})
    assert job.summary["en"] == "Documents added: 2. As gold: 1."
    assert [document.model_dump() for document in selectors.labelled(selectors.gold(project))] == [labelled]
    assert {item["origin"] for item in Work.objects.get().current_items(project.merges)} == {"imported"}
    assert job.upload is None


def test_a_late_fault_leaves_nothing_behind(project, import_documents):
    job = import_documents(*MANY, QUAKE | {"text": "昨日成都地震，3人受"})
    assert (job.state, job.summary["en"]) == ("failed", "Nothing was imported.")
    assert report_of(job) == ["news.jsonl, line 451: event e2 ends at 11, but the text has 10 characters."]
    assert [table.objects.count() for table in (Batch, Document, Work, Revision)] == [0, 0, 0, 0]


def test_nothing_shows_until_everything_is_there(project, upload):
    seen = []
    attempt = Attempt.claim(
        upload(*MANY).id, lambda *_: seen.append((Document.objects.count(), selectors.documents(project).count()))
    )
    import_upload(attempt)
    assert max(seen) == (400, 0)
    assert selectors.gold(project).count() == 450


def test_what_a_dead_worker_left_hidden_is_replaced(project, upload, run_jobs):
    job = upload(QUAKE)
    BatchWriter(Attempt.claim(job.id), Report(), ImportOptions()).write([Arrival.of(Record.of(quake()))])
    project.jobs.update(state="queued")
    run_jobs()
    assert selectors.gold(project).count() == Document.objects.count() == 1


def test_an_unknown_label_is_refused_unless_it_is_to_be_added(project, import_documents):
    [fault] = report_of(import_documents(MANY[0], ODD_TYPE))
    assert fault.startswith("news.jsonl, line 2: the schema has no relation type “Enables”")
    assert import_documents(ODD_TYPE, add_labels=True).state == "done"
    assert project.schema().relation_types[-1].id == "Enables"
    assert project.schema_versions.count() == 2


def test_a_blank_project_takes_its_schema_from_the_import(import_documents):
    blank = create_project(name="blank")
    import_documents(
        {"id": "d", "text": "甲", "mentions": [{"id": "m", "type": "公司", "start": 0, "end": 1}]}, into=blank
    )
    assert [label.id for label in blank.schema().mention_types] == ["公司"]


def test_importing_twice_doubles_nothing(project, import_documents):
    import_documents(QUAKE)
    job = import_documents(QUAKE | {"id": "again"})
    assert report_of(job) == ["news.jsonl, line 1: the text is that of quake, which was left as it is."]
    assert Document.objects.count() == Work.objects.count() == 1


def test_labels_for_a_text_that_is_waiting_become_its_gold_but_only_if_the_import_succeeds(project, import_documents):
    import_documents({"id": "plain", "text": QUAKE["text"]})
    import_documents(QUAKE, *MANY, ODD_TYPE)
    assert (selectors.gold(project).count(), Document.objects.count()) == (0, 1)
    import_documents(QUAKE)
    assert selectors.gold(project).get().name == "plain"


def test_a_name_that_is_taken_is_changed_and_reported(project, import_documents):
    job = import_documents({"id": "a", "text": "地震"}, {"id": "a", "text": "火灾"})
    assert len({document.name for document in project.documents.all()}) == 2
    assert "its name is taken" in report_of(job)[0]


def test_two_uploads_of_one_name_are_both_read(project, manager, run_jobs):
    files = [SimpleUploadedFile("1.txt", text.encode()) for text in ("地震", "火灾")]
    start_import(upload=store_upload(project=project, files=files), by=manager, options=ImportOptions())
    run_jobs()
    assert sorted(document.text for document in project.documents.all()) == ["地震", "火灾"]


def test_about_a_tenth_is_for_dev_and_a_tenth_for_evaluation_up_to_a_cap(project, import_documents, monkeypatch):
    monkeypatch.setattr(splits, "EVALUATION_CAP", 20)
    import_documents(*MANY)
    sizes = Counter(project.documents.values_list("split", flat=True))
    assert sizes["evaluation"] == 20
    assert 30 < sizes["dev"] < 60


def test_a_named_split_also_applies_to_a_waiting_text_that_gets_labels(project, import_documents):
    import_documents({"id": "plain", "text": QUAKE["text"]}, split="train")
    import_documents(QUAKE, split="evaluation")
    assert selectors.gold(project).get().split == "evaluation"
    assert "stays in the evaluation split" in report_of(import_documents(QUAKE, split="train"))[0]
