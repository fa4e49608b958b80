"""What the editor shows: marked spans, their tags, the runners-up on display, and the event table."""

from typing import NamedTuple

from playwright.sync_api import Page

from eventx.items import Item

READ = """() => {
    const spans = new Map();
    for (const element of document.querySelectorAll(".text .span, .text .runner-up")) {
        const { id, kind, type, standing } = element.dataset;
        const start = Number(element.closest(".piece").dataset.start);
        const end = start + Array.from(element.textContent).length;
        spans.set(id, { id, kind, type, start: spans.get(id)?.start ?? start, end, standing: standing ?? "runner-up" });
    }
    const links = [...document.querySelectorAll(".events .chip[data-target]")].map((chip) => {
        const { id, kind, type, target, standing } = chip.dataset;
        return { id, kind, type, source: chip.closest("tr").dataset.row, target, standing };
    });
    return [...spans.values(), ...links];
}"""

# The middle of an element, or the near side of a character, after scrolling to it if need be.
LOCATE = """({ selector, character, isEnd }) => {
    function box() {
        if (selector) return document.querySelector(selector).getBoundingClientRect();
        const walker = document.createTreeWalker(document.querySelector(".text"), NodeFilter.SHOW_TEXT);
        for (let index = 0; walker.nextNode(); ) {
            let units = 0;
            for (const own of walker.currentNode.data) {
                const range = new Range();
                range.setStart(walker.currentNode, units);
                range.setEnd(walker.currentNode, (units += own.length));
                if (index++ === character) return [...range.getClientRects()].findLast(({ width }) => width);
            }
        }
    }
    const pane = document.querySelector(selector ?? ".text").closest(".pane");
    const frame = pane?.getBoundingClientRect();
    if (pane && (box().top < frame.top + 36 || box().bottom > frame.bottom - 20))
        pane.scrollTop += box().top - (frame.top + frame.bottom) / 2;
    const { left, right, top, bottom } = box();
    const x = selector ? (left + right) / 2 : left + (right - left) * (isEnd ? 0.75 : 0.25);
    return [x, (top + bottom) / 2];
}"""

SCROLL_THROUGH = """async () => {
    const panes = [...document.querySelectorAll(".pane")];
    for (let top = 0; panes.some((pane) => top < pane.scrollHeight); top += 500) {
        for (const pane of panes) pane.scrollTop = top;
        await new Promise((resolve) => setTimeout(resolve, 160));
    }
}"""


class Shown(NamedTuple):
    items: list[Item]
    suggested: set[str]
    runners_up: list[Item]


class Screen:
    def __init__(self, page: Page) -> None:
        self._page = page

    def text(self) -> str:
        return self._page.locator(".text").text_content() or ""

    def read(self) -> Shown:
        seen = [(fields.pop("standing"), Item(**fields)) for fields in self._page.evaluate(READ)]
        return Shown(
            [item for standing, item in seen if standing != "runner-up"],
            {item.id for standing, item in seen if standing in ("suggested", "unsure")},
            [item for standing, item in seen if standing == "runner-up"],
        )

    def element(self, selector: str) -> tuple[float, float]:
        x, y = self._page.evaluate(LOCATE, {"selector": selector})
        return x, y

    def character(self, index: int, *, is_end: bool = False) -> tuple[float, float]:
        x, y = self._page.evaluate(LOCATE, {"character": index, "isEnd": is_end})
        return x, y

    def scroll_through(self) -> None:
        self._page.evaluate(SCROLL_THROUGH)
