import re

import pytest
from playwright.sync_api import expect

from tests.browser.editor_page import EditorPage
from tests.corpora import QUAKE, SAMPLE, as_jsonl
from tests.real_site import PASSWORD, eventually

TIME, LOCATION, PARTICIPANT, EMERGENCY, STATE_CHANGE = "q", "w", "e", "1", "2"
REVISIONS = re.compile("/revisions$")


@pytest.fixture
def open_editor(page, api, site):
    def open_document(document, **options):
        document = {"id": "d", "text": document} if isinstance(document, str) else document
        project = api.new_project(as_jsonl(document), **options)
        api.wait_for_job(project, "import")
        page.goto(f"{site.url}/projects/{project}")
        page.locator(".documents tbody a").click()
        return EditorPage(page)

    return open_document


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
    first_row.get_by_label("Add an argument: Location").click()
    editor.select("成都")
    editor.click("受伤", shift=True)
    first_row.get_by_label("Add a relation").click()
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


def test_an_edit_refused_for_lack_of_access_says_why_and_is_sent_once_access_is_back(open_editor):
    editor = open_editor("成都地震")
    editor.page.route(REVISIONS, lambda route: route.fulfill(status=404), times=1)
    editor.label("地震", EMERGENCY)
    expect(editor.page.get_by_role("alert")).to_contain_text("not a member")
    editor.expect_status("failing")
    editor.page.reload()
    assert editor.stored_spans() == {("emergency", 2, 4)}


def test_finishing_with_nothing_labelled_asks_first_even_on_a_double_click(open_editor):
    editor = open_editor("成都地震")
    editor.page.get_by_role("button", name="Finish").dblclick()
    expect(editor.page.get_by_role("alert")).to_contain_text("Nothing is labelled")
    assert editor.stored() is None
    editor.finish()
    expect(editor.page.locator("[data-count=gold] dd")).to_have_text("1")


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
    editor.label("地震", EMERGENCY)
    expect(editor.page.get_by_role("status")).to_contain_text("Not saved")
    assert editor.stored()["revision"] == 1


def test_edits_survive_closing_the_tab_while_offline(open_editor, site):
    editor = open_editor("成都地震")
    context, url = editor.page.context, editor.page.url
    editor.page.route(REVISIONS, lambda route: route.abort())
    editor.label("地震", EMERGENCY)
    editor.label("成都", LOCATION)
    editor.expect_status("failing")
    editor.page.close()
    context.new_page().goto(site.url)
    work = eventually(
        lambda: (
            (w := context.request.get(url.replace("/projects/", "/api/projects/")).json()["work"])
            and w["revision"] == 2
            and w
        )
    )
    assert [item["type"] for item in work["items"]] == ["emergency", "Location"]


def test_edits_survive_an_expired_sign_in(open_editor):
    editor = open_editor("成都地震")
    page = editor.page
    page.context.clear_cookies(name="eventx_session")
    editor.label("地震", EMERGENCY)
    page.get_by_label("User name").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator(".events tbody tr")).to_have_count(1)
    assert editor.stored()["revision"] == 1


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


class TestSuggestions:
    SHORT = "3月2日凌晨，青禾镇东街一间纸品仓库发生火灾，两名值班员受伤。"

    @pytest.fixture
    def open_suggested(self, page, api, site):
        def open_document(text):
            labelled = "".join(SAMPLE.read_text("utf-8").splitlines(keepends=True)[:2])
            self.project = api.new_project(labelled + as_jsonl({"id": "new", "text": text}))
            api.wait_for_job(self.project, "import")
            self.train(api)
            page.goto(f"{site.url}/projects/{self.project}")
            page.get_by_role("button", name="Annotate", exact=True).click()
            return EditorPage(page)

        return open_document

    def train(self, api):
        api.post(f"projects/{self.project}/trainings", {"model": "quick"})
        api.wait_for_job(self.project, "train")
        api.wait_for_job(self.project, "suggest")

    def test_corrections_and_rejections_outlive_the_model_and_finishing_accepts_the_rest(self, open_suggested, api):
        editor = open_suggested(self.SHORT)
        page, url = editor.page, editor.page.url
        editor.click("3月2日")
        page.keyboard.press("Delete")
        editor.click("火灾")
        editor.choose("Action")
        editor.label("值班员", PARTICIPANT)
        work = editor.stored()
        self.train(api)
        page.reload()
        assert editor.stored() == work
        editor.finish()
        page.goto(url)
        assert editor.stored_links() == {
            ("火灾", "location", "青禾镇东街一间纸品仓库"),
            ("火灾", "Causal", "受伤"),
            ("受伤", "subject", "值班员"),
        }
        origins = {item["type"]: item["origin"] for item in editor.stored()["items"] if "start" in item}
        assert origins == {
            "action": "corrected",
            "Participant": "corrected",
            "Location": "accepted",
            "stateChange": "accepted",
        }

    def test_finishing_first_shows_suggestions_that_were_never_on_screen(self, open_suggested):
        editor = open_suggested(self.SHORT + "\n" * 60 + self.SHORT)
        editor.page.get_by_role("button", name="Finish").click()
        expect(editor.page.get_by_role("alert")).to_contain_text("had not been on screen")
        expect(editor.page.locator(".tag").last).to_be_in_viewport()
        assert editor.stored() is None
