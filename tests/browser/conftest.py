import os
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.editor_page import EditorPage
from tests.corpora import ROOT, as_jsonl
from tests.real_site import Api, Site, site_environment

SCREENSHOTS = ROOT / "test-results"

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser(playwright):
    """The system's Chromium if there is one, else Playwright's own."""
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    with playwright.chromium.launch(executable_path=path) as instance:
        yield instance


@pytest.fixture
def new_page(browser):
    """Opens a browser with cookies of its own. The test fails if a page throws, or calls on another site."""
    contexts, faults = [], []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))

    def open_page(locale="en-US", **options):
        contexts.append(browser.new_context(**{"locale": locale, "viewport": {"width": 1440, "height": 900}} | options))
        contexts[-1].on("page", watch)
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def screenshot():
    return lambda page, name: page.screenshot(path=SCREENSHOTS / f"{name}.png")


@pytest.fixture(scope="package")
def site(tmp_path_factory, tiny_encoder):
    with (
        site_environment(tmp_path_factory.mktemp("home"), EVENTX_ENCODER=tiny_encoder) as environment,
        Site(environment) as site,
    ):
        yield site


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def api(page, site):
    """Signs `page` in as the admin."""
    return Api(page.request, site).sign_in()


@pytest.fixture
def open_editor(page, api, site):
    def open_document(document, **options):
        document = {"id": "d", "text": document} if isinstance(document, str) else document
        project = api.new_project(as_jsonl(document), **options)
        api.wait_for_job(project, "import")
        state = "gold" if document.keys() & {"mentions", "events"} else "unfinished"
        [row] = api.get(f"projects/{project}/documents?state={state}")["rows"]
        page.goto(f"{site.url}/projects/{project}/documents/{row['id']}")
        return EditorPage(page)

    return open_document
