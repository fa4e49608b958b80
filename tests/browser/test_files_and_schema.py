"""Bringing files in through the preview, and shaping the schema."""

import io
import zipfile

from playwright.sync_api import expect

from tests.browser.editor_page import EditorPage
from tests.corpora import QUAKE, as_jsonl
from tests.eventx.formats.test_other_tools import DOCCANO


def choose_file(page, name, content):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    return page.get_by_role("dialog")


def new_project(page, api, site, name, preset):
    project = api.post("projects", {"name": name, "preset": preset})["id"]
    api.post(f"projects/{project}/learning", {"retraining": "off"}, "PATCH")
    page.goto(f"{site.url}/projects/{project}")


def test_from_a_gbk_spreadsheet_and_a_new_schema_to_bio(page, api, site, screenshot):
    new_project(page, api, site, "事故", "blank")
    dialog = choose_file(
        page, "事故.csv", "事故汇总\r\n摘要,经过\r\n仓库起火,这是一段更长却不该当作正文的话\r\n".encode("gbk")
    )
    dialog.get_by_label("The text is in").select_option("摘要")
    expect(dialog.locator(".first-documents p")).to_have_text("仓库起火")
    dialog.get_by_label("Use for").select_option("Training only")
    dialog.get_by_role("button", name="Import").click()
    expect(page.locator("[data-count=unfinished] dd")).to_have_text("1")

    page.get_by_role("link", name="Edit…").click()
    for section, name in (("Event types", "火灾"), ("Mention types", "地点"), ("Roles", "场所"), ("Relation", "因果")):
        page.get_by_role("button", name=section).click()
        page.get_by_label("Name of a new one").fill(name)
        page.keyboard.press("Enter")
    expect(page.locator("select:has([value=causal])")).to_have_value("causal")
    page.get_by_role("button", name="Event types").click()
    page.get_by_label("Name", exact=True).fill("Fire")
    page.get_by_label("Key").fill("f")
    page.get_by_label("Examples").fill("起火\n失火")
    screenshot(page, "schema")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("is saved")

    page.get_by_role("link", name="事故").click()
    page.get_by_role("button", name="Annotate", exact=True).click()
    editor = EditorPage(page)
    editor.label("起火", "f")
    expect(page.locator(".guideline")).to_contain_text("“失火”")
    editor.label("仓库", "2")
    expect(page.locator(".events [data-kind=argument]")).to_have_text("仓库")
    editor.finish()
    exports = page.get_by_role("region", name="Export gold")
    exports.get_by_label("Format").select_option("bio")
    exports.get_by_text("Filter, split").click()
    exports.get_by_label("Tags").select_option("BMES")
    exports.get_by_label("Split into").check()
    exports.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        exports.get_by_role("link", name="Download").click()
    rows = zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes())).read("train.bio").decode()
    assert rows == "仓\tB-地点\n库\tE-地点\n起\tB-Trigger.Fire\n火\tE-Trigger.Fire\n\n"


def test_a_doccano_project_comes_in_as_drafts_with_its_triggers_named(page, api, site, screenshot):
    new_project(page, api, site, "moved", "cec")
    dialog = choose_file(page, "all.jsonl", as_jsonl(DOCCANO).encode() + b"{broken\n")
    expect(dialog).to_contain_text("all.jsonl, line 2: this is not JSON")
    expect(dialog.get_by_role("button", name="Import")).to_be_disabled()
    dialog.get_by_label("灾害").select_option("Trigger: Emergency")
    dialog.get_by_label("伤亡").select_option("New event type (a trigger)")
    dialog.get_by_label("发生地").select_option("Role: Location")
    dialog.get_by_label("Labels come in as").select_option("Drafts of admin")
    dialog.get_by_label("Skip the records").check()
    expect(dialog.get_by_role("button", name="Import")).to_be_enabled()
    screenshot(page, "import-preview")
    dialog.get_by_role("button", name="Import").click()
    expect(page.get_by_role("region", name="Import")).to_contain_text("As drafts: 1. Faults skipped: 1.")
    page.get_by_role("button", name="Annotate", exact=True).click()
    expect(page.locator(".events tbody tr").first.locator(".chip[data-standing=own]")).to_contain_text(
        ["地震", "成都", "Causes"]
    )


def test_a_label_in_use_cannot_be_deleted_but_can_be_merged(page, api, site):
    project = api.new_project(as_jsonl(QUAKE))
    api.wait_for_job(project, "import")
    page.goto(f"{site.url}/projects/{project}/schema")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("“Emergency” would be deleted (uses: 1)")
    page.get_by_role("button", name="Bring back “Emergency”").click()
    page.get_by_label("Merge into…").select_option("Merge into Action")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".entries li")).to_have_count(7)
    page.goto(f"{site.url}/projects/{project}")
    page.locator(".documents tbody a").click()
    assert [item["type"] for item in EditorPage(page).stored()["items"] if item["kind"] == "event"] == [
        "action",
        "stateChange",
    ]
