import json
import re
import zipfile

from playwright.sync_api import expect

from tests.browser.editor_page import EMERGENCY, LOCATION, STATE_CHANGE, EditorPage
from tests.corpora import QUAKE, as_jsonl
from tests.real_site import PASSWORD, eventually


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def go_to(page, section):
    page.get_by_role("banner").get_by_role("link", name=section, exact=True).click()


def invite(manager, page, name, role):
    card = manager.get_by_role("region", name="Invitations")
    card.get_by_label("Role").select_option(role)
    with manager.expect_response(lambda response: response.request.method == "POST") as made:
        press(manager, "Make a link")
    expect(card.locator(".secret input")).to_have_value(re.compile(made.value.json()["secret"]))
    page.goto(card.locator(".secret input").input_value())
    page.get_by_label("User name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Create an account and join")
    expect(page.get_by_role("button", name="Annotate", exact=True)).to_be_visible()
    return page


def annotate(page, **labels):
    page.get_by_role("button", name="Annotate", exact=True).click()
    editor = EditorPage(page)
    for words, key in labels.items():
        editor.label(words, key)
    editor.finish()


def test_a_team_goes_from_invitation_to_release(page, api, site, new_page, screenshot):
    project = api.new_project(as_jsonl({"id": "report", "text": QUAKE["text"]}))
    page.goto(f"{site.url}/projects/{project}")
    expect(page.locator(".section-link")).to_have_text(["Search", "Releases", "Settings"])
    go_to(page, "Settings")
    page.get_by_label("% of documents").fill("100")
    press(page, "Save")
    roles = {"team-wang": "Annotator", "team-li": "Annotator", "team-zhao": "Reviewer"}
    wang, li, zhao = (invite(page, new_page(), *own) for own in roles.items())

    annotate(wang, 成都=LOCATION, 地震=EMERGENCY)
    annotate(li, 成都=LOCATION, 地震=STATE_CHANGE)
    zhao.reload()
    press(zhao, "Review (1)")
    press(zhao, "Return")
    zhao.get_by_label("What to change").fill("受伤 is an event too")
    zhao.get_by_label("team-li").uncheck()
    zhao.get_by_role("dialog").get_by_role("button", name="Return").click()
    expect(zhao.get_by_role("alert")).to_contain_text("No document is waiting")
    wang.get_by_role("button", name="Annotate", exact=True).click()
    expect(wang.locator(".remark")).to_contain_text("受伤 is an event too")
    wang.go_back()
    annotate(wang, 受伤=STATE_CHANGE)

    zhao.reload()
    press(zhao, "Review (1)")
    bar = zhao.get_by_role("region", name="Disagreement")
    expect(bar).to_contain_text("2 disagreements left")
    expect(zhao.get_by_role("button", name="Approve")).to_be_disabled()
    screenshot(zhao, "adjudication")
    for key, left in (("1", "1 disagreement"), ("Control+z", "2 disagreements"), ("2", "1 disagreement")):
        zhao.keyboard.press(key)
        expect(bar).to_contain_text(left)
    zhao.keyboard.press("1")
    EditorPage(zhao).finish()
    li.get_by_role("button", name="Finished").click()
    li.get_by_role("link", name="report").click()
    expect(li.locator(".feedback")).to_contain_text("changed or removed 1 item")

    page.reload()
    go_to(page, "Team")
    press(page, "State change / Emergency")
    screenshot(page, "team")
    page.get_by_role("dialog").get_by_role("link").click()
    press(page, "Fix a typo")
    page.get_by_label("The wrong words").fill("昨日")
    page.get_by_label("The right words").fill("昨天上午")
    page.get_by_role("button", name="Fix", exact=True).click()
    expect(page.locator(".text")).to_contain_text("昨天上午")

    page.goto(f"{site.url}/projects/{project}/search")
    page.get_by_label("Label, role or relation").select_option("event:stateChange")
    expect(page.locator(".results mark")).to_have_text(["受伤"])
    press(page, "Relabel")
    page.get_by_label("New label").select_option("emergency")
    press(page, "Relabel · 1 item in 1 document")
    expect(page.locator(".results > h2")).to_have_text("0 documents")
    press(page, "Undo")
    expect(page.locator(".results > h2")).to_have_text("1 document")

    go_to(page, "Releases")
    page.get_by_label("Name").fill("v1")
    page.get_by_role("button", name="Release", exact=True).click()
    press(page, "Export")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        gold, card = json.loads(archive.read("train.jsonl")), archive.read("README.md").decode()
    events = {(own["type"], gold["text"][own["trigger"]["start"] : own["trigger"]["end"]]) for own in gold["events"]}
    assert events == {("emergency", "地震"), ("stateChange", "受伤")}
    assert "| team-zhao | 0 | 1 |" in card


def test_an_open_editor_loses_no_edit_when_the_text_is_fixed(open_editor, api, page):
    editor = open_editor(QUAKE["text"])
    api.post(page.url[page.url.index("projects/") :] + "/text", {"start": 0, "old": "昨日", "new": "昨天上午"})
    editor.label("成都", LOCATION)
    expect(page.locator(".text")).to_contain_text("昨天上午")
    eventually(lambda: EditorPage(page).stored_spans() == {("Location", 4, 6)})
