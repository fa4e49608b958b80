"""Settings that come from the environment: where EventX keeps its data, and its limits."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path

from eventx.messages import EventXError, Message


def home() -> Path:
    return Path(os.environ.get("EVENTX_HOME") or user_data_path("eventx")).expanduser().resolve()


def number_in(variable: str, default: float) -> float:
    written = os.environ.get(variable, "").strip()
    if written and not re.fullmatch(r"\d*\.?\d+(e-?\d)?", written):
        raise EventXError(Message.verbatim(f"{variable} must be a number, such as {default:g}, and is {written}."))
    return float(written or default)
