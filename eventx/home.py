"""Where EventX keeps its data."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    return Path(os.environ.get("EVENTX_HOME") or user_data_path("eventx")).expanduser().resolve()
