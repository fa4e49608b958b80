"""Real processes are killed and starved while a person saves. `annotator` checks what must hold after each fault."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import psycopg
import pytest
import redis
from celery import Celery

from tests.production.labs import Embedded, Production
from tests.production.people import REPORTS, Annotator, Manager, copies
from tests.production.servers import kill_tree
from tests.real_site import EVENTX, eventually

DISK_MB = 400
LARGE = 3000


@contextmanager
def small_disk():
    """Where this user may mount one. Else it is an ordinary folder."""
    folder = Path(tempfile.mkdtemp())
    folder.chmod(0o755)
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK_MB}m", "none", folder], capture_output=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], capture_output=True)
        shutil.rmtree(folder)


@pytest.fixture(scope="module", params=[pytest.param(Embedded, marks=pytest.mark.slow), Production])
def lab(request, tiny_encoder, tmp_path_factory):
    logs = tmp_path_factory.mktemp("logs")
    with small_disk() as disk, request.param(disk, logs, EVENTX_ENCODER=tiny_encoder) as lab:
        lab.start()
        yield lab


@pytest.fixture(scope="module")
def manager(lab):
    return Manager(lab.url, lab.setup_code())


@pytest.fixture(scope="module")
def served(manager):
    """A project with a live model."""
    project = manager.new_project(REPORTS)
    manager.finished(manager.train(project))
    return project


@pytest.fixture(autouse=True)
def annotator(manager, served):
    person = Annotator(manager)
    person.start()
    person.saves_again()
    yield person
    person.check()
    assert manager.predict(served)["text"] == "仓库起火，两人受伤。"
    eventually(lambda: not any(own["waiting"] or own["running"] for own in manager.get("operations")["queues"]), 120)


@pytest.fixture
def production(lab):
    return lab if isinstance(lab, Production) else pytest.skip("the embedded default has no such server")


def documents_in(manager, project):
    return manager.get(project)["counts"]["documents"]


def test_the_site_is_killed_during_saves(lab, annotator):
    for _ in range(2):
        kill_tree(lab.processes["site"])
        lab.start_site()
        annotator.saves_again()


def test_the_workers_machine_is_lost_during_an_import(lab, manager):
    project = manager.new_project()
    job = manager.start_import(project, copies(LARGE, labelled=True))
    manager.under_way(job, "Reading")
    kill_tree(lab.processes[lab.workers_machine])
    if isinstance(lab, Production):
        assert documents_in(manager, project) == 0
        eventually(lambda: manager.get("operations")["workers"] == [])
        assert manager.get(manager.start(project, "exports", format="jsonl", filter={"with_unlabelled": True}))[
            "has_no_worker"
        ]
    lab.start_site() if isinstance(lab, Embedded) else lab.start_worker()
    assert manager.finished(job)["summary"]["en"] == f"Documents added: {LARGE:,}. As gold: {LARGE:,}."
    assert documents_in(manager, project) == LARGE
    manager.post(f"{project}/deletion", name=manager.get(project)["name"])  # which spares indexing it


def test_a_worker_is_killed_during_training_and_during_preannotation(lab, manager):
    project = manager.new_project(REPORTS[:8] + copies(90, labelled=False))
    job = manager.train(project, "joint", min_steps=60)
    manager.under_way(job, "Training")
    lab.worker("training").kill()
    manager.finished(job)
    assert [own["number"] for own in manager.get(f"{project}/models")["rows"]] == [1]

    manager.finished(manager.start_import(project, copies(400, labelled=False)))
    job = manager.start(project, "preannotations")
    manager.under_way(job, "Pre-annotating")
    lab.worker("training").kill()
    manager.finished(job)
    assert manager.get(project)["counts"]["suggested"] == 400


def test_a_job_that_kills_its_worker_fails_with_the_reason(lab, manager):
    project = manager.new_project()
    job, killed = manager.start_import(project, copies(LARGE, labelled=True)), []

    def is_on_a_new_worker():
        busy = (own for own in manager.get("operations")["workers"] if own["job"] and own["job"]["kind"] == "import")
        return any(own["name"].endswith(f":{lab.worker('files').pid}") for own in busy)

    for _ in range(3):
        eventually(is_on_a_new_worker, seconds=60)
        killed.append(lab.worker("files"))
        killed[-1].kill()
        eventually(lambda: lab.worker("files") not in killed)
    assert "died 3 times" in manager.ended(job)["summary"]["en"]
    assert documents_in(manager, project) == 0


def test_postgres_crashes_during_an_import(production, manager, annotator):
    project = manager.new_project()
    job = manager.start_import(project, copies(LARGE, labelled=True))
    manager.under_way(job, "Reading")
    production.postgres.kill()
    eventually(lambda: (503, "The database is not answering.") in annotator.refusals)
    assert [manager.http.get(f"{production.url}/{probe}").status_code for probe in ("healthz", "readyz")] == [200, 503]
    production.postgres.start()
    manager.finished(job)
    assert documents_in(manager, project) == LARGE
    manager.post(f"{project}/deletion", name=manager.get(project)["name"])


def test_a_worker_that_freezes_in_a_transaction_holds_nobody_up_and_can_write_no_more(production, manager):
    project, frozen = manager.new_project(), production.worker("files")
    job = manager.start_import(project, copies(LARGE, labelled=True))
    manager.under_way(job, "Reading")
    holders = "SELECT 1 FROM pg_locks WHERE relation = 'annotate_job'::regclass AND mode = 'RowExclusiveLock'"
    with psycopg.connect(production.postgres.url, autocommit=True) as database:
        eventually(lambda: database.execute(holders).fetchone(), pause=0)
        frozen.suspend()
    production.run("spare", [*EVENTX, "worker", "--queue", "files"])
    assert manager.finished(job)["summary"]["en"] == f"Documents added: {LARGE:,}. As gold: {LARGE:,}."
    frozen.resume()
    kill_tree(production.processes["spare"])
    eventually(lambda: f"[job={job.rpartition('/')[2]}] annotate.jobs.running: Ended" in production.log("worker"))
    assert documents_in(manager, project) == LARGE
    manager.post(f"{project}/deletion", name=manager.get(project)["name"])


def test_a_job_that_is_asked_for_while_redis_is_down_runs_when_it_is_back(production, manager, annotator):
    project = manager.new_project()
    production.redis.kill()
    job = manager.start_import(project, REPORTS)
    annotator.saves_again()
    assert manager.http.get(f"{production.url}/readyz").json() == {"database": True, "broker": False, "storage": True}
    production.redis.start()
    manager.finished(job)
    assert annotator.refusals == []


def test_the_broker_is_flushed_while_jobs_wait(lab, manager):
    projects, worker = [manager.new_project() for _ in range(3)], lab.worker("files")
    eventually(lambda: not any(own["job"] for own in manager.get("operations")["workers"]))
    worker.kill()
    jobs = [manager.start_import(project, REPORTS) for project in projects]
    if isinstance(lab, Production):
        redis.from_url(lab.broker_url).flushall()
    else:
        with closing(sqlite3.connect(lab.folder / "site/broker.sqlite3")) as broker, broker:
            broker.execute("DELETE FROM kombu_message")
    assert [manager.finished(job)["summary"]["en"] for job in jobs] == ["Documents added: 12. As gold: 8."] * 3


def test_a_task_that_is_delivered_twice_runs_once(lab, manager):
    project = manager.new_project()
    job = manager.start_import(project, REPORTS)
    number = int(job.rpartition("/")[2])
    with Celery(broker=lab.broker_url, set_as_current=False, fixups=[]) as app, app.connection(lab.broker_url) as own:
        for queue in ("files", "files", "quick"):
            app.send_task("eventx.run_job", [number], queue=queue, connection=own, ignore_result=True)
    manager.finished(job)
    manager.finished(manager.start(project, "exports", format="jsonl"))  # it is behind those in the queue
    assert documents_in(manager, project) == 12
    assert lab.log(lab.workers_machine).count(f"[job={number}] annotate.jobs.running: Began") == 1


def test_the_disk_fills(lab, manager, annotator):
    if not os.path.ismount(lab.folder):
        pytest.skip("only root can mount a small disk")
    project, uploads = manager.new_project(), lab.storage / "uploads"
    job = manager.start_import(project, copies(LARGE, labelled=True))
    manager.under_way(job, "Reading")
    stored, filler = set(uploads.iterdir()), lab.folder / "filler"
    with ExitStack() as when_freed, filler.open("wb", buffering=0) as file:
        when_freed.callback(filler.unlink)

        def is_refused():
            with suppress(OSError):
                while file.write(bytes(1024**2)):
                    pass
            return manager.upload(project, copies(LARGE, labelled=True)).status_code == 503

        assert is_refused()
        assert set(uploads.iterdir()) <= stored
        eventually(lambda: annotator.refusals or not is_refused(), seconds=60)
        file.truncate(0)
    causes = ["disk is full"]
    if isinstance(lab, Production):  # it stops itself if its log cannot grow, and compose starts it again
        lab.postgres.kill()
        lab.postgres.start()
        causes.append("database is not answering")
    ended = manager.ended(job)
    assert (ended["state"], documents_in(manager, project)) == ("done", LARGE) or (
        any(own in ended["summary"]["en"] for own in causes) and documents_in(manager, project) == 0
    )
    manager.post(f"{project}/deletion", name=manager.get(project)["name"])


def test_a_sound_model_serves_in_place_of_one_whose_file_is_corrupt(lab, manager):
    project = manager.new_project(REPORTS)
    manager.finished(manager.train(project))
    manager.post(f"{project}/models/1/promote")
    before = set(lab.storage.glob("models/*/*.safetensors"))
    manager.finished(manager.train(project))
    [file] = set(lab.storage.glob("models/*/*.safetensors")) - before
    weights = bytearray(file.read_bytes())
    weights[-5] ^= 1
    file.write_bytes(weights)
    manager.post(f"{project}/models/2/promote")
    assert manager.predict(project)["text"]
    assert manager.get(project)["live_model"]["number"] == 1
    assert [own["is_damaged"] for own in manager.get(f"{project}/models")["rows"]] == [True, False]
    assert manager.get(f"{project}/audit")["rows"][0]["what"]["en"].endswith("Model 1 serves in its place.")


def test_a_backup_made_while_people_work_restores_into_the_other_set_up(lab, manager, served, annotator, tmp_path):
    manager.finished(manager.start(served, "releases", name="v1"))
    saved, file = len(annotator.acknowledged), tmp_path / "site.zip"
    subprocess.run([*EVENTX, "backup", "-o", file], env=lab.environment_of("site"), check=True)
    assert annotator.refusals == []
    in_its_place = subprocess.run(
        [*EVENTX, "restore", file, "--replace"], env=lab.environment_of("site"), capture_output=True
    )
    assert b"The site is running" in in_its_place.stderr
    other_kind = Production if isinstance(lab, Embedded) else Embedded
    with small_disk() as disk, other_kind(disk, tmp_path) as other:
        subprocess.run([*EVENTX, "restore", file], env=other.environment_of("site"), check=True)
        other.start_site()

        def both(path):
            return [manager.http.get(f"{own.url}/api/{path}").raise_for_status() for own in (lab, other)]

        here, there = (own.json() for own in both(f"{annotator.document}/revisions"))
        assert saved <= len(there)
        assert there == here[: len(there)]
        assert both(annotator.document)[1].json()["work"]["revision"] == len(there)
        for path in (served, f"{served}/releases", f"{served}/audit", f"{served}/search?label=event:emergency"):
            here, there = both(path)
            assert here.json() == there.json()
        assert both(f"{served}/models/1/weights")[1].content
        new = manager.http.post(f"{other.url}/api/projects", json={"name": "new", "preset": "cec"}).json()
        assert new["id"] > int(annotator.project.rpartition("/")[2])
