import pytest
from playwright.sync_api import expect

from tests.browser.editor_page import EMERGENCY, LOCATION, PARTICIPANT, STATE_CHANGE, TIME
from tests.corpora import QUAKE


@pytest.mark.parametrize(
    ("text", "words", "span"),
    [
        ("😀𠮷野家发生火灾", "火灾", (6, 8)),
        ("\u3000\u3000成都  发生地震", "地震", (8, 10)),
        ("四川省汶川县发生地震", "汶川", (3, 5)),
        ("成都\r\n\r\n发生地震", "地震", (8, 10)),
        ("成都\n\n发生地震", "\n发生", (4, 6)),
    ],
)
def test_a_drag_marks_exactly_the_characters_under_it(open_editor, text, words, span):
    editor = open_editor(text)
    editor.label(words, EMERGENCY)
    assert editor.stored_spans() == {("emergency", *span)}
    assert editor.page.locator(".text").text_content() == text


def test_selecting_only_blanks_makes_nothing(open_editor):
    editor = open_editor("成都    发生地震")
    editor.label("    ", EMERGENCY)
    assert editor.stored() is None


def test_spans_may_touch_and_nest(open_editor):
    editor = open_editor("昨日成都地震")
    for words, key in (("昨日", TIME), ("成都", LOCATION), ("地震", EMERGENCY), ("成都地震", "r")):
        editor.label(words, key)
    assert editor.stored_spans() == {("Time", 0, 2), ("Location", 2, 4), ("emergency", 4, 6), ("Object", 2, 6)}


def test_a_long_span_wraps_and_shows_its_label(open_editor):
    editor = open_editor("震" * 600)
    editor.page.set_viewport_size({"width": 1280, "height": 900})
    editor.drag(20, 100)
    editor.page.keyboard.press(LOCATION)
    assert editor.stored_spans() == {("Location", 20, 100)}
    assert editor.page.locator(".span").evaluate("span => span.getClientRects().length") > 1
    expect(editor.page.locator(".tag")).to_be_in_viewport(ratio=1)


def test_arguments_and_relations_are_added_relabelled_and_deleted(open_editor):
    editor = open_editor("昨日成都地震，3人受伤。")
    page = editor.page
    for words, key in (("地震", EMERGENCY), ("3人", PARTICIPANT), ("受伤", STATE_CHANGE)):
        editor.label(words, key)
    editor.click("3人", shift=True)
    assert editor.stored_links() == {("受伤", "subject", "3人")}
    editor.choose("Object")
    first_row = page.locator(".events tbody tr").first
    editor.cell(0, "location").click()
    editor.select("成都")
    editor.click("受伤", shift=True)
    first_row.get_by_label("Add a relation").press("Enter")
    editor.click("受伤")
    assert editor.stored_links() == {
        ("受伤", "object", "3人"),
        ("地震", "location", "成都"),
        ("地震", "Follow", "受伤"),
        ("地震", "Causal", "受伤"),
    }
    first_row.get_by_role("button", name="Followed by").click()
    page.keyboard.press("Delete")
    assert editor.stored_links() == {
        ("受伤", "object", "3人"),
        ("地震", "location", "成都"),
        ("地震", "Causal", "受伤"),
    }


def test_deleting_an_event_takes_its_links_and_one_undo_brings_all_back(open_editor):
    editor = open_editor(QUAKE)
    links = editor.stored_links()
    editor.click("地震")
    editor.page.keyboard.press("Delete")
    assert editor.stored_links() == {("受伤", "subject", "3人")}
    editor.page.keyboard.press("Control+z")
    assert editor.stored_links() == links


def test_a_relation_between_mentions_can_be_deleted(open_editor):
    editor = open_editor(QUAKE | {"relations": [{"type": "Composite", "source": "m1", "target": "m2"}]})
    editor.page.get_by_role("button", name="Includes 3人").click()
    editor.page.keyboard.press("Delete")
    assert editor.stored_links() == {("地震", "location", "成都"), ("受伤", "subject", "3人")}


def test_hotkeys_work_while_a_chinese_input_method_is_on(open_editor):
    editor = open_editor("成都地震")
    editor.select("成都")
    keyboard = editor.page.context.new_cdp_session(editor.page)
    keyboard.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Process", "code": "KeyW", "windowsVirtualKeyCode": 229}
    )
    expect(editor.page.locator(".tag")).to_have_count(1)
    assert editor.stored_spans() == {("Location", 0, 2)}


def test_markup_in_texts_names_and_labels_stays_text(open_editor):
    attack = "<img src=x onerror=alert(1)>"
    event = {"id": "e", "type": attack, "trigger": {"start": 0, "end": len(attack)}}
    editor = open_editor(
        {"id": attack, "text": attack, "meta": {"title": attack}, "events": [event]}, add_labels="true"
    )
    editor.click("img")
    expect(editor.page.locator(".choices").get_by_role("button", name=attack)).to_be_visible()
    assert editor.text == attack
    assert editor.page.locator("img").count() == 1  # the logo


def test_an_evaluation_document_says_why_it_has_no_suggestions(open_editor):
    editor = open_editor("成都地震", split="evaluation")
    expect(editor.page.locator(".banner")).to_contain_text("evaluation set")


def test_one_drag_moves_a_boundary_and_the_links_stay(open_editor):
    editor = open_editor(QUAKE)
    editor.click("成都")
    editor.bring(editor.page.locator("[data-grip=start]"), editor.page.locator(".piece").first)
    assert ("地震", "location", "日成都") in editor.stored_links()


def test_one_drag_links_moves_or_copies_and_can_choose_the_label(open_editor, screenshot):
    editor = open_editor(QUAKE)
    editor.bring(editor.tag("受伤"), editor.tag("地震"), choosing="Followed by")
    editor.bring(editor.cell(1, "subject").locator(".chip"), editor.cell(0, "object"))
    editor.bring(editor.cell(0, "location").locator(".chip"), editor.cell(1, "location"), holding="Control")
    editor.bring(editor.tag("成都"), editor.cell(0, "time"))
    assert editor.stored_links() == {
        ("地震", "Causal", "受伤"),
        ("受伤", "Follow", "地震"),
        ("地震", "object", "3人"),
        ("地震", "location", "成都"),
        ("受伤", "location", "成都"),
    }
    editor.click("地震")
    expect(editor.page.locator(".arcs > path[d^=M]")).to_have_count(4)
    expect(editor.page.locator(".lanes circle")).to_have_count(1)
    screenshot(editor.page, "editor-links")


def test_one_action_each_labels_every_occurrence_links_a_run_and_deletes_it(open_editor):
    editor = open_editor("他说，起火，起火，起火，起火。")
    editor.label("起火", EMERGENCY)
    editor.press("=")
    editor.label("说", "6")
    editor.bring(editor.tag("说"), editor.page.locator(".tag").last, holding="Shift")
    assert [item["type"] for item in editor.stored()["items"] if "source" in item] == ["Thoughtcontent"] * 4
    editor.press("Delete")
    assert (len(editor.stored_spans()), editor.stored_links()) == (5, set())
    editor.page.keyboard.down("Control")
    editor.drag(4, 10)
    editor.page.keyboard.up("Control")
    assert editor.stored_spans() == {("statement", 1, 2), ("emergency", 12, 14)}


def test_a_drawn_mention_is_offered_to_the_nearest_event_except_in_the_evaluation_set(open_editor):
    for split, links in (("train", {("location", "成都")}), ("evaluation", set())):
        editor = open_editor("成都地震，3人受伤。", split=split)
        for words, key in (("地震", EMERGENCY), ("受伤", STATE_CHANGE), ("成都", LOCATION)):
            editor.label(words, key)
        assert editor.shown_links() == links


def test_an_attribute_and_a_second_event_on_a_trigger(open_editor):
    editor = open_editor(QUAKE)
    editor.click("受伤")
    expect(editor.page.locator(".guideline")).to_contain_text("State change")
    editor.page.get_by_label("Polarity").select_option("negative")
    editor.page.get_by_role("button", name="Another event here").click()
    events = [item for item in editor.stored()["items"] if item["type"] == "stateChange"]
    assert [(item["start"], item.get("attributes")) for item in events] == [(9, {"polarity": "negative"}), (9, None)]


def test_a_record_is_filled_from_anywhere_in_a_long_document(open_editor, screenshot):
    text = "甲公司公告。\n" + "本公司保证内容真实。\n" * 400 + "乙公司质押股份。"
    mention = {"id": "m", "type": "Company", "start": 0, "end": 3}
    record = {"id": "e", "type": "Pledge", "trigger": None, "arguments": [{"role": "pledger", "mention": "m"}]}
    editor = open_editor({"id": "d", "text": text, "mentions": [mention], "events": [record]}, preset="blank")
    page = editor.page
    page.get_by_role("button", name="Add an event with no trigger").click()
    editor.cell(1, "pledger").click()
    page.locator(".text p").last.scroll_into_view_if_needed()
    expect(page.locator(".text p").last.locator(".piece")).to_have_count(1)
    editor.select("乙公司")
    expect(editor.cell(1, "pledger")).to_have_text("乙公司")
    assert ("Company", len(text) - 8, len(text) - 5) in editor.stored_spans()
    screenshot(page, "editor-records")


def test_everything_can_be_done_with_the_keyboard_alone(open_editor):
    editor = open_editor("成都地震，3人受伤。", split="evaluation")
    two = ["Shift+ArrowRight"] * 2
    editor.press("/", *two, LOCATION, "/", *two, EMERGENCY, "/", "ArrowDown", "Shift+ArrowRight", PARTICIPANT)
    editor.press("Shift+ArrowRight", "/", *two, STATE_CHANGE)
    editor.press("Space", "ArrowLeft", "4", "ArrowLeft", "ArrowLeft")
    editor.press("Space", "ArrowDown", "Enter", "ArrowUp")
    editor.press("Space", "ArrowLeft", "Enter", "ArrowDown", "2")
    assert editor.stored_links() == {
        ("受伤", "object", "3人"),
        ("地震", "Follow", "受伤"),
        ("地震", "location", "成都"),
    }
    editor.press("Control+Enter")
    expect(editor.page.locator("[data-count=gold] dd")).to_have_text("1")


def test_a_new_label_sheds_the_old_ones_attributes_and_a_lost_link_is_announced(open_editor):
    editor = open_editor(
        QUAKE | {"mentions": [QUAKE["mentions"][0] | {"attributes": {"type": "origin"}}, QUAKE["mentions"][1]]}
    )
    editor.press_on("成都", TIME)
    assert [item.get("attributes") for item in editor.stored()["items"] if item["type"] == "Time"] == [None]
    editor.press_on("受伤", PARTICIPANT)
    expect(editor.page.get_by_role("alert")).to_contain_text("2 links could not stay")


def test_an_imported_span_after_an_emoji_shows_in_place_and_confirming_it_makes_no_second(open_editor):
    event = {"id": "e", "type": "emergency", "trigger": {"start": 6, "end": 8}}
    editor = open_editor({"id": "d", "text": "😀𠮷野家发生火灾", "events": [event]})
    expect(editor.page.locator(".span")).to_have_text("火灾")
    editor.label("火灾", EMERGENCY)
    editor.press("Enter")
    assert [(item["id"], item["start"], item["end"]) for item in editor.stored()["items"]] == [("e", 6, 8)]
