"""The docs' commands and examples run as written, on the stored site and a tiny encoder, with training cut short."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from eventx.formats import read_documents, write_documents
from eventx_site.cli import main
from tests.corpora import QUAKE, ROOT, as_jsonl, quake
from tests.real_site import EVENTX, Api, Site, site_environment
from tests.stored_sites.make import settings_for

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
STORED = ROOT / "tests/stored_sites/0.1.0"
NEED_NO_SITE = ("eventx convert", "eventx train", "eventx predict", "eventx evaluate")
# The tests of production and packaging run these, but for Docker's and the benchmarks.
RUN_ELSEWHERE = (
    "scripts/",
    "pip ",
    "docker ",
    "export ",
    "EVENTX_HOSTS=",
    "eventx worker",
    "eventx serve",
    "python -m benchmarks",
)


def blocks(language, pages=PAGES):
    return [
        own for page in pages for own in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    ]


def commands():
    lines = (re.sub(r"\s+#.*", "", line) for block in blocks("sh") for line in block.splitlines())
    return list(dict.fromkeys(line.removeprefix(".venv/bin/") for line in lines if line))


@pytest.fixture
def files(tmp_path, monkeypatch, tiny_encoder):
    """Those that the examples name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EVENTX_ENCODER", tiny_encoder)
    for name in ("train", "dev", "test", "all", "with-spans"):
        Path(f"{name}.jsonl").write_text(as_jsonl(QUAKE), "utf-8")
    Path("news.jsonl").write_text(as_jsonl({"id": "n", "text": "仓库起火，两人受伤。"}), "utf-8")
    for path in ("corpus.zip", "path/to/xml-folder"):
        write_documents([quake()], "cec", path)
    sheet = openpyxl.Workbook()
    for row in (["标题", "正文"], ["火灾", "仓库起火，两人受伤。"]):
        sheet.active.append(row)
    sheet.save("news.xlsx")


@pytest.mark.slow
def test_the_commands_that_need_no_site_and_the_python_examples_run(files, capsys):
    for command in (own for own in commands() if own.startswith(NEED_NO_SITE)):
        briefly = " --set epochs=1 --set min_steps=2" if command.startswith("eventx train") else ""
        result = CliRunner().invoke(main, shlex.split(command + briefly)[1:], catch_exceptions=False)
        assert result.exit_code == 0, (command, result.output)
    for example in blocks("python"):
        exec(example, {})
    assert '"text":"仓库起火，两人受伤。"' in capsys.readouterr().out


def test_the_commands_for_a_site_run(files, tmp_path, playwright):
    others = [own for own in commands() if not own.startswith(NEED_NO_SITE + RUN_ELSEWHERE)]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with site_environment(tmp_path / "home", PATH=path, **settings_for(STORED)) as environment:

        def run(lines, **variables):
            script = "\n".join(lines)
            done = subprocess.run(
                ["sh", "-e"], input=script, env=environment | variables, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stderr
            return done.stdout

        subprocess.run([*EVENTX, "restore", STORED / "site.zip"], env=environment, check=True)
        assert "Restored the site" in run(own for own in others if own.startswith("eventx"))
        with Site(environment) as site:
            token = Api(playwright.request.new_context(), site).sign_in().post("tokens", {"name": "docs"})["secret"]
            calls = (own.replace("http://127.0.0.1:8000", site.url) for own in others if not own.startswith("eventx"))
            answers = run(calls, TOKEN=token)
        assert '"name":"news"' in answers
        assert '"text":"仓库起火，两人受伤。"' in answers


def test_the_json_example_is_a_document(tmp_path):
    [example] = blocks("json")
    (tmp_path / "example.json").write_text(example, "utf-8")
    assert [own.id for own in read_documents(tmp_path / "example.json")] == ["fire-1"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, _, anchor in (
        own.partition("#") for own in re.findall(r"\]\((?!https?:)(.*?)\)", page.read_text("utf-8"))
    ):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", own.lower()).replace(" ", "-") for own in headings], (
                target,
                anchor,
            )
