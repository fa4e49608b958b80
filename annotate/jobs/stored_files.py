"""Files go through Django's storage, so that a job assumes nothing about the disk that it runs beside."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files import File
from django.core.files.storage import default_storage


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="eventx-") as folder:
        yield Path(folder)


def store(path: Path, name: str) -> str:
    with path.open("rb") as file:
        return default_storage.save(name, File(file))


def delete_folder(name: str) -> None:
    for file in default_storage.listdir(name)[1] if default_storage.exists(name) else ():
        default_storage.delete(f"{name}/{file}")
    default_storage.delete(name)


def fetch(name: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with default_storage.open(name) as source, path.open("wb") as copy:
        shutil.copyfileobj(source, copy)
