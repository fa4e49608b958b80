"""Encoder states on disk, within a size limit, so that retraining does not encode gold again."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from eventx.home import home
from modeling.encoding.encoder import Encoded

DEFAULT_GIGABYTES = 8


class StateCache:
    def __init__(self, encoder_key: str) -> None:
        self._key = encoder_key
        self._folder = home() / "cache"
        self._limit = int(float(os.environ.get("EVENTX_CACHE_GB", DEFAULT_GIGABYTES)) * 1024**3)
        self._size: int | None = None

    def get(self, text: str) -> Encoded | None:
        try:
            os.utime(self._path(text))
            return Encoded(**load_file(self._path(text)))
        except (OSError, SafetensorError):
            return None

    def put(self, text: str, encoded: Encoded, *, evict: bool) -> None:
        """Without `evict`, a full cache stays as it is: a large pool must not push out the gold."""
        if self._size is None:
            self._size = sum(size for _, size, _ in self._files())
        if evict and self._size + encoded.states.nbytes > self._limit:
            self._size = self._shrink(0.8 * self._limit - encoded.states.nbytes)
        if self._size + encoded.states.nbytes > self._limit:
            return
        partial = self._folder / f"{uuid4().hex}.part"
        with suppress(OSError, SafetensorError):  # a full or read-only disk only makes the next run slower
            self._folder.mkdir(parents=True, exist_ok=True)
            save_file(vars(encoded), partial)
            self._size += partial.stat().st_size
            partial.replace(self._path(text))

    def _path(self, text: str) -> Path:
        digest = hashlib.sha256(f"{self._key}\n{text}".encode()).hexdigest()
        return self._folder / f"{digest}.safetensors"

    def _files(self) -> list[tuple[float, int, Path]]:
        files = []
        for path in self._folder.glob("*"):
            with suppress(FileNotFoundError):  # another worker got there first
                status = path.stat()
                files.append((status.st_mtime, status.st_size, path))
        return files

    def _shrink(self, wanted: float) -> int:
        files = sorted(self._files(), reverse=True)
        size = sum(size for _, size, _ in files)
        while files and size > wanted:
            _, freed, path = files.pop()
            path.unlink(missing_ok=True)
            size -= freed
        return size
