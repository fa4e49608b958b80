"""Files in a folder."""

import os
from pathlib import Path
from typing import IO, Any

from django.core.files.storage import FileSystemStorage


class SyncedFolder(FileSystemStorage):
    """A row that names a file outlives a power cut, so the file must too."""

    def save(self, name: str | None, content: IO[Any], max_length: int | None = None) -> str:
        stored = super().save(name, content, max_length)
        with Path(self.path(stored)).open("r+b") as file:
            os.fsync(file.fileno())
        return stored
