"""The key that signs sessions: made at the first start, and kept with the data."""

import os
import secrets
from pathlib import Path

from filelock import FileLock


def secret_key(home: Path) -> str:
    file = home / "secret-key"
    with FileLock(home / "secret-key.lock"):
        if not file.exists() or not file.stat().st_size:
            with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT, 0o600), "w") as new:
                new.write(secrets.token_urlsafe(64))
        return file.read_text().strip()
