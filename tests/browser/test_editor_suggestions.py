import pytest
from playwright.sync_api import expect

from tests.browser.editor_page import PARTICIPANT, STATE_CHANGE, EditorPage
from tests.corpora import SAMPLE, as_jsonl

TEXT = "昨日成都地震，3名村民受伤，消防员赶到。"


def span(kind, label, words, confidence=0.9):
    start = TEXT.index(words)
    place = {"start": start, "end": start + len(words)}
    return {"id": f"{kind[0]}{start}-{place['end']}", "kind": kind, "type": label, "confidence": confidence} | place


def link(kind, label, source, target, confidence=0.9):
    ends = {"source": source["id"], "target": target["id"]}
    return {
        "id": f"{source['id']}>{target['id']}:{label}",
        "kind": kind,
        "type": label,
        "confidence": confidence,
    } | ends


PLACE, QUAKE = span("mention", "Location", "成都"), span("event", "emergency", "地震")
VILLAGERS, CREW = span("mention", "Participant", "3名村民"), span("mention", "Participant", "消防员", 0.3)
HURT, ARRIVE = span("event", "stateChange", "受伤", 0.2), span("event", "movement", "赶到", 0.03)
RUNNERS_UP = {
    "spans": [HURT, ARRIVE],
    "pending_links": [link("argument", "object", HURT, VILLAGERS), link("relation", "Causal", QUAKE, HURT)],
    "links": [link("relation", "Follow", QUAKE, ARRIVE, 0.2)],
    "types": {},
}


def add_suggestions(route):
    suggestions = [PLACE, QUAKE, VILLAGERS, CREW, link("argument", "location", QUAKE, PLACE)]
    route.fulfill(json=route.fetch().json() | {"suggestions": suggestions, "runners_up": RUNNERS_UP})


@pytest.fixture
def suggested(page, open_editor):
    """With suggestions worked out by hand in place of a model's."""

    page.route("**/api/projects/*/documents/*?*", add_suggestions)
    return open_editor(TEXT)


@pytest.mark.parametrize(
    "take", [lambda editor: editor.click("受伤"), lambda editor: editor.select("伤")], ids=["click", "draw"]
)
def test_one_action_takes_a_runner_up_with_its_type_and_links(suggested, take):
    take(suggested)
    assert {kind for kind, _, _ in suggested.stored_spans()} == {"stateChange"}
    assert {label for label, _ in suggested.shown_links()} >= {"object", "Causal"}


def test_finishing_accepts_the_suggestions_and_no_runner_up(suggested, screenshot):
    page, url = suggested.page, suggested.page.url
    expect(page.locator(".text .runner-up")).to_have_count(1)
    page.keyboard.press("]")
    expect(page.locator(".text .runner-up")).to_have_count(2)
    styles = page.locator("footer .chip").evaluate_all("chips => chips.map(chip => getComputedStyle(chip).borderStyle)")
    assert styles == ["solid", "dashed", "dotted"]
    screenshot(page, "editor-runners-up")
    suggested.finish()
    page.goto(url)
    assert {kind for kind, _, _ in suggested.stored_spans()} == {"Location", "emergency", "Participant"}


def test_the_model_chooses_the_type_of_a_new_link(suggested):
    suggested.select("赶到")
    suggested.bring(suggested.tag("地震"), suggested.tag("赶到"))
    assert suggested.stored_links() == {("地震", "Follow", "赶到")}


def test_drawing_over_suggestions_moves_one_and_trims_the_other(suggested):
    suggested.select("成都地")
    assert suggested.stored_spans() == {("Location", 2, 5), ("emergency", 5, 6)}
    assert suggested.shown_links() == {("location", "成都地")}


def test_a_mention_can_serve_a_second_event(suggested):
    suggested.press_on("受伤", STATE_CHANGE)
    suggested.bring(suggested.tag("成都"), suggested.cell(1, "location"))
    assert suggested.stored_links() == {("受伤", "location", "成都")}
    expect(suggested.cell(0, "location")).to_have_text("成都")


class TestWithATrainedModel:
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


def test_finishing_in_a_stale_tab_undoes_no_correction_made_in_another(suggested):
    tab = suggested.page.context.new_page()
    tab.route("**/api/projects/*/documents/*?*", add_suggestions)
    tab.goto(suggested.page.url)
    other = EditorPage(tab)
    other.press_on("地震", STATE_CHANGE)
    other.press_on("成都", "Delete")
    other.expect_status("saved")
    suggested.page.get_by_role("button", name="Finish").click()
    expect(suggested.page.get_by_role("alert")).to_contain_text("also edited elsewhere")
    assert {kind for kind, _, _ in suggested.stored_spans()} == {"stateChange", "Participant"}
