"""Encoder states on disk, within a size limit, so that retraining does not encode gold again."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from eventx.environment import home, number_in
from modeling.encoding.encoder import Encoded

DEFAULT_GIGABYTES = 8
SHARE_FOR_GOLD = 0.75
HEADER_BYTES = 256


class StateCache:
    """Gold and other texts have a shelf each, so that a large pool cannot push the gold out."""

    def __init__(self, encoder_key: str) -> None:
        self._key = encoder_key
        limit = number_in("EVENTX_CACHE_GB", DEFAULT_GIGABYTES) * 1024**3
        self._gold = _Shelf(home() / "cache" / "gold", SHARE_FOR_GOLD * limit)
        self._pool = _Shelf(home() / "cache" / "pool", (1 - SHARE_FOR_GOLD) * limit)

    def get(self, text: str, *, is_gold: bool) -> Encoded | None:
        name = self._name(text)
        if encoded := self._gold.get(name):
            return encoded
        if (encoded := self._pool.get(name)) and is_gold:
            self._gold.put(name, encoded)
        return encoded

    def put(self, text: str, encoded: Encoded, *, is_gold: bool) -> None:
        (self._gold if is_gold else self._pool).put(self._name(text), encoded)

    def _name(self, text: str) -> str:
        digest = hashlib.sha256(f"{self._key}\n{text}".encode()).hexdigest()
        return f"{digest}.safetensors"


class _Shelf:
    """When it is full, what was used least recently goes."""

    def __init__(self, folder: Path, limit: float) -> None:
        self._folder, self._limit = folder, limit
        self._size: int | None = None

    def get(self, name: str) -> Encoded | None:
        try:
            os.utime(self._folder / name)
            return Encoded(**load_file(self._folder / name))
        except (OSError, SafetensorError):
            return None

    def put(self, name: str, encoded: Encoded) -> None:
        needed = encoded.states.nbytes + encoded.offsets.nbytes + HEADER_BYTES
        if needed > self._limit:
            return
        if self._size is None:
            self._size = sum(size for _, size, _ in self._files())
        if self._size + needed > self._limit:
            self._size = self._shrink(0.8 * self._limit - needed)
        partial = self._folder / f"{uuid4().hex}.part"
        with suppress(OSError, SafetensorError):  # a full or read-only disk only makes the next run slower
            self._folder.mkdir(parents=True, exist_ok=True)
            save_file(vars(encoded), partial)
            self._size += partial.stat().st_size
            partial.replace(self._folder / name)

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
