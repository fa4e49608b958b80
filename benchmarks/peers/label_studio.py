"""Starting Label Studio on loopback, with its reporting off."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

from benchmarks.peers.processes import Peer, free_port, peers_environment, running
from benchmarks.site import PASSWORD

TOKEN = token_hex(20)
EMAIL = "lead@example.com"
NO_REPORTING = {
    "COLLECT_ANALYTICS": "0",
    "LATEST_VERSION_CHECK": "0",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "1",
}


@contextmanager
def running_label_studio(command: Path, folder: Path) -> Iterator[Peer]:
    port = free_port()
    place, address = ["-b", "--internal-host", "127.0.0.1", "-p", str(port)], f"http://127.0.0.1:{port}"
    account = ["--username", EMAIL, f"--password={PASSWORD}", "--user-token", TOKEN, "--enable-legacy-api-token"]
    environment = peers_environment(LABEL_STUDIO_BASE_DATA_DIR=str(folder), **NO_REPORTING)
    with running([command, "start", *place, *account], environment, f"{address}/health") as process_id:
        yield Peer(address, TOKEN, process_id)
