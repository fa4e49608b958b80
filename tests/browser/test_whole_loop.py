"""A newcomer's whole path, on the real corpus and the real encoder."""

import shutil
import zipfile

from playwright.sync_api import expect

from eventx.formats.reading import read_documents
from tests.browser.editor_page import EditorPage
from tests.corpora import CEC, from_jsonl, needs_cec, reference_scores
from tests.real_site import PASSWORD, Site, site_environment

TRAINING_MS = 600_000


@needs_cec
def test_from_the_first_visit_to_exported_gold(new_page, screenshot, tmp_path):
    with site_environment(tmp_path / "home") as environment, Site(environment) as site:
        admin = new_page()
        create_admin_and_project(admin, site, screenshot)
        import_corpus(admin, tmp_path, screenshot)
        a_model_comes_by_itself(admin, screenshot)
        first = admin.locator(".documents tbody a").first.text_content()
        annotator = sign_in_new_annotator(admin, new_page("zh-CN"), site, screenshot)
        expect(annotator.locator(".header nav span")).to_have_text(first)
        expect(annotator.locator(".reason")).to_contain_text("学到较多")
        corrected = correct_and_finish(annotator, screenshot)
        retraining_follows(admin)
        export_gold(admin, tmp_path, corrected, screenshot)


def create_admin_and_project(page, site, screenshot):
    page.goto(site.printed)
    page.get_by_label("User name").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    screenshot(page, "loop-1-first-visit")
    page.get_by_role("button", name="Create the admin").click()
    page.get_by_label("Name", exact=True).fill("CEC")
    screenshot(page, "loop-2-projects")
    page.get_by_role("button", name="Create", exact=True).click()
    page.get_by_role("link", name="Models").click()
    page.get_by_label("Retrain by itself").select_option("quick only")
    page.get_by_role("link", name="CEC").click()


def import_corpus(page, folder, screenshot):
    imports = page.get_by_role("region", name="Import")
    imports.locator("input[type=file]").set_input_files(shutil.make_archive(folder / "train", "zip", CEC / "train"))
    page.get_by_role("dialog").get_by_role("button", name="Import").click(timeout=60_000)
    expect(imports).to_contain_text("Documents added: 200. As gold: 200.", timeout=60_000)
    imports.get_by_text("Report (").click()
    expect(imports).to_contain_text("does not name the event that it stands in")
    imports.locator("input[type=file]").set_input_files(sorted((CEC / "dev-plain").iterdir()))
    page.get_by_role("dialog").get_by_role("button", name="Import").click()
    expect(page.locator("[data-count=unfinished] dd")).to_have_text("32")
    screenshot(page, "loop-3-imported")


def a_model_comes_by_itself(page, screenshot):
    model = page.get_by_role("region", name="Model")
    expect(model).to_contain_text("Encoding documents", timeout=TRAINING_MS)
    screenshot(page, "loop-4-training")
    # The first model learns from some of the gold. The run on all of it would add minutes here.
    model.locator("[data-kind=train]").get_by_role("button", name="Cancel").click(timeout=TRAINING_MS)
    expect(page.locator(".documents tbody tr").first).to_contain_text("Much to learn", timeout=TRAINING_MS)
    assert float(model.locator(".figures dd").first.text_content()) > 55
    screenshot(page, "loop-5-trained")


def sign_in_new_annotator(admin, page, site, screenshot):
    admin.get_by_role("link", name="Settings").click()
    members = admin.get_by_role("region", name="Members")
    members.get_by_label("User name").fill("小王")
    members.get_by_label("Password").fill(PASSWORD)
    members.get_by_role("button", name="Add").click()
    expect(members).to_contain_text("小王")
    admin.go_back()
    page.goto(site.url)
    page.get_by_label("用户名").fill("小王")
    page.get_by_label("密码").fill(PASSWORD)
    page.get_by_role("button", name="登录").click()
    page.get_by_role("link", name="CEC").click()
    expect(page.get_by_role("button", name="开始标注")).to_be_visible()
    screenshot(page, "loop-6-annotator")
    page.get_by_role("button", name="开始标注").click()
    return page


def correct_and_finish(page, screenshot):
    editor = EditorPage(page)
    screenshot(page, "loop-7-suggestions")
    suggested = {
        kind: page.locator(f".events [data-kind={kind}]:not([data-standing=own])")
        for kind in ("event", "argument", "relation")
    }
    assert all(chips.count() > 1 for chips in suggested.values())
    for chips in suggested.values():
        count = chips.count()
        chips.last.click()
        page.keyboard.press("Delete")
        assert chips.count() < count
    suggested["event"].first.click()
    editor.choose("意念")
    start = editor.text.index("，")
    editor.drag(start, start + 1)
    editor.choose("手段")
    page.locator(".events tbody th .chip").first.click()
    page.get_by_label("添加论元：手段").press("Enter")
    editor.click("，")
    page.locator(".events tbody tr").first.get_by_label("添加关系").press("Enter")
    page.locator(".events tbody tr th button").nth(1).click()
    editor.choose("包含")
    screenshot(page, "loop-8-corrected")
    assert editor.stored()["revision"] >= 8
    name = page.locator(".header nav span").text_content()
    editor.finish()
    return name


def retraining_follows(admin):
    expect(admin.get_by_role("region", name="Model")).to_contain_text("model 2 needs", timeout=TRAINING_MS)


def export_gold(page, folder, corrected, screenshot):
    exports = page.get_by_role("region", name="Export gold")
    for name in ("jsonl", "cec", "bio"):
        exports.get_by_label("Format").select_option(name)
        exports.get_by_role("button", name="Export").click()
        expect(exports).to_contain_text(f"Documents exported as {name}: 201")
        with page.expect_download() as download:
            exports.get_by_role("link", name="Download").first.click()
        download.value.save_as(folder / download.value.suggested_filename)
    screenshot(page, "loop-9-exported")
    scores = reference_scores(CEC / "train.jsonl", folder / "CEC.jsonl")
    assert min(figures["f1"] for figures in scores.values()) >= 99.5
    document = next(document for document in from_jsonl(folder / "CEC.jsonl") if document["id"] == corrected)
    event = next(event for event in document["events"] if event["type"] == "thoughtevent")
    assert "means" in [argument["role"] for argument in event["arguments"]]
    assert ("Composite", event["id"]) in [(relation["type"], relation["source"]) for relation in document["relations"]]
    assert len(zipfile.ZipFile(folder / "CEC.zip").namelist()) == 201
    texts = sorted(document["text"] for document in from_jsonl(folder / "CEC.jsonl"))
    for name in ("CEC.zip", "CEC.bio"):
        assert sorted(document.text for document in read_documents(folder / name)) == texts
