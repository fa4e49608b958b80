"""Settings that come from the environment: where EventX keeps its data, and its limits."""

import os
from contextlib import suppress
from math import inf
from pathlib import Path

from platformdirs import user_data_path

from eventx.messages import EventXError, Message


def home() -> Path:
    return Path(os.environ.get("EVENTX_HOME") or user_data_path("eventx")).expanduser().resolve()


def number_in(variable: str, default: float) -> float:
    written = os.environ.get(variable, "").strip()
    with suppress(ValueError):
        if 0 <= (number := float(written or default)) < inf:
            return number
    raise EventXError(Message.verbatim(f"{variable} must be a number, such as {default:g}, and is {written}."))
