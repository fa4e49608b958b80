"""A backup is a zip of this manifest, `tables/TABLE.jsonl` with an array for each row, and `files/NAME`."""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field

FORMAT = 1
MANIFEST = "eventx-backup.json"

StoredName = Annotated[str, Field(pattern=r"^\w+(/\w[\w.]*)+$")]


def table_member(table_name: str) -> str:
    return f"tables/{table_name}.jsonl"


def file_member(stored_name: str) -> str:
    return f"files/{stored_name}"


class Versioned(BaseModel):
    format: int = FORMAT


class Table(BaseModel):
    columns: list[str]
    rows: int


class Manifest(Versioned):
    eventx: str
    made_at: datetime
    migrations: list[str] = Field(min_length=1)
    tables: dict[str, Table]
    files: list[StoredName]
    lost_files: list[str] = Field(description="Rows name them, but the storage did not have them.")

    def __str__(self) -> str:
        counts = {name: self.tables[f"annotate_{name}"].rows for name in ("user", "project", "document", "revision")}
        return " ".join(f"{name.title()}s: {count:,}." for name, count in (counts | {"file": len(self.files)}).items())
