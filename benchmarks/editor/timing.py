"""Times taken in the page, each up to the end of the frame that first shows the result."""

from collections.abc import Callable

from playwright.sync_api import Page

RUNS = 5
REST_MS = 1200

# A message posted from an animation frame arrives once that frame is painted.
WATCH = """
window.painted = (isDone) => new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => resolve(performance.now());
    const look = () => (isDone() ? channel.port2.postMessage(0) : requestAnimationFrame(look));
    requestAnimationFrame(look);
});
for (const type of ["keydown", "mouseup"]) addEventListener(type, (event) => (window.actedAt = event.timeStamp), true);
"""


def watch_openings(page: Page, selector: str) -> None:
    """`selector` finds a marked span."""
    page.add_init_script(f"{WATCH} window.opened = painted(() => document.querySelector({selector!r}));")


def opening_times(page: Page, address: str) -> list[float]:
    """From the start of navigation. The first visit, which fills the browser's cache, is not counted."""
    times = []
    for _ in range(RUNS + 1):
        page.goto("about:blank")
        page.goto(address, wait_until="commit")
        times.append(float(page.evaluate("window.opened")))
        page.wait_for_timeout(REST_MS)
    return times[1:]


def time_until_changed(page: Page, reading: str, act: Callable[[], None]) -> float:
    """From the key press or the mouse's release, until the expression `reading` has another value that is not empty."""
    page.evaluate(
        f"""() => {{
            const read = () => {reading}, before = read();
            window.changed = painted(() => read() && read() !== before);
        }}"""
    )
    act()
    return float(page.evaluate("async () => (await window.changed) - window.actedAt"))
