"""`tf-ere` on CEC and CCKS2021, its ablations, and its stack beside plain SRU++."""

import re
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil
import torch

from benchmarks.corpus import Corpus
from benchmarks.figures import Figure
from benchmarks.models.cnn_bigru_crf import BASELINE, causal_pairs
from benchmarks.models.plain import timed
from benchmarks.models.runs import run
from eventx.head_tail import from_table, to_table
from eventx.messages import no_progress
from modeling.encoding.frozen import FrozenEncoder
from modeling.published.settings import TableSettings
from modeling.published.tf_ere.flash_sru import BiSru
from modeling.published.tf_ere.windows import overlapping_windows

NAME = "tf-ere"
ABLATIONS: dict[str, dict[str, object]] = {
    "one round": {"rounds": 1},
    "BiLSTM": {"recurrence": "lstm"},
    "BiGRU": {"recurrence": "gru"},
}
FINE_TUNED: dict[str, object] = {"encoder_learning_rate": 0.0003, "epochs": 3}
STACKS = {
    "Bi-FLASH-SRU": {},
    "the same with plain attention": {"fuses_attention": False},
    "plain SRU++": {"fuses_attention": False, "has_own_recurrence": False},
}
STACK_SHAPES = ((8, 128), (2, 512))
STEPS_TIMED = 3


def measure(cec: Corpus, ccks: Corpus, kept: Path) -> Iterator[Figure]:
    yield from _figures(f"{NAME} on CEC", cec, kept / "cec", {}, BASELINE)
    for name, settings in ABLATIONS.items():
        yield from _figures(f"{NAME} on CEC, {name}", cec, kept / "cec", settings)
    quick = ccks.f1(list(run(ccks, kept / "ccks2021", "quick").model.predict(ccks.test)))["causal"]
    yield from _figures(f"{NAME} on CCKS2021", ccks, kept / "ccks2021", {}, quick)
    yield from _figures(f"{NAME} on CCKS2021, fine-tuned", ccks, kept / "ccks2021", FINE_TUNED, quick)
    yield from _expressed("CEC", cec)
    yield from _expressed("CCKS2021", ccks)
    for rows, length in STACK_SHAPES:
        for name, options in STACKS.items():
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                seconds, megabytes = fresh.submit(_step_cost, rows, length, options).result()
            yield Figure(f"{name}, {rows} x {length} tokens: CPU seconds for a training step", seconds)
            yield Figure(f"{name}, {rows} x {length} tokens: MB for it", megabytes)


def _figures(
    name: str, corpus: Corpus, kept: Path, settings: dict[str, object], target: float | None = None
) -> Iterator[Figure]:
    trained = run(corpus, kept, NAME, **settings)
    scores = corpus.f1(list(trained.model.predict(corpus.test)))
    yield Figure(f"{name}: CPU minutes to train", trained.minutes)
    yield Figure(f"{name}: causal F1", scores["causal"], target)
    yield Figure(f"{name}: trigger F1", scores["trigger"])
    given = corpus.f1(list(trained.model.predict(corpus.test, given_spans=True)))
    yield Figure(f"{name}: causal F1, given spans", given["causal"])


def _expressed(name: str, corpus: Corpus) -> Iterator[Figure]:
    gold = [causal_pairs(document) for document in corpus.test]
    total, longest = sum(map(len, gold)), max(len(document.text) for document in corpus.test)
    unextended = sum(a[0] != b[0] and a[1] != b[1] and a[1] - a[0] + b[1] - b[0] > 2 for own in gold for a, b in own)
    decoded = sum(len(own & from_table(to_table(own), longest)) for own in gold)
    yield Figure(f"{NAME}: % of {name}'s pairs that have cells in the paper's table", 100 * unextended / total)
    yield Figure(f"{NAME}: % that come back from ours", 100 * decoded / total)
    settings, within = TableSettings(), 0
    for own, encoded in zip(gold, FrozenEncoder(settings).encode_gold(corpus.test, no_progress), strict=True):
        starts, ends = encoded.offsets.T.tolist()
        windows = [
            (starts[at.start], ends[at.stop - 1]) for at, *_ in overlapping_windows(len(starts), settings.window_tokens)
        ]
        within += sum(
            any(start <= min(a[0], b[0]) and max(a[1], b[1]) <= end for start, end in windows) for a, b in own
        )
    yield Figure(f"{NAME}: % that lie within a window", 100 * within / total)


def _step_cost(rows: int, length: int, options: dict[str, bool]) -> tuple[float, float]:
    """Of one stack in fp32, forward and backward. Memory is the process's peak over what it had before."""
    torch.set_num_threads(1)
    warnings.filterwarnings("ignore", "Running SRU on CPU")
    settings = TableSettings()
    stack = BiSru(settings.width, settings.attention_width, settings.dropout, **options)
    states, mask = torch.randn(rows, length, settings.width), torch.ones(rows, length, dtype=torch.bool)
    before = psutil.Process().memory_info().rss
    seconds = min(timed(lambda: stack(states, mask).sum().backward())[1] for _ in range(STEPS_TIMED))
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    assert peak
    return seconds, (int(peak[1]) * 1024 - before) / 1024**2
