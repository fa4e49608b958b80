"""compose.yaml's processes, behind the documented HTTPS proxy, sharing nothing but Postgres, Redis and an S3 bucket."""

import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.corpora import ROOT
from tests.production.labs import Embedded, Production
from tests.production.people import REPORTS, Manager, copies
from tests.production.servers import S3, S3_KEYS, Nginx, free_ports, program
from tests.real_site import EVENTX, PASSWORD, eventually


@pytest.fixture(scope="module")
def lab(tiny_encoder, tmp_path_factory):
    [port], scratch = free_ports(1), tmp_path_factory.mktemp("servers")
    with tempfile.TemporaryDirectory() as folder, S3(scratch / "s3") as s3:
        Path(folder).chmod(0o755)
        storage = {"EVENTX_STORAGE": "s3://corpora/site", "AWS_ENDPOINT_URL": s3.url, **S3_KEYS}
        settings = {"EVENTX_HOSTS": f"localhost:{port}", "EVENTX_ENCODER": tiny_encoder, **storage}
        with Production(Path(folder), scratch, **settings) as lab, Nginx(scratch / "nginx", port, lab.port):
            lab.public_url, lab.bucket = f"https://localhost:{port}", s3.new_bucket("corpora")
            lab.start_worker("gpu-worker", "gpu-worker")
            lab.start()
            yield lab


@pytest.fixture(scope="module")
def manager(lab):
    return Manager(lab.public_url, lab.setup_code())


@pytest.fixture(scope="module")
def project(manager):
    project = manager.new_project(REPORTS[:8] + copies(500, labelled=False))
    manager.finished(manager.train(project))
    return project


def test_people_reach_it_only_over_https_and_probes_by_any_name(lab, manager):
    assert all(cookie.secure for cookie in manager.http.cookies.jar)
    page = manager.http.get(lab.public_url)
    assert "max-age" in page.headers["Strict-Transport-Security"]
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    direct = httpx.Client(base_url=lab.url, trust_env=False)
    assert direct.get("/api/session").headers["Location"].startswith("https://")
    assert "EVENTX_HOSTS" in direct.get("/", headers={"Host": "other.example"}).json()["detail"]
    assert direct.get("/readyz", headers={"Host": "10.0.0.7"}).json() == dict.fromkeys(
        ("database", "broker", "storage"), True
    )
    assert direct.post("/api/session", content=iter([b"{}"])).status_code == 411


def test_djangos_checks_for_a_deployment_find_nothing(lab):
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    checked = subprocess.run(command, env=lab.environment_of("site"), capture_output=True, text=True)
    assert checked.stdout == "System check identified no issues (0 silenced).\n", checked.stderr


def test_uploads_models_exports_and_releases_go_by_way_of_the_bucket(lab, manager, project):
    assert manager.predict(project)["text"]
    job = manager.start(project, "exports", format="jsonl")
    manager.finished(job)
    assert [json.loads(line) for line in manager.http.get(f"{job}/output").text.splitlines()] == REPORTS[:8]
    weights = zipfile.ZipFile(io.BytesIO(manager.http.get(f"{project}/models/1/weights").content))
    assert json.loads(weights.read("model.json"))["format"] == 1
    manager.finished(manager.start(project, "releases", name="v1"))
    manager.finished(manager.start(project, "releases/1/files", format="jsonl"))
    release = zipfile.ZipFile(io.BytesIO(manager.http.get(f"{project}/releases/1/files/1").content))
    assert release.read("FORMAT") == b"EventX release, format 1, written as jsonl\n"
    assert {own.key.split("/")[1] for own in lab.bucket.objects.all()} == {"exports", "models", "releases"}
    assert not list(lab.folder.glob("*/files"))
    assert httpx.get(f"{lab.public_url}/api/{job}/output", verify=False, trust_env=False).status_code == 401


def test_a_backup_takes_the_files_out_of_the_bucket(lab, project, tmp_path):
    subprocess.run([*EVENTX, "backup", "-o", tmp_path / "site.zip"], env=lab.environment_of("site"), check=True)
    assert any(name.endswith("weights.safetensors") for name in zipfile.ZipFile(tmp_path / "site.zip").namelist())


def test_two_workers_share_a_preannotation(lab, manager, project):
    eventually(lambda: [own["workers"] for own in manager.get("operations")["queues"]] == [1, 1, 2], seconds=60)
    manager.finished(manager.start(project, "preannotations"))
    assert manager.get(project)["counts"]["suggested"] == 500
    assert all("at preannotate" in lab.log(machine) for machine in ("worker", "gpu-worker"))


def test_the_log_leads_from_a_request_to_its_job(lab, manager, project):
    response = manager.http.post(f"{project}/exports", json={"format": "bio"})
    request, job = response.headers["X-Request-ID"], response.json()["id"]
    manager.finished(f"{project}/jobs/{job}")
    assert re.search(rf"\[request={request}\] \S+ Queued job {job} ", lab.log("site"))
    assert f"[job={job}]" in lab.log("worker")


def test_metrics_add_up_over_the_sites_processes(lab, manager):
    for _ in range(12):
        manager.http.get("deleted-projects", headers={"Connection": "close"})
    families = text_string_to_metric_families(manager.http.get(f"{lab.public_url}/metrics").text)
    samples = {(own.name, *sorted(own.labels.values())): own.value for family in families for own in family.samples}
    assert samples["eventx_requests_total", "200", "GET", "api/deleted-projects"] == 12
    assert samples["eventx_service_up", "storage"] == samples["eventx_queue_workers", "files"] == 1
    assert httpx.get(f"{lab.public_url}/metrics", verify=False, trust_env=False).status_code == 401


def test_one_flag_lets_a_lab_in_over_plain_http(tmp_path):
    with Embedded(tmp_path, tmp_path) as lab:
        lab.run("site", [*lab.site_command, "--plain-http", "--no-workers"])
        code, name = lab.setup_code(), {"Host": f"lab-server:{lab.port}", "Origin": f"http://lab-server:{lab.port}"}
        elsewhere = httpx.Client(base_url=f"http://127.0.0.2:{lab.port}/api/", headers=name, trust_env=False)
        csrf = {"X-CSRFToken": elsewhere.get("session").cookies["eventx_csrf"]}
        elsewhere.post("first-admin", json={"username": "a", "password": PASSWORD, "secret": code}, headers=csrf)
        assert elsewhere.get("projects").json() == []


@pytest.mark.parametrize(
    ("setting", "address"), [("EVENTX_HOSTS=events.example.org", "127.0.0.1"), ("EVENTX_PLAIN_HTTP=1", None)]
)
def test_compose_accepts_its_file_and_opens_the_site_to_the_network_only_for_plain_http(tmp_path, setting, address):
    shutil.copy(ROOT / "compose.yaml", tmp_path)
    (tmp_path / ".env").write_text(f"POSTGRES_PASSWORD=one\nREDIS_PASSWORD=two\n{setting}\n")
    command = [program("docker-compose"), "--profile", "gpu", "config", "--format", "json"]
    services = json.loads(subprocess.run(command, cwd=tmp_path, check=True, capture_output=True).stdout)["services"]
    hosts = {name: port.get("host_ip") for name, own in services.items() for port in own.get("ports", ())}
    assert hosts == {"site": address, "database": "127.0.0.1", "broker": "127.0.0.1"}
    assert services["gpu-worker"]["environment"]["DATABASE_URL"] == "postgres://eventx:one@database/eventx"
