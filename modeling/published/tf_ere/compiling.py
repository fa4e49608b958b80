"""Importing `sru`, which compiles its kernels the first time."""

import os
import subprocess
import warnings
from functools import cache
from pathlib import Path
from typing import Any

import ninja
from filelock import FileLock
from torch.utils.cpp_extension import get_default_build_root

from eventx.messages import EventXError, Message

COMPILING = Message("Loading SRU++ (a minute of compiling, the first time)", "正在加载 SRU++（首次使用需编译约一分钟）")


@cache
def import_sru() -> Any:
    os.environ["PATH"] += os.pathsep + ninja.BIN_DIR  # not there unless the environment was activated
    builds = Path(os.environ.get("TORCH_EXTENSIONS_DIR") or get_default_build_root())
    builds.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(builds / "sru.lock"), warnings.catch_warnings(action="ignore"):
            # torch's own lock outlives a build that is killed, and it would wait on that for ever.
            for lock in builds.glob("**/sru_c*/lock"):
                lock.unlink()
            import sru
    except (OSError, RuntimeError, subprocess.CalledProcessError) as error:
        raise EventXError(_no_compiler(error)) from error
    return sru


def _no_compiler(error: Exception) -> Message:
    cause = str(error).strip().partition("\n")[0][:200]
    return Message(
        "tf-ere needs a C++ compiler to build SRU++. Install one (Debian: apt install g++; macOS: xcode-select "
        f"--install; Windows: Visual Studio Build Tools), or train it with recurrence=gru. ({cause})",
        "tf-ere 需要 C++ 编译器来构建 SRU++。请先安装（Debian：apt install g++；macOS：xcode-select --install；"
        f"Windows：Visual Studio Build Tools），或改用 recurrence=gru 训练。（{cause}）",
    )
