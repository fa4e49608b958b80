"""Starting Label Studio on loopback, with its reporting off."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import Any

from benchmarks.site import PASSWORD

EMAIL = "lead@example.com"
NO_REPORTING = {
    "COLLECT_ANALYTICS": "0",
    "LATEST_VERSION_CHECK": "0",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "1",
}


@contextmanager
def running_label_studio(command: Path, folder: Path) -> Iterator[tuple[str, str, int]]:
    """Gives its address, an API token and its process id."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    token = token_hex(20)
    place = ["-b", "--internal-host", "127.0.0.1", "-p", str(port)]
    account = ["--username", EMAIL, f"--password={PASSWORD}", "--user-token", token, "--enable-legacy-api-token"]
    environment = {**os.environ, **NO_REPORTING, "LABEL_STUDIO_BASE_DATA_DIR": str(folder)}
    environment.pop("DJANGO_SETTINGS_MODULE", None)
    quiet: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([command, "start", *place, *account], env=environment, cwd=folder.parent, **quiet) as process:
        try:
            while not _is_listening(port):
                if process.poll() is not None:
                    raise SystemExit(f"{command} ended with status {process.returncode}.")
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}", token, process.pid
        finally:
            process.kill()


def _is_listening(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False
