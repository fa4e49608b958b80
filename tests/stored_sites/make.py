"""Stores a small site for this release, which every later one must open: python -m tests.stored_sites.make"""

import json
import os
import sqlite3
import subprocess
import zipfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from eventx.document import Document
from modeling import load_model
from tests.production.people import REPORTS, Manager
from tests.real_site import EVENTX, Site
from tests.tiny_models import SMALL, write_tiny_encoder

ENCODER = "eventx-tests/tiny"
TEXT = REPORTS[0]["text"]
RECORDED = ("documents/9/revisions", "documents/9", "releases", "members", "audit", "models")


def settings_for(folder):
    """The encoder lies in the folder as it would in Hugging Face's cache, so that no model names a path."""
    return {"EVENTX_ENCODER": ENCODER, "HF_HUB_CACHE": str(folder / "hub"), "HF_HUB_OFFLINE": "1"}


def links_by_model(folder, scratch):
    """What each stored model makes of a report, given its spans."""
    zipfile.ZipFile(folder / "site.zip").extractall(scratch)
    with patch("huggingface_hub.constants.HF_HUB_CACHE", settings_for(folder)["HF_HUB_CACHE"]):
        models = map(load_model, scratch.glob("files/models/*"))
        report = Document.model_validate(REPORTS[0])
        return {own.manifest.model: next(own.predict([report], given_spans=True)) for own in models}


def make(folder, home):
    repository, revision = folder / "hub" / f"models--{ENCODER.replace('/', '--')}", "0" * 40
    write_tiny_encoder(repository / "snapshots" / revision, width=16)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(revision)
    environment = os.environ | settings_for(folder) | {"EVENTX_HOME": str(home)}
    with Site(environment) as site:
        manager = Manager(site.url, site.secret)
        project = manager.new_project(REPORTS, name="news")
        span = {"id": "m", "kind": "mention", "type": "Time", "start": 0, "end": 2}
        manager.post(f"{project}/documents/9/revisions", based_on=0, change={"put": [span]})
        manager.post(f"{project}/documents/9/revisions", based_on=1, change={"put": [span | {"end": 3}]})
        manager.post(f"{project}/documents/9/comments", text="时间不确定", start=0, end=2)
        manager.post(f"{project}/members", username="小王", password="correct-horse-8", role="annotator")
        manager.finished(manager.start(project, "releases", name="v1"))
        manager.finished(manager.start(project, "releases/1/files", format="jsonl"))
        manager.finished(export := manager.start(project, "exports", format="jsonl"))
        heads = {"hidden_width": 16, "min_steps": 400, "precision": "fp32"}
        for name, settings in {**SMALL, "joint": heads | {"min_steps": 2}, "quick": heads}.items():
            settings = {"epochs": 1, "min_steps": 2} | settings
            manager.finished(manager.start(project, "trainings", model=name, settings=settings))
        manager.post(f"{project}/models/7/promote")
        expected = {
            "export": export,
            "answers": {path: manager.get(f"{project}/{path}") for path in RECORDED},
        }
    with closing(sqlite3.connect(home / "eventx.sqlite3")) as database, database:
        database.execute("UPDATE annotate_job SET worker = ''")
    subprocess.run([*EVENTX, "backup", "-o", folder / "site.zip"], env=environment, check=True)
    expected["links"] = links_by_model(folder, home / "unpacked")["quick"].model_dump(mode="json")
    (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        make(Path(__file__).with_name(version("eventx")), Path(scratch))
