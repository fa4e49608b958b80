"""Starting doccano on loopback. Its own `webserver` command would listen on every address."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil

from benchmarks.peers.processes import Peer, free_port, peers_environment, running
from benchmarks.site import PASSWORD, USERNAME


@contextmanager
def running_doccano(command: Path, folder: Path) -> Iterator[Peer]:
    environment, place = peers_environment(DOCCANO_HOME=str(folder)), f"127.0.0.1:{free_port()}"
    for step in (["init"], ["createuser", "--username", USERNAME, f"--password={PASSWORD}"]):
        subprocess.run([command, *step], env=environment, check=True, capture_output=True)
    # Importing its command sets the paths and settings that its server needs.
    serve = "import backend.cli; from gunicorn.app.wsgiapp import run; run()"
    server = [str(command.with_name("python")), "-c", serve, "--bind", place, "--timeout", "600", "config.wsgi"]
    with (
        running(server, environment, f"http://{place}/v1/health") as process_id,
        running([command, "task", "--concurrency", "1"], environment),
    ):
        account = {"username": USERNAME, "password": PASSWORD}
        token = httpx.post(f"http://{place}/v1/auth/login/", json=account, trust_env=False).json()["key"]
        yield Peer(f"http://{place}", token, psutil.Process(process_id).children()[0].pid)
