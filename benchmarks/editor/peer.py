"""Timing Label Studio's editor."""

from collections.abc import Sequence
from secrets import token_hex
from typing import Any

from playwright.sync_api import Page

from benchmarks.corpus import SCHEMA
from benchmarks.editor.timing import REST_MS, RUNS, opening_times, time_until_changed, watch_openings
from benchmarks.peers.label_studio import EMAIL
from benchmarks.site import PASSWORD
from eventx.document import Document
from eventx.items import Item, flatten

MARKED_SPAN = ".htx-highlight"


class LabelStudio:
    def __init__(self, page: Page, address: str, token: str) -> None:
        self._page, self._address, self._token = page, address, token
        page.set_default_timeout(120_000)
        # Routing requests would turn the browser's cache off. Its server calls GitHub for the tips.
        blocker = page.context.new_cdp_session(page)
        blocker.send("Network.enable")
        blocker.send("Network.setBlockedURLs", {"urls": ["https://*", "*/heidi-tips*"]})
        page.goto(f"{address}/user/login/")
        page.locator("#email").fill(EMAIL)
        page.locator("#password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url(lambda url: "login" not in url)
        watch_openings(page, MARKED_SPAN)

    def opening(self, document: Document) -> list[float]:
        project, [task] = self._add_project([document], "annotations")
        return opening_times(self._page, f"{self._address}/projects/{project}/data?task={task}")

    def finishing(self, documents: Sequence[Document]) -> list[float]:
        page, times = self._page, []
        project, _ = self._add_project(documents, "predictions")
        page.goto(f"{self._address}/projects/{project}/data?labeling=1")
        for _ in range(RUNS + 1):
            page.locator(MARKED_SPAN).first.wait_for()
            page.wait_for_timeout(REST_MS)
            reading = f'document.querySelector("{MARKED_SPAN}")?.closest("[class*=richtext]").textContent'
            times.append(time_until_changed(page, reading, page.get_by_role("button", name="Submit").first.click))
        return times[1:]

    def _add_project(self, documents: Sequence[Document], given_as: str) -> tuple[int, list[int]]:
        links = "".join(f'<Relation value="{own.id}"/>' for own in (*SCHEMA.roles, *SCHEMA.relation_types))
        spans = "".join(f'<Label value="{own.id}"/>' for own in (*SCHEMA.event_types, *SCHEMA.mention_types))
        layout = f'<Relations>{links}</Relations><Labels name="label" toName="text">{spans}</Labels>'
        layout = f'<View>{layout}<Text name="text" value="$text"/></View>'
        project = self._post("projects", {"title": token_hex(4), "label_config": layout, "model_version": "gold"})["id"]
        tasks = [
            {
                "data": {"text": own.text},
                given_as: [{"result": [_region(item, own.text) for item in flatten(own)], "model_version": "gold"}],
            }
            for own in documents
        ]
        return project, self._post(f"projects/{project}/import?return_task_ids=true", tasks)["task_ids"]

    def _post(self, path: str, body: Any) -> Any:
        headers = {"Authorization": f"Token {self._token}"}
        return self._page.request.post(
            f"{self._address}/api/{path}", data=body, headers=headers, fail_on_status_code=True
        ).json()


def _region(item: Item, text: str) -> dict[str, object]:
    if item.is_link:
        return {
            "type": "relation",
            "from_id": item.source,
            "to_id": item.target,
            "direction": "right",
            "labels": [item.type],
        }
    value = {"start": item.start, "end": item.end, "text": text[item.start : item.end], "labels": [item.type]}
    return {"id": item.id, "type": "labels", "from_name": "label", "to_name": "text", "value": value}
