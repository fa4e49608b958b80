"""Starting Label Studio on loopback with its reporting off, and timing its editor."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import Any

from playwright.sync_api import Page

from benchmarks.editor.timing import REST_MS, RUNS, opening_times, time_until_changed, watch_openings
from benchmarks.models.corpus import SCHEMA
from benchmarks.site import PASSWORD
from eventx.document import Document
from eventx.items import Item, flatten

EMAIL = "lead@example.com"
NO_REPORTING = {
    "COLLECT_ANALYTICS": "0",
    "LATEST_VERSION_CHECK": "0",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "1",
}
MARKED_SPAN = ".htx-highlight"


@contextmanager
def running_label_studio(command: Path, folder: Path) -> Iterator[tuple[str, str]]:
    """Gives its address and an API token."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    token = token_hex(20)
    place = ["-b", "--internal-host", "127.0.0.1", "-p", str(port)]
    account = ["--username", EMAIL, f"--password={PASSWORD}", "--user-token", token, "--enable-legacy-api-token"]
    environment = {**os.environ, **NO_REPORTING, "LABEL_STUDIO_BASE_DATA_DIR": str(folder)}
    environment.pop("DJANGO_SETTINGS_MODULE", None)
    quiet: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([command, "start", *place, *account], env=environment, cwd=folder.parent, **quiet) as process:
        try:
            while not _is_listening(port):
                if process.poll() is not None:
                    raise SystemExit(f"{command} ended with status {process.returncode}.")
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}", token
        finally:
            process.kill()


def _is_listening(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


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
