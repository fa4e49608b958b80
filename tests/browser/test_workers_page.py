import subprocess

from playwright.sync_api import expect

from tests.real_site import EVENTX, PASSWORD, Site, site_environment


def test_the_admin_is_told_when_no_worker_runs_and_sees_one_come(page, tmp_path, screenshot):
    with site_environment(tmp_path / "home") as environment, Site(environment, workers=False) as site:
        page.goto(site.url)
        page.get_by_label("User name").fill("admin")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_label("Setup code").fill("a guess")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not the setup code")
        page.get_by_label("Setup code").fill(site.printed)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("No worker is running")
        page.get_by_role("button", name="Try the sample project").click()
        expect(page.locator(".job")).to_contain_text("No worker is running for this job")
        screenshot(page, "no-worker")
        page.goto(f"{site.url}/workers")
        with subprocess.Popen([*EVENTX, "worker", "--queue", "files"], env=environment) as worker:
            try:
                expect(page.get_by_role("region", name="Processes")).to_contain_text("CPU", timeout=60_000)
                expect(page.get_by_role("alert").first).to_contain_text("No worker takes quick jobs")
                screenshot(page, "workers")
            finally:
                worker.terminate()
        expect(page.get_by_role("alert").first).to_contain_text("No worker is running")
