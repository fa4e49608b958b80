"""Files go through Django's storage, so that a job assumes nothing about the disk that it runs beside."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from django.apps import apps
from django.apps.registry import Apps
from django.core.files import File
from django.core.files.storage import default_storage

from eventx.messages import EventXError, Message
from modeling.manifest import MODEL_FILES


class MissingFileError(EventXError):
    def __init__(self, name: str) -> None:
        super().__init__(
            Message(
                f"The stored file {name} is missing. The site and all workers must have the same EVENTX_STORAGE.",
                f"找不到已存储的文件 {name}。站点和所有工作进程的 EVENTX_STORAGE 必须相同。",
            )
        )


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="eventx-") as folder:
        yield Path(folder)


def store(path: Path, name: str) -> str:
    with path.open("rb") as file:
        return store_stream(file, name)


def store_stream(content: IO[bytes], name: str) -> str:
    """Whole, or not at all."""
    try:
        return default_storage.save(name, File(content))
    except OSError:
        with suppress(OSError):
            default_storage.delete(name)
        raise


def open_stored(name: str) -> IO[bytes]:
    try:
        return default_storage.open(name)
    except FileNotFoundError as error:
        raise MissingFileError(name) from error


def fetch(name: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open_stored(name) as source, path.open("wb") as copy:
        shutil.copyfileobj(source, copy)


def files_of_model(folder: str) -> list[str]:
    return [f"{folder}/{name}" for name in MODEL_FILES]


def delete_model(folder: str) -> None:
    for name in (*files_of_model(folder), folder):
        default_storage.delete(name)


def files_in_use(projects: list[int], tables: Apps = apps) -> Iterator[str]:
    """Every file that these projects' rows name."""

    def column(table: str, field: str, owner: str = "project") -> Iterator[str]:
        rows = tables.get_model("annotate", table)._default_manager.filter(**{f"{owner}__in": projects})
        return filter(None, rows.values_list(field, flat=True))

    yield from (stored[1] for files in column("Upload", "files") for stored in files)
    yield from (name for folder in column("ModelVersion", "folder") for name in files_of_model(folder))
    yield from column("Job", "output")
    yield from column("Release", "file")
    yield from column("ReleaseFile", "file", "release__project")
