"""A long training keeps its place on disk, so the same call goes on from there after a crash or a stop."""

import hashlib
import pickle
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import torch
from pydantic import BaseModel
from torch import nn

from eventx.environment import home

SECONDS_BETWEEN_SAVES = 30
SECONDS_KEPT = 7 * 24 * 3600


class Checkpoint:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._saved_at = time.monotonic()

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._saved_at >= SECONDS_BETWEEN_SAVES

    def save(self, network: nn.Module, optimizer: torch.optim.Optimizer, step: int) -> None:
        state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
        partial = self._file.with_name(f"{uuid4().hex}.part")
        with suppress(OSError, RuntimeError):  # a full or read-only disk must not cost the run itself
            self._file.parent.mkdir(parents=True, exist_ok=True)
            torch.save(state | {"random": torch.get_rng_state(), "step": step}, partial)
            partial.replace(self._file)
        with suppress(OSError):
            partial.unlink()
        self._saved_at = time.monotonic()

    def restore(self, network: nn.Module, optimizer: torch.optim.Optimizer) -> int:
        """Returns the number of steps that are done."""
        try:
            state = torch.load(self._file, map_location="cpu", weights_only=True)
        except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
            return 0
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        torch.set_rng_state(state["random"])
        return int(state["step"])


@contextmanager
def checkpoint_folder(inputs: Iterable[BaseModel | None]) -> Iterator[Path]:
    """The same inputs give the same folder. It goes when the block succeeds, or after a week unused."""
    digest = hashlib.sha256()
    for value in inputs:
        digest.update(value.model_dump_json().encode() if value else b"\n")
    folder = home() / "checkpoints" / digest.hexdigest()
    for other in folder.parent.glob("*"):
        with suppress(FileNotFoundError):  # another worker got there first
            if other != folder and other.stat().st_mtime < time.time() - SECONDS_KEPT:
                shutil.rmtree(other, ignore_errors=True)
    yield folder
    shutil.rmtree(folder, ignore_errors=True)
