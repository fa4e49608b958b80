"""People who each save once a second: they open the next document, label its items one by one, and finish it."""

import random
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import quantiles
from uuid import uuid4

from benchmarks.server.caller import Caller
from eventx.items import ItemFields


@dataclass
class Shift:
    seconds: list[float] = field(default_factory=list)  # of each save, from when it was due
    acknowledged: set[str] = field(default_factory=set)
    errors: list[Exception] = field(default_factory=list)

    @property
    def p95_ms(self) -> float:
        return 1000 * quantiles(self.seconds, n=20)[-1]


class Annotator:
    def __init__(self, caller: Caller, labels: Sequence[list[ItemFields]], seed: int) -> None:
        """A document is named by a number, which is the place of its labels."""
        self._call, self._labels, self._random = caller, labels, random.Random(seed)
        self._open_next()
        del self._left[self._random.randrange(1, len(self._left) + 1) :]  # so that they do not all finish at once
        caller.close()

    def work(self, shift: Shift, until: float) -> None:
        due = time.perf_counter() + self._random.random()
        try:
            while due < until:
                time.sleep(max(due - time.perf_counter(), 0))
                self._save(shift)
                shift.seconds.append(time.perf_counter() - due)
                if not self._left:
                    self._call(f"{self._document}/finish", {"based_on": self._revision})
                    self._open_next()
                due += self._random.uniform(0.5, 1.5)
        except OSError as error:
            shift.errors.append(error)
        self._call.close()

    def _open_next(self) -> None:
        self._document, self._revision = f"documents/{self._call('next', {})['document']}", 0
        self._left = list(self._labels[int(self._call(self._document)["name"]) % len(self._labels)])

    def _save(self, shift: Shift) -> None:
        id = uuid4().hex
        save = {"based_on": self._revision, "change": {"put": [self._left.pop(0)]}, "request_id": id}
        self._revision = self._call(f"{self._document}/revisions", save)["number"]
        shift.acknowledged.add(id)


def work_together(people: Sequence[Annotator], seconds: float) -> Shift:
    shift, until = Shift(), time.perf_counter() + seconds
    threads = [threading.Thread(target=person.work, args=(shift, until)) for person in people]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return shift
