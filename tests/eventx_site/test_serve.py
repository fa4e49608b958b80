import os
import stat
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.corpora import SAMPLE
from tests.real_site import EVENTX, Api, Site, eventually, site_environment


@pytest.fixture
def site(tmp_path, tiny_encoder):
    with site_environment(tmp_path / "home", EVENTX_ENCODER=tiny_encoder) as environment, Site(environment) as site:
        yield site


@pytest.fixture
def api(site, playwright):
    requests = playwright.request.new_context()
    yield Api(requests, site).sign_in()
    requests.dispose()


def workers_of(site):
    return {child.cmdline()[-2]: child for child in psutil.Process(site.process.pid).children()}


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def start_training(api):
    project = api.new_project(SAMPLE.read_text("utf-8"))
    api.wait_for_job(project, "import")
    api.post(f"projects/{project}/trainings", {"model": "quick"})
    api.wait_for_job(project, "train", "running")
    return project


def test_ctrl_c_ends_every_process_and_the_next_start_takes_the_job_up(site, api):
    project, workers = start_training(api), workers_of(site)
    assert sorted(workers) == ["files", "quick"]
    assert not any("libtorch" in mapped.path for mapped in psutil.Process(site.process.pid).memory_maps())
    site.stop()
    assert site.process.returncode == 0
    assert all(map(is_gone, workers.values()))
    site.start()
    api.wait_for_job(project, "suggest")  # still signed in, so the secret key was kept
    assert stat.S_IMODE(Path(site.environment["EVENTX_HOME"], "secret-key").stat().st_mode) == 0o600


def test_a_port_in_use_is_named_and_workers_do_not_outlive_a_killed_site(site):
    second = subprocess.run(
        [*EVENTX, "serve", "--port", site.port], env=site.environment, capture_output=True, text=True
    )
    assert f"Port {site.port} cannot be used" in second.stderr
    workers = workers_of(site).values()
    site.process.kill()
    assert eventually(lambda: all(map(is_gone, workers)))


@pytest.mark.skipif(not Path("/proc/self/autogroup").exists(), reason="This kernel does not share cores by session.")
def test_retraining_yields_the_cores_to_other_sessions_too(site, api):
    start_training(api)
    of_worker, of_site = (
        Path(f"/proc/{own.pid}/autogroup").read_text() for own in (workers_of(site)["quick"], site.process)
    )
    assert of_worker.split()[1:] == ["nice", str(min(os.nice(0) + 5, 19))]
    assert of_site == Path("/proc/self/autogroup").read_text() != of_worker
