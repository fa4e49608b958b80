"""Finishing, skipping and commenting."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.editor_page import EMERGENCY, STATE_CHANGE, EditorPage
from tests.corpora import QUAKE, as_jsonl
from tests.real_site import eventually

TEXTS = ["成都地震，3人受伤。", "仓库起火。"]


@pytest.fixture
def first_of_two(page, api, site):
    """With the second already loaded."""
    project = api.new_project(
        as_jsonl(*({"id": f"d{n}", "text": text} for n, text in enumerate(TEXTS))), strategy="in-order"
    )
    api.wait_for_job(project, "import")
    page.goto(f"{site.url}/projects/{project}")
    opened = []
    page.on(
        "requestfinished", lambda request: re.search(r"/api/.*/documents/\d+", request.url) and opened.append(request)
    )
    page.get_by_role("button", name="Annotate", exact=True).click()
    eventually(lambda: page.wait_for_timeout(50) or len(opened) == 2)
    return EditorPage(page), lambda: api.get(f"projects/{project}")["counts"]["gold"]


def test_the_editor_starts_with_what_was_preloaded_and_asks_for_none_of_it_again(first_of_two):
    editor, _ = first_of_two
    editor.label("地震", EMERGENCY)
    editor.expect_status("saved")
    editor.page.reload()
    expect(editor.page.locator(".text .span")).to_have_text("地震")
    loaded = editor.page.evaluate(
        "performance.getEntriesByType('resource').map((own) => [own.name, own.initiatorType])"
    )
    preloaded = {name for name, by in loaded if "/api/" in name and by != "fetch"}
    assert len(preloaded) == 3
    assert preloaded.isdisjoint(name for name, by in loaded if by == "fetch")


def test_the_next_document_shows_at_once_and_finishing_outlasts_a_dead_server(first_of_two):
    editor, count_gold = first_of_two
    editor.label("地震", EMERGENCY)
    editor.expect_status("saved")
    editor.page.route("**/api/**", lambda route: route.abort())
    editor.page.keyboard.press("Control+Enter")
    expect(editor.page.locator(".text")).to_have_text(TEXTS[1])
    expect(editor.page.get_by_role("alert")).to_contain_text("d0 is not finished yet")
    assert count_gold() == 0
    editor.page.unroute("**/api/**")
    eventually(lambda: editor.page.wait_for_timeout(50) or count_gold() == 1)
    expect(editor.page.get_by_role("alert")).to_have_count(0)


def test_a_document_edited_elsewhere_is_not_finished_unseen_and_comes_back(first_of_two):
    editor, count_gold = first_of_two
    editor.label("地震", EMERGENCY)
    editor.expect_status("saved")
    tab = editor.page.context.new_page()
    tab.goto(editor.page.url)
    other = EditorPage(tab)
    other.label("受伤", STATE_CHANGE)
    other.expect_status("saved")
    editor.page.get_by_role("button", name="Finish").click()
    expect(editor.page.get_by_role("alert")).to_contain_text("d0 was also edited elsewhere")
    assert count_gold() == 0
    second = EditorPage(editor.page)
    second.label("起火", EMERGENCY)
    second.finish()
    expect(editor.page.locator(".events tbody tr")).to_have_count(2)


def test_a_skipped_document_shows_its_reason_and_does_not_come_back(first_of_two, screenshot):
    editor, _ = first_of_two
    page = editor.page
    page.get_by_role("button", name="Skip").click()
    screenshot(page, "editor-skip")
    page.get_by_label("Another reason").fill("1 重复稿")
    page.keyboard.press("Enter")
    expect(page.locator(".text")).to_have_text(TEXTS[1])
    second = EditorPage(page)
    second.label("起火", EMERGENCY)
    second.finish()
    expect(page.locator(".documents tbody tr").first).to_contain_text("Skipped")
    page.get_by_role("link", name="d0", exact=True).click()
    editor.open_view("Comments")
    expect(page.locator(".comments article")).to_contain_text("1 重复稿")


def test_typing_or_composing_a_comment_changes_only_the_comment(open_editor, screenshot):
    editor = open_editor(QUAKE)
    page = editor.page
    editor.click("地震")
    page.keyboard.press(";")
    page.keyboard.type("q1 =?x")
    page.keyboard.press("Backspace")
    input_method = page.context.new_cdp_session(page)
    for code in ("Digit1", "Space", "Enter"):
        input_method.send("Input.imeSetComposition", {"text": "dizhen", "selectionStart": 6, "selectionEnd": 6})
        input_method.send(
            "Input.dispatchKeyEvent",
            {"type": "rawKeyDown", "key": "Process", "code": code, "windowsVirtualKeyCode": 229},
        )
        input_method.send("Input.insertText", {"text": "震"})
    page.reload()
    editor.tag("地震").click()
    page.keyboard.press(";")
    expect(page.get_by_label("Comment on “地震”")).to_have_value("q1 =?震震震")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".comments article")).to_contain_text("地震q1 =?震震震")
    expect(page.locator("[data-remarked]")).to_have_text("地震")
    screenshot(page, "editor-comments")
    assert editor.stored()["revision"] == 1


def test_finishing_with_nothing_labelled_asks_first_even_on_a_double_click(open_editor):
    editor = open_editor("成都地震")
    editor.page.get_by_role("button", name="Finish").dblclick()
    expect(editor.page.get_by_role("alert")).to_contain_text("Nothing is labelled")
    assert editor.stored() is None
    editor.finish()
    expect(editor.page.locator("[data-count=gold] dd")).to_have_text("1")
