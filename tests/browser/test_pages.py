from playwright.sync_api import expect

from tests.browser.editor_page import EditorPage
from tests.corpora import QUAKE, SAMPLE, as_jsonl
from tests.real_site import Api, Site, eventually, site_environment

# In the page, because on a busy machine a key sent from outside could arrive after the pause.
FINISH_TOO_SOON = """document.querySelector('.header .primary').disabled
    && dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', code: 'Enter', ctrlKey: true}))"""


def test_the_sample_project_trains_itself_and_can_be_annotated(page, api, site):
    page.goto(site.url)
    page.get_by_role("button", name="Try the sample project").click()
    expect(page.locator("[data-count=gold] dd")).to_have_text("8")
    expect(page.locator("[data-count=suggested] dd")).to_have_text("4", timeout=120_000)
    page.get_by_role("button", name="Annotate", exact=True).click()
    EditorPage(page).finish()
    expect(page.locator(".text")).to_be_visible()
    page.evaluate(FINISH_TOO_SOON)
    for _ in range(3):
        EditorPage(page).finish()
    expect(page.get_by_role("alert")).to_contain_text("No document is waiting")
    expect(page.locator("[data-count=gold] dd")).to_have_text("12")


def test_a_bad_file_is_named_in_the_browsers_language_and_nothing_is_imported(new_page, site, screenshot):
    page = new_page("zh-CN", color_scheme="dark")
    project = Api(page.request, site).sign_in().post("projects", {"name": "坏文件", "preset": "cec"})["id"]
    page.goto(f"{site.url}/projects/{project}")
    content = as_jsonl(QUAKE, QUAKE | {"id": "short", "text": "昨日成都地震，3人"}).encode()
    page.locator("input[type=file]").set_input_files(
        {"name": "火灾.jsonl", "mimeType": "text/plain", "buffer": content}
    )
    expect(page.locator(".report")).to_have_text("火灾.jsonl，第 2 行：事件 e2 结束于 11，但正文只有 9 个字符。")
    page.get_by_role("button", name="关闭").click()
    expect(page.locator("[data-count=documents] dd")).to_have_text("0")
    page.get_by_role("button", name="导出").click()
    expect(page.get_by_role("alert")).to_contain_text("还没有金标")
    screenshot(page, "bad-file")


def test_a_wrong_password_is_refused(new_page, api, site):
    page = new_page()
    page.goto(site.url)
    page.get_by_label("User name").fill("admin")
    page.get_by_label("Password").fill("admin")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("The user name or the password is wrong.")


def test_without_an_encoder_the_job_says_what_to_do_and_annotating_goes_on(page, tmp_path, screenshot):
    no_hub = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    with site_environment(tmp_path / "home", **no_hub) as environment, Site(environment) as site:
        api = Api(page.request, site).sign_in()
        project = api.new_project(SAMPLE.read_text("utf-8"), retraining="all")
        page.goto(f"{site.url}/projects/{project}")
        job = page.locator(".job[data-kind=retrain]")
        expect(job).to_contain_text("HF_ENDPOINT", timeout=120_000)
        expect(job).to_contain_text("EVENTX_ENCODER")
        screenshot(page, "no-encoder")
        page.get_by_role("button", name="Annotate", exact=True).click()
        editor = EditorPage(page)
        editor.label("火灾", "1")
        editor.finish()
        eventually(lambda: page.wait_for_timeout(50) or api.get(f"projects/{project}")["counts"]["gold"] == 9)


def test_back_from_a_document_returns_to_the_same_list(page, api, site):
    project = api.new_project(SAMPLE.read_text("utf-8"))
    page.goto(f"{site.url}/projects/{project}")
    page.get_by_role("button", name="Gold", exact=True).click()
    page.get_by_label("Search").fill("化工厂")
    expect(page.locator(".documents tbody tr")).to_have_count(1)
    page.locator(".documents tbody a").click()
    expect(page.locator(".banner")).to_contain_text("is gold")
    page.go_back()
    expect(page.locator(".documents tbody a")).to_have_text(["白沙港一化工厂爆炸"])


def test_a_manager_who_finished_second_can_still_see_their_own_work(page, api, site):
    project = api.new_project(as_jsonl({"id": "plain", "text": QUAKE["text"]}))
    page.goto(f"{site.url}/projects/{project}")
    page.locator(".documents tbody a").click()
    editor = EditorPage(page)
    editor.label("昨日", "q")
    file = {"name": "gold.jsonl", "mimeType": "text/plain", "buffer": as_jsonl(QUAKE).encode()}
    api.post(f"projects/{project}/imports", multipart={"uploads": file})
    api.wait_for_job(project, "import")
    editor.finish()
    expect(page.get_by_role("alert")).to_contain_text("your work is kept")
    page.locator(".documents tbody a").click()
    expect(page.locator(".tag")).to_have_count(4)
    page.get_by_role("link", name="See your own work").click()
    expect(page.locator(".tag")).to_have_count(1)
