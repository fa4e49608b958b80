"""Timing EventX's editor."""

from collections import defaultdict
from functools import partial

from playwright.sync_api import Page

from benchmarks import site
from benchmarks.actions.screen import Screen
from benchmarks.editor.timing import REST_MS, RUNS, opening_times, time_until_changed, watch_openings
from eventx.document import Document

FIRST_TAGS = '[...document.querySelectorAll(".tag")].slice(0, 9).map((tag) => tag.dataset.tag).join()'
BETWEEN_EDITS_MS = 400


class OwnEditor:
    def __init__(self, page: Page, address: str) -> None:
        self._page, self._address = page, address
        site.sign_in(page, address)
        watch_openings(page, ".text .span")

    def opening(self, project: int, document: Document) -> list[float]:
        return opening_times(self._page, self._address_of(project, document))

    def editing(self, project: int, document: Document) -> dict[str, list[float]]:
        """On the first trigger, whose loss or return renumbers every event."""
        page, screen = self._page, Screen(self._page)
        page.goto(self._address_of(project, document))
        page.locator(".tag[data-kind=event]").first.click()
        trigger = next(item for item in screen.read().items if item.kind == "event")
        times = defaultdict(list)

        def record(edit: str, act: partial[None]) -> None:
            page.wait_for_timeout(BETWEEN_EDITS_MS)
            times[edit].append(time_until_changed(page, FIRST_TAGS, act))

        for _ in range(RUNS + 2):
            record("relabel", partial(page.keyboard.press, "8"))
            record("delete", partial(page.keyboard.press, "Delete"))
            page.mouse.move(*screen.character(trigger.start or 0))
            page.mouse.down()
            page.mouse.move(*screen.character((trigger.end or 0) - 1, is_end=True))
            record("draw", partial(page.mouse.up))
            for _ in range(3):
                record("undo", partial(page.keyboard.press, "Control+z"))
            page.locator(".tag[data-kind=event]").first.click()
        return times

    def finishing(self, project: int) -> list[float]:
        page, times = self._page, []
        page.goto(f"{self._address}/projects/{project}")
        page.get_by_role("button", name="Annotate", exact=True).click()
        for _ in range(RUNS + 1):
            page.wait_for_timeout(REST_MS)
            Screen(page).scroll_through()
            reading = 'document.querySelector(".text .span") && document.querySelector(".text").textContent'
            times.append(time_until_changed(page, reading, page.get_by_role("button", name="Finish").click))
        return times[1:]

    def _address_of(self, project: int, document: Document) -> str:
        rows = self._page.request.get(f"{self._address}/api/projects/{project}/documents?state=gold").json()["rows"]
        own = next(row["id"] for row in rows if row["name"] == document.id)
        return f"{self._address}/projects/{project}/documents/{own}"
