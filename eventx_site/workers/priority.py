"""On a busy machine, annotators' requests come first, and then the retraining that they wait for."""

import os
import time
from pathlib import Path

from annotate.models import Job

NICENESS: dict[str, int] = {Job.Queue.FILES: 0, Job.Queue.QUICK: 5, Job.Queue.TRAINING: 15}
# Linux shares the cores among sessions first, and each Postgres backend is one. See "autogroup" in sched(7).
SESSIONS_NICENESS = Path("/proc/self/autogroup")
TRIES, SECONDS_BETWEEN = 10, 0.1  # it takes one change in that time from the whole machine


def lower_priority(queue: str) -> None:
    """For a process that has a session to itself."""
    niceness = os.nice(NICENESS[queue]) if hasattr(os, "nice") else 0
    for _ in range(TRIES):
        try:
            SESSIONS_NICENESS.write_text(str(niceness))
            return
        except BlockingIOError:
            time.sleep(SECONDS_BETWEEN)
        except OSError:
            return
