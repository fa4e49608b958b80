"""What to tell people when the fault is the machine's and not theirs."""

import errno

from django.db import InterfaceError, OperationalError

from eventx.messages import Message

DATABASE_ERRORS = (OperationalError, InterfaceError)
DISK_FULL = Message("The server's disk is full. Ask an admin to free some space.", "服务器磁盘已满，请联系管理员清理。")
DATABASE_DOWN = Message("The database is not answering.", "数据库暂时没有响应。")
# As the system, SQLite and Postgres put it. safetensors keeps only the system's words.
FULL_DISK_WORDS = ("No space left on device", "disk is full", "Disk quota exceeded")


def outage(error: BaseException) -> Message | None:
    if getattr(error, "errno", None) == errno.ENOSPC or any(words in str(error) for words in FULL_DISK_WORDS):
        return DISK_FULL
    return DATABASE_DOWN if isinstance(error, DATABASE_ERRORS) else None
