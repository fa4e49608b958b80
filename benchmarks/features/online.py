"""The API, and then the pages."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from playwright.sync_api import Page

from benchmarks import site
from benchmarks.client import Client
from benchmarks.editor.documents import joined
from benchmarks.features.inputs import Input, growth
from benchmarks.figures import Figure
from eventx.formats import write_documents

SENTENCES_IN_THE_SHORT_TEXT = 2
READS = ("", "documents?state=gold", "search?text=公司", "search?label={label}", "consistency", "dashboard", "learning")
PAGES = {
    "": ".documents",
    "search?text=公司": ".results article",
    "schema": "text=Save",
    "team": ".label-counts",
    "models": "text=Train",
    "releases": ".data-card",
    "settings": ".audit td",
}


def measure(inputs: tuple[Input, Input]) -> Iterator[Figure]:
    with site.empty_home(), site.serving(with_workers=True) as (address, _):
        client = Client(address)
        client.import_file(client.new_project("warm", "blank"), inputs[0].file)  # waits for the worker to start
        yield from _on_projects(client, inputs)
        yield from _on_one_document(client, inputs)
        with site.chromium() as browser:
            site.sign_in(page := site.new_page(browser), address)
            for path, shown in PAGES.items():
                _show(page, f"{address}/{inputs[0].project}/{path}", shown)  # fills the browser's cache
                show: Callable[[Input], None] = partial(_show_in_project, page, address, path, shown)
                yield growth(f"page: /{path}", inputs, show)
            yield growth("page: the editor", inputs, lambda own: _show(page, f"{address}/{own.long_document}", ".tag"))


def _on_projects(client: Client, inputs: tuple[Input, Input]) -> Iterator[Figure]:
    def job(path: str, own: Input, **body: Any) -> Any:
        return client.wait(own.project, client.post(f"{own.project}/{path}", json=body))

    def preview(own: Input) -> None:
        files = {"uploads": ("gold.jsonl", own.file.read_bytes())}
        client.wait(own.project, client.post(f"{own.project}/imports", files=files, data={"preview": "true"}))

    def index(own: Input) -> None:
        while client.get(f"{own.project}/dashboard")["is_indexing"]:
            time.sleep(0.05)

    def import_(own: Input) -> None:
        client.import_file(own.project, own.file)
        index(own)

    def change_all(action: str, **more: Any) -> Callable[[Input], None]:
        def change(own: Input) -> None:
            job("bulk", own, wanted={"action": action, **more})
            index(own)

        return change

    def pack(own: Input) -> None:
        job(f"releases/{client.get(f'{own.project}/releases')[0]['id']}/files", own, format="jsonl")

    for own in inputs:
        own.project = client.new_project(own.folder.name, "blank")
    yield growth("API: preview", inputs, preview)
    yield growth("API: import, and index", inputs, import_)
    yield growth("API: export", inputs, lambda own: client.export_lines(own.project))
    yield growth("API: release", inputs, partial(job, "releases", name="v1"))
    yield growth("API: export a release", inputs, pack)
    old, new = (label["id"] for label in client.get(inputs[0].project)["schema"]["roles"][:2])
    for path in READS:
        read: Callable[[Input], Any] = partial(_get, client, path.format(label=f"argument:{old}"))
        yield growth(f"API: GET /{path}", inputs, read)
    yield growth("API: relabel", inputs, change_all("relabel", search={"label": f"argument:{old}"}, new_label=new))
    yield growth("API: archive all", inputs, change_all("archive"))
    yield growth("API: restore all", inputs, change_all("restore", search={"state": "archived"}))
    yield growth("API: reopen all", inputs, change_all("reopen", people=[site.USERNAME]))
    yield growth("API: free all", inputs, change_all("unassign"))
    yield growth("API: assign all", inputs, change_all("assign", people=[site.USERNAME]))


def _on_one_document(client: Client, inputs: tuple[Input, Input]) -> Iterator[Figure]:
    for own in inputs:
        count = SENTENCES_IN_THE_SHORT_TEXT * len(own.documents) // len(inputs[0].documents)
        write_documents([joined(own.documents[:count])], "jsonl", own.folder / "long.jsonl")
        client.import_file(own.project, own.folder / "long.jsonl")
        [row] = client.get(f"{own.project}/documents?state=gold")["rows"]
        own.long_document = f"{own.project}/documents/{row['id']}"
    opened = {own.project: client.get(own.long_document) for own in inputs}

    def save(own: Input) -> None:
        work = opened[own.project]["work"]
        change = {"put": work["items"][:1]}
        client.post(f"{own.long_document}/revisions", json={"work_id": work["id"], "based_on": 1, "change": change})

    def tag(own: Input) -> None:
        client.post(f"{own.long_document}/tags", json={"scheme": "bio", "items": opened[own.project]["work"]["items"]})

    def fix(own: Input) -> None:
        first = opened[own.project]["text"][0]
        client.post(f"{own.long_document}/text", json={"start": 0, "old": first, "new": f"据{first}"})

    yield growth("API, one text: open", inputs, lambda own: client.get(own.long_document))
    yield growth("API, one text: save an edit", inputs, save)
    yield growth("API, one text: BIO tags", inputs, tag)
    yield growth("API, one text: fix a typo", inputs, fix)
    yield growth("API, one text: history", inputs, lambda own: client.get(f"{own.long_document}/revisions"))


def _get(client: Client, path: str, own: Input) -> Any:
    return client.get(f"{own.project}/{path}".rstrip("/"))


def _show_in_project(page: Page, address: str, path: str, shown: str, own: Input) -> None:
    _show(page, f"{address}/{own.project}/{path}", shown)


def _show(page: Page, address: str, shown: str) -> None:
    page.goto(address.rstrip("/"), wait_until="commit")
    page.locator(shown).first.wait_for(state="attached")
