"""The models page, and suggestions that arrive by themselves."""

import json
import re
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.editor_page import EditorPage
from tests.corpora import QUAKE, SAMPLE, as_jsonl, from_jsonl

TRAINING_MS = 120_000
REPORTS = from_jsonl(SAMPLE)


def upload(api, project, split, *documents):
    file = {"name": "more.jsonl", "mimeType": "text/plain", "buffer": as_jsonl(*documents).encode()}
    api.post(f"projects/{project}/imports", multipart={"uploads": file, "options": json.dumps({"split": split})})
    api.wait_for_job(project, "import")


def train(page, number, **settings):
    for name, value in settings.items():
        page.locator(f"[name={name}]").fill(str(value))
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.locator("[data-kind=train] > p")).to_have_text(re.compile(f"^Model {number} "), timeout=TRAINING_MS)


def test_the_second_document_gets_suggestions_from_the_first(page, api, site, screenshot):
    texts = ("昨日成都地震。", "今日成都地震。")
    project = api.new_project(as_jsonl(*({"id": text, "text": text} for text in texts)), retraining="all")
    api.wait_for_job(project, "import")
    page.goto(f"{site.url}/projects/{project}")
    page.get_by_role("button", name="Annotate", exact=True).click()
    editor = EditorPage(page)
    editor.label("地震", "1")
    editor.finish()
    expect(page.locator(".events [data-standing=suggested]")).to_contain_text("地震", timeout=TRAINING_MS)
    screenshot(page, "late-suggestions")


def test_late_suggestions_wait_for_a_person_who_has_begun(page, api, site):
    project = api.new_project(as_jsonl(QUAKE, {"id": "next", "text": "今日成都地震，5人受伤。"}))
    api.wait_for_job(project, "import")
    held = []
    page.route("**/suggestions", lambda route: held.append(route), times=1)
    page.goto(f"{site.url}/projects/{project}")
    page.get_by_role("button", name="Annotate", exact=True).click()
    EditorPage(page).label("今日", "q")
    api.post(f"projects/{project}/trainings", {"model": "quick"})
    held[0].continue_()
    expect(page.locator(".late")).to_contain_text("are ready", timeout=TRAINING_MS)
    expect(page.locator(".tag")).to_have_count(1)
    page.get_by_role("button", name="Show them").click()
    expect(page.locator(".events tbody tr")).to_have_count(2)


def test_a_manager_trains_inspects_compares_and_rolls_back(page, api, site, screenshot):
    project = api.new_project(as_jsonl(*REPORTS[:6], *REPORTS[8:]))
    upload(api, project, "dev", REPORTS[6])
    upload(api, project, "evaluation", REPORTS[7])
    page.goto(f"{site.url}/projects/{project}/models")
    page.get_by_text("Settings").click()
    page.locator("[name=dropout]").fill("2")
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("“dropout” is wrong")
    train(page, 1, dropout="", min_steps=150)
    expect(page.locator("[data-kind=train] .recharts-line")).to_have_count(2)
    train(page, 2, min_steps=10, seed=5)
    expect(page.get_by_role("region", name="Live model")).to_contain_text("too few to rely on")
    screenshot(page, "models-overview")

    for number in (1, 2):
        page.get_by_label(f"Compare model {number}").check()
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("row", name="seed")).to_have_text("seed05")
    page.get_by_role("link", name="Model 1 (quick)").click()
    page.get_by_role("button", name="Roll back to it").click()
    expect(page.get_by_role("region", name="Model 1 (quick)").locator(".badge")).to_have_text("Live")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert sorted(zipfile.ZipFile(download.value.path()).namelist()) == ["model.json", "weights.safetensors"]

    page.get_by_role("button", name=re.compile(r"taken for \(nothing\)")).first.click()
    expect(page.get_by_role("button", name="Show all")).to_be_visible()
    expect(page.locator(".quoted tbody td:last-child").last).to_have_text("(nothing)")
    screenshot(page, "models-version")
    missed = page.locator(".quoted mark").first.text_content()
    page.locator(".quoted a").first.click()
    expect(page.locator(".events .chip[aria-pressed=true]")).to_contain_text(missed)

    page.goto(f"{site.url}/projects/{project}/models/try")
    page.get_by_role("textbox").fill(REPORTS[0]["text"])
    page.get_by_role("button", name="Find events").click()
    expect(page.locator(".found tbody tr").first).to_contain_text("%", timeout=TRAINING_MS)
    assert api.post(f"projects/{project}/predictions", {"text": REPORTS[0]["text"]})["events"]


@pytest.mark.slow
def test_published_models_train_on_the_page_and_share_the_layers_in_the_editor(page, api, site, screenshot):
    project = api.new_project(as_jsonl(QUAKE, {"id": "next", "text": QUAKE["text"] + "。"}))
    api.wait_for_job(project, "import")
    page.goto(f"{site.url}/projects/{project}/models")
    page.get_by_text("Settings").click()
    hasty = {"min_steps": 30, "dropout": 0}
    page.get_by_label("Model to train").select_option("hre")
    train(page, 1, width=32, learning_rate=0.01, **hasty | {"min_steps": 60})
    api.wait_for_job(project, "suggest")
    [waiting] = api.get(f"projects/{project}/documents")["rows"]
    assert "argument" in [
        own["kind"] for own in api.get(f"projects/{project}/documents/{waiting['id']}")["suggestions"]
    ]
    page.get_by_label("Model to train").select_option("fb-lattice")
    train(page, 2, words="都地，人受", **hasty)
    page.get_by_label("Model to train").select_option("cnn-bigru-crf")
    train(page, 3, **hasty)
    page.get_by_label("Model to train").select_option("bigru-matt")
    train(page, 4, **hasty)
    page.get_by_label("Model to train").select_option("tf-ere")
    train(page, 5, width=32, attention_width=16, learning_rate=0.03, **hasty | {"min_steps": 50})
    page.get_by_text("Choose a model for each layer").click()
    page.get_by_role("combobox", name="Relations").select_option("Model 5 (tf-ere)")
    page.get_by_role("link", name="Model 4 (bigru-matt)").click()
    page.get_by_role("button", name="Use it for arguments").click()
    expect(page.get_by_role("region", name="Model 4 (bigru-matt)").locator(".badge")).to_have_text("Live")
    assert api.get(f"projects/{project}/learning")["layers"] == {"arguments": 4, "relations": 5}
    api.wait_for_job(project, "suggest")
    page.goto(f"{site.url}/projects/{project}")
    page.get_by_role("button", name="Annotate", exact=True).click()
    expect(page.locator(".events [data-kind=argument]")).to_have_text([re.compile("成都"), re.compile("3人")])
    expect(page.locator(".events [data-kind=relation]").first).to_be_visible()
    screenshot(page, "published-suggestions")
