"""Nothing is lost."""

import re

from playwright.sync_api import expect

from tests.browser.editor_page import EMERGENCY, LOCATION, STATE_CHANGE, EditorPage
from tests.corpora import QUAKE
from tests.real_site import PASSWORD, eventually

REVISIONS = re.compile("/revisions$")


def test_an_edit_refused_for_lack_of_access_says_why_and_is_sent_once_access_is_back(open_editor):
    editor = open_editor("成都地震")
    editor.page.route(REVISIONS, lambda route: route.fulfill(status=404), times=1)
    editor.label("地震", EMERGENCY)
    expect(editor.page.get_by_role("alert")).to_contain_text("not a member")
    editor.expect_status("failing")
    editor.page.reload()
    assert editor.stored_spans() == {("emergency", 2, 4)}


def test_only_looking_makes_no_revision(open_editor):
    editor = open_editor(QUAKE)
    editor.click("地震")
    editor.page.keyboard.press("ArrowRight")
    assert editor.stored()["revision"] == 1


def test_two_tabs_each_keep_their_event(open_editor):
    first = open_editor("成都地震，3人受伤。")
    tab = first.page.context.new_page()
    tab.goto(first.page.url)
    second = EditorPage(tab)
    first.label("地震", EMERGENCY)
    first.expect_status("saved")
    second.label("受伤", STATE_CHANGE)
    assert second.stored_spans() == {("emergency", 2, 4), ("stateChange", 7, 9)}
    expect(tab.locator(".events tbody tr")).to_have_count(2)
    first.page.get_by_role("button", name="Finish").click()
    expect(first.page.get_by_role("alert")).to_contain_text("also edited elsewhere")
    expect(first.page.locator(".events tbody tr")).to_have_count(2)


def test_a_save_whose_answer_is_lost_is_stored_once(open_editor):
    editor = open_editor("成都地震")
    editor.page.route(REVISIONS, lambda route: (route.fetch(), route.fulfill(status=502)), times=1)
    editor.select("地震")
    expect(editor.page.get_by_role("status")).to_contain_text("Not saved")
    assert editor.stored()["revision"] == 1


def test_edits_survive_closing_the_tab_while_offline(open_editor, site):
    editor = open_editor("成都地震")
    context, url = editor.page.context, editor.page.url
    editor.page.route(REVISIONS, lambda route: route.abort())
    editor.select("地震")
    editor.label("成都", LOCATION)
    editor.expect_status("failing")
    editor.page.close()
    context.new_page().goto(site.url)
    work = eventually(
        lambda: (
            (w := context.request.get(url.replace("/projects/", "/api/projects/")).json()["work"])
            and w["revision"] == 3
            and w
        )
    )
    assert [item["type"] for item in work["items"]] == ["emergency", "Location"]


def test_edits_survive_an_expired_sign_in(open_editor):
    editor = open_editor("成都地震")
    page = editor.page
    page.wait_for_load_state("networkidle")  # or a request of the opening would ask for the sign-in first
    page.context.clear_cookies(name="eventx_session")
    editor.select("地震")
    page.get_by_label("User name").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator(".events tbody tr")).to_have_count(1)
    assert editor.stored()["revision"] == 1


def test_any_revision_can_be_seen_and_restored(open_editor, screenshot):
    editor = open_editor(QUAKE)
    page, links = editor.page, editor.stored_links()
    for words in ("地震", "3人"):
        editor.press_on(words, "Delete")
    editor.expect_status("saved")
    editor.open_view("History")
    page.get_by_role("button", name=re.compile("^1 ")).click()
    expect(page.locator(".tag")).to_have_count(4)
    screenshot(page, "editor-history")
    editor.press_on("成都", "Delete")
    expect(page.get_by_role("alert")).to_contain_text("An earlier revision is showing")
    page.get_by_role("button", name="Restore it").click()
    assert (editor.stored()["revision"], editor.stored_links()) == (4, links)
