"""What a release stored opens, whole, in this one."""

import hashlib
import json
import subprocess
import zipfile
from pathlib import Path

import pytest

from eventx.document import Document
from eventx.schema import load_preset
from eventx.scoring import mean_f1, score
from modeling import load_model
from tests.production.people import REPORTS
from tests.real_site import EVENTX, Api, Site, site_environment
from tests.stored_sites.make import TEXT, settings_for

RELEASES = sorted(own.parent for own in Path(__file__).parent.glob("*/site.zip"))
assert RELEASES
each_release = pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)


def within(old, new):
    """A later release may add fields to an answer."""
    if isinstance(old, dict):
        return {key: within(value, new[key]) for key, value in old.items()}
    return [within(*pair) for pair in zip(old, new, strict=True)] if isinstance(old, list) else new


@each_release
def test_its_database_and_files_open(folder, tmp_path, playwright):
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    with site_environment(tmp_path / "home") as environment:
        subprocess.run([*EVENTX, "restore", folder / "site.zip"], env=environment, check=True)
        with Site(environment, workers=False) as site:
            requests = playwright.request.new_context()
            api = Api(requests, site).sign_in()
            for path, answer in expected["answers"].items():
                assert within(answer, api.get(f"projects/1/{path}")) == answer, path
            export = requests.get(f"{site.url}/api/{expected['export']}/output").text()
            assert [json.loads(line) for line in export.splitlines()] == REPORTS[:8]
            release = requests.get(f"{site.url}/api/projects/1/releases/1/files/1").body()
            assert hashlib.sha256(release).hexdigest() == expected["answers"]["releases"][0]["files"][0]["sha256"]
        again = tmp_path / "v1.zip"
        subprocess.run(
            [*EVENTX, "export", "news", "--release", "v1", "--to", "cec", "-o", again], env=environment, check=True
        )
        assert sum(own.endswith(".xml") for own in zipfile.ZipFile(again).namelist()) == 8


@each_release
def test_its_models_load_and_the_live_one_predicts_as_it_did(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", settings_for(folder)["HF_HUB_CACHE"])
    zipfile.ZipFile(folder / "site.zip").extractall(tmp_path)
    models = {(model := load_model(own)).manifest.model: model for own in tmp_path.glob("files/models/*")}
    report = Document.model_validate(REPORTS[0])
    assert [next(own.predict([report], given_spans=True)).text for own in models.values()] == [TEXT] * 7
    before = Document.model_validate(json.loads((folder / "expected.json").read_text("utf-8"))["prediction"])
    assert mean_f1(score([before], models["quick"].predict([before]), load_preset("cec"))) > 95
