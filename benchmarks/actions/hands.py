"""The robot's mouse and keyboard. Each public method is one action; pointing and scrolling are free."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playwright.sync_api import Page

from benchmarks.actions.screen import Screen
from eventx.items import Item

# The page does the counting, so that nothing the robot does can go uncounted. A chord is one action.
COUNT = """() => {
    window.actions = 0;
    addEventListener("mousedown", () => (window.actions += 1), true);
    addEventListener("keydown", ({ key }) => (window.actions += !["Shift", "Control"].includes(key)), true);
}"""
HAS_ANSWERED = """address =>
    location.href !== address || document.querySelector(".announcement")?.textContent.includes("Finish again")"""
NEXT_FRAME = "() => new Promise((resolve) => requestAnimationFrame(resolve))"

Point = tuple[float, float]


def handle_of(item: Item) -> str:
    """A span's tag in the text, or a link's entry in the table."""
    return f"{'.events .chip' if item.is_link else '.tag'}[data-id={_quoted(item.id)}]"


def row_of(event: Item) -> str:
    return f".events .chip[data-id={_quoted(event.id)}]"


def cell_of(event: Item, role: str) -> str:
    return f"tr[data-row={_quoted(event.id)}] [data-cell={_quoted(role)}]"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


class Hands:
    def __init__(self, page: Page) -> None:
        self._page, self.screen = page, Screen(page)
        page.evaluate(COUNT)

    def actions(self) -> int:
        return int(self._page.evaluate("window.actions"))

    def press_on(self, item: Item, key: str, *, is_runner_up: bool = False) -> None:
        self._point(self.screen.character(item.start or 0) if is_runner_up else self.screen.element(handle_of(item)))
        self._page.keyboard.press(key)

    def stroke(self, start: int, end: int, holding: str | None = None) -> None:
        with self._dragging(self.screen.character(start), holding):
            self._go(lambda: self.screen.character(end - 1, is_end=True))

    def move_boundary(self, span: Item, edge: str, to: int) -> None:
        self._point(self.screen.element(handle_of(span)))
        with self._dragging(self.screen.element(f'.grip[data-grip="{edge}"]')):
            self._go(lambda: self.screen.character(to - (edge == "end"), is_end=edge == "end"))

    def bring(self, item: Item, destination: str, label: Item | None = None, holding: str | None = None) -> None:
        """`label` is a link whose type to choose, should the line's end show another."""
        with self._dragging(self.screen.element(handle_of(item)), holding):
            self._go(lambda: self.screen.element(destination))
            if label and self._page.locator(".drag-line").get_attribute("data-type") != label.type:
                entry = f".drop-menu [data-type={_quoted(label.type)}]"
                self._page.locator(entry).wait_for()
                self._page.mouse.move(*self.screen.element(entry))

    def finish(self) -> None:
        address = self._page.url
        while self._page.url == address:
            self.screen.scroll_through()
            self._page.locator(".header .primary:enabled").wait_for()
            self._page.keyboard.press("Control+Enter")
            self._page.wait_for_function(HAS_ANSWERED, arg=address)
        self._page.evaluate(NEXT_FRAME)

    def _point(self, at: Point) -> None:
        self._page.mouse.move(at[0] + 12, at[1])
        self._page.mouse.move(*at)
        self._page.evaluate(NEXT_FRAME)

    def _go(self, find: Callable[[], Point]) -> None:
        x, y = find()
        self._page.mouse.move(x + 8, y)
        self._page.mouse.move(x, y)
        self._page.evaluate(NEXT_FRAME)

    @contextmanager
    def _dragging(self, start: Point, holding: str | None = None) -> Iterator[None]:
        self._page.mouse.move(*start)
        if holding:
            self._page.keyboard.down(holding)
        self._page.mouse.down()
        yield
        self._page.mouse.up()
        if holding:
            self._page.keyboard.up(holding)
        self._page.evaluate(NEXT_FRAME)
