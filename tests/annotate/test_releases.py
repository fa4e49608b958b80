import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db.models import F

from annotate.jobs.purging import purge_deleted
from annotate.models import Document, Project, ReleaseFile, Term
from eventx.formats.writing import FORMATS
from tests.annotate.team import reports
from tests.corpora import QUAKE, SAMPLE, from_jsonl


@pytest.fixture
def release(lead, member, import_documents, run_jobs):
    import_documents(*from_jsonl(SAMPLE)[:2], *reports(1), split="train")
    import_documents(from_jsonl(SAMPLE)[2], split="evaluation")
    member("wang_*").annotate()
    lead.post("releases", name="v1", notes="First.")
    run_jobs()
    return lead.get("releases")[0]


@pytest.fixture
def export(lead, release, run_jobs):
    def download(format_name):
        lead.post(f"releases/{release['id']}/files", format=format_name)
        run_jobs()
        [file] = [own for own in lead.get("releases")[0]["files"] if own["format"] == format_name]
        return b"".join(lead.ask("get", f"releases/{release['id']}/files/{file['id']}").streaming_content)

    return download


def test_a_release_exports_the_same_bytes_in_every_format_whatever_is_edited(project, lead, export, bulk):
    before = {name: export(name) for name in FORMATS}
    lead.post(f"documents/{project.documents.get(name='r0').id}/text", start=0, old="昨日", new="前天上午")
    bulk("relabel", search={"label": "event:emergency"}, new_label="action")
    state = lead.get("")
    state["schema"]["mention_types"][0]["code"] = "Renamed"
    lead.do("put", "schema", {"schema": state["schema"], "based_on": state["schema_version"]})
    bulk("archive")
    ReleaseFile.objects.exclude(
        format="xlsx"
    ).delete()  # a workbook is stamped with the time, so only keeping it will do
    assert {name: export(name) for name in FORMATS} == before


def test_a_release_has_its_split_schema_and_data_card(lead, release, export):
    archive = zipfile.ZipFile(io.BytesIO(export("jsonl")))
    assert archive.namelist() == ["FORMAT", "README.md", "schema.json", "test.jsonl", "train.jsonl"]
    assert json.loads(archive.read("train.jsonl").splitlines()[-1])["events"] == QUAKE["events"]
    for line in ("| Documents | 3 | 1 | 4 |", r"| wang\_\* | 1 | 0 |", "| Annotated by several people | 0 |", "First."):
        assert line in archive.read("README.md").decode()
    assert lead.ask("post", "releases", {"name": "v1"}).status_code == 409
    assert [(own["user"], own["what"]["en"]) for own in lead.get("audit")["rows"][:2]] == [
        ("lead", "Exported the release v1 as jsonl"),
        ("lead", "Released v1. Documents: 4."),
    ]


def test_a_model_trains_on_a_release_when_the_gold_is_gone(tiny_models, lead, release, bulk, run_jobs):
    bulk("reopen")
    lead.post("trainings", model="quick", release=release["id"])
    run_jobs()
    assert (lead.get("models/1")["release"], lead.get("models/1")["trained_on"]) == ("v1", 3)


def test_a_deleted_project_can_be_restored_for_thirty_days_and_is_then_erased(project, lead, export, run_jobs):
    def wait(days):
        Project.objects.update(deleted_at=F("deleted_at") - timedelta(days))
        purge_deleted()

    export("bio")
    files = [project.releases.get().file, ReleaseFile.objects.get().file]
    assert lead.ask("post", "deletion", {"name": "new"}).status_code == 400
    lead.post("deletion", name="news")
    assert (lead.ask("get", "").status_code, lead.client.get("/api/projects").json()) == (404, [])
    wait(29)
    assert lead.client.post(f"/api/deleted-projects/{project.id}/restore").status_code == 204
    assert lead.get("")["counts"]["gold"] == 4
    lead.post("deletion", name="news")
    wait(31)
    assert not any(
        [Project.objects.all(), Document.objects.all(), Term.objects.all(), *map(default_storage.exists, files)]
    )
