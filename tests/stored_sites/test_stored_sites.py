"""What a release stored opens, whole, in this one."""

import hashlib
import json
import subprocess
import zipfile
from pathlib import Path

import pytest

from eventx.document import Document
from eventx.schema import load_preset
from eventx.scoring import score
from tests.production.people import REPORTS
from tests.real_site import EVENTX, Api, Site, site_environment
from tests.stored_sites.make import TEXT, links_by_model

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
def test_its_models_load_and_the_live_one_links_as_it_did(folder, tmp_path):
    found = links_by_model(folder, tmp_path)
    assert [own.text for own in found.values()] == [TEXT] * 7
    before = Document.model_validate(json.loads((folder / "expected.json").read_text("utf-8"))["links"])
    assert score([before], [found["quick"]], load_preset("cec"))["argument"].f1 > 90
