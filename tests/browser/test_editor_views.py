"""The views beside the text: each edits the one annotation, and shows the others' edits."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.editor_page import TIME
from tests.corpora import QUAKE, ROOT, SAMPLE, from_jsonl

AXE = ROOT / "frontend/node_modules/axe-core/axe.min.js"


def tag_cell(page, row, at):
    return page.locator(f"[data-tag-row={row}] [data-at='{at}']")


def expect_tags(page, row, tags):
    expect(page.locator(".tag-grid")).to_have_attribute("aria-busy", "false")
    expect(page.locator(f"[data-tag-row={row}] td")).to_have_text([re.compile(f"^{tag}") for tag in tags])


def test_bio_tags_follow_the_text_and_edit_it(open_editor):
    editor = open_editor(QUAKE)
    page = editor.page
    editor.open_view("BIO")
    editor.label("昨日", TIME)
    expect_tags(page, "mention", "BIBIOOOBIOOO")
    tag_cell(page, "mention", 7).click()
    editor.press("Delete")
    expect_tags(page, "mention", "BIBIOOOOBOOO")
    editor.press("ArrowDown", "ArrowRight", "4")
    expect(tag_cell(page, "role", 8)).to_have_attribute("title", "B-object")
    assert ("受伤", "object", "人") in editor.stored_links()
    editor.press("1")
    expect(page.locator(".problem")).to_contain_text("does not let Participant be the time")


def test_cent_tags_edit_causal_relations_and_name_those_that_they_cannot_express(open_editor):
    rescue = {"id": "e3", "type": "movement", "trigger": {"start": 14, "end": 16}, "arguments": []}
    editor = open_editor(QUAKE | {"text": "昨日成都地震，3人受伤，警方赶到", "events": [*QUAKE["events"], rescue]})
    page = editor.page
    editor.open_view("CEN-t")
    expect_tags(page, "cent", "ttttCCtttEEtttNN")
    expect_tags(page, "boundary", "OOOOBIIIIIIOOOOO")
    tag_cell(page, "cent", 14).click()
    editor.press("e")
    expect_tags(page, "cent", "ttttCCtttEEtttEE")
    tag_cell(page, "boundary", 11).click()
    tag_cell(page, "boundary", 15).click(modifiers=["Shift"])
    editor.press("i")
    expect_tags(page, "boundary", "OOOOBIIIIIIIIIII")
    assert ("地震", "Causal", "赶到") in editor.stored_links()
    editor.bring(editor.tag("受伤"), editor.tag("赶到"))
    expect(page.locator(".left-out .chip")).to_have_text("受伤 → 赶到")


def test_a_click_sets_a_cell_of_the_relation_table_and_the_graph_follows(open_editor):
    editor = open_editor(QUAKE)
    page = editor.page
    editor.open_view("Relation table")
    for title in ("地震 → 受伤", "受伤 → 地震"):
        page.get_by_title(title).click()
    assert {link for link in editor.stored_links() if link[1] == "Causal"} == {("受伤", "Causal", "地震")}
    page.get_by_label("Head and Tail cells").first.check()
    cells = page.locator(".head-tail tbody td").all_text_contents()
    assert cells == ["", "", "H′", "", "", "", "", "T′", *[""] * 8]
    editor.open_view("Graph")
    quake, hurt = (page.locator(".graph .chip", has_text=words).bounding_box() for words in ("地震", "受伤"))
    assert hurt["x"] < quake["x"]


@pytest.mark.parametrize(("scheme", "locale"), [("light", "en-US"), ("dark", "zh-CN")])
def test_axe_finds_no_serious_fault_in_any_view(open_editor, new_page, screenshot, scheme, locale):
    signed_in = open_editor(from_jsonl(SAMPLE)[0]).page
    page = new_page(locale, color_scheme=scheme, storage_state=signed_in.context.storage_state())
    page.goto(signed_in.url)
    page.locator(".events th .chip").first.click()
    page.evaluate(AXE.read_text())

    def check(name, ready):
        page.locator(ready).first.wait_for()
        screenshot(page, f"editor-{name}-{scheme}")
        faults = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
        serious = [fault for fault in faults if fault["impact"] in ("serious", "critical")]
        assert [
            (name, fault["id"], fault["nodes"][0]["html"], fault["nodes"][0]["failureSummary"]) for fault in serious
        ] == []

    views = {"events": ".events", "bio": ".tag-grid", "cent": "[data-tag-row=cent]", "relations": ".matrix"}
    for name, ready in (views | {"graph": ".graph", "comments": ".comments", "history": ".history"}).items():
        check(name, ready)
        page.keyboard.press("`")
    page.keyboard.press("?")
    check("keys", "dialog")
