"""Starting a server, and timing a peer with the script that comes with the corpus."""

import json
import os
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx


class Peer(NamedTuple):
    address: str
    token: str
    process_id: int


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


def peers_environment(**settings: str) -> dict[str, str]:
    ours = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "CELERY_BROKER_URL")
    return {name: value for name, value in os.environ.items() if name not in ours} | settings


@contextmanager
def running(command: Sequence[str | Path], environment: Mapping[str, str], url: str = "") -> Iterator[int]:
    """Gives the process id, once `url` answers."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=environment, cwd="/", stdout=quiet, stderr=quiet) as process:
        try:
            with httpx.Client(trust_env=False, timeout=60) as http:
                while url and not _answers(http, url):
                    if process.poll() is not None:
                        raise SystemExit(f"{command[0]} ended with status {process.returncode}.")
                    time.sleep(0.02)
            yield process.pid
        finally:
            process.terminate()


def time_peer(peer: Peer, script: Path, python: Path, *options: str | Path) -> dict[str, dict[str, float]]:
    command = [python, "-B", script, peer.address, peer.token, "--pid", str(peer.process_id), *options]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return {line["name"]: line for line in map(json.loads, printed.splitlines())}


def _answers(http: httpx.Client, url: str) -> bool:
    with suppress(httpx.TransportError):
        return not http.get(url).is_server_error
    return False
