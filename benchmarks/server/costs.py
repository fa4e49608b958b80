"""Server CPU for everyday requests on 5,000 gold documents, and the web process's memory and start."""

import argparse
import os
import random
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median
from urllib.parse import quote

import psutil

from benchmarks import site
from benchmarks.corpus import SCHEMA, numbered_copies
from benchmarks.figures import Figure
from benchmarks.peers.doccano import running_doccano
from benchmarks.peers.label_studio import running_label_studio
from benchmarks.peers.processes import free_port, running, time_peer
from benchmarks.server.caller import Caller
from eventx.document import Document
from eventx.formats import read_documents
from eventx.splits import Split

GOLD, WAITING, RUNS, STARTS = 5000, 200, 150, 3
SEARCH_WORDS = ("地震", "火灾", "中毒", "爆炸", "死亡", "救援", "医院", "警方", "司机", "学生")
PEERS_NAMES = {
    "next": "next_task",
    "open": "open_task",
    "list": "list_30",
    "search": "search",
    "save": "save_annotation",
}

Costs = dict[str, float]


def measure(options: argparse.Namespace, scratch: Path) -> Iterator[Figure]:
    ours, peers = _ours(read_documents(options.corpus / "train.jsonl")), {}
    if options.label_studio:
        peers["Label Studio"] = _label_studios(options, scratch / "label-studio")
    if options.doccano:
        with running_doccano(options.doccano, scratch / "doccano") as peer:
            timed = time_peer(peer, options.peer_bench, options.doccano.with_name("python"), "--tool", "doccano")
        peers["doccano"] = {name: timed[own]["server_cpu_ms"] for name, own in PEERS_NAMES.items() if name != "save"}
    for name, own in ours.items():
        unit = {"idle": "MB", "restart": "seconds"}.get(name, "CPU ms")
        yield Figure(f"{name}: {unit}", own)
        theirs = {peer: costs[kind] for peer, costs in peers.items() if (kind := name.split(",")[0]) in costs}
        yield from (Figure(f"{name}: {peer}'s", cost) for peer, cost in theirs.items())
        if theirs:
            wanted = 5 if name.startswith("save") else 2
            yield Figure(f"{name}: the better peer's / ours", min(theirs.values()) / own, at_least=wanted)


def _label_studios(options: argparse.Namespace, folder: Path) -> Costs:
    with running_label_studio(options.label_studio, folder) as peer:
        timed = time_peer(peer, options.peer_bench, options.label_studio.with_name("python"))
    starts = []
    for _ in range(STARTS):
        began = time.perf_counter()
        with running_label_studio(options.label_studio, folder) as peer:
            starts.append(_started(began, peer.process_id))
    return {name: timed[own]["server_cpu_ms"] for name, own in PEERS_NAMES.items()} | _medians(starts)


def _ours(originals: Sequence[Document]) -> Costs:
    with site.empty_home():
        from annotate.models import Job, User  # the tables need a home first
        from annotate.services.accounts import create_token

        copies = list(numbered_copies(originals, GOLD + WAITING))
        project = site.add_project("CEC", SCHEMA, copies[:GOLD])
        site.add_documents(project, [own.unlabelled() for own in copies[GOLD:]], Split.TRAIN)
        site.add_suggestions(project, copies[GOLD:])
        token = create_token(user=User.objects.get(), name="benchmark")
        people = site.add_annotators(project, RUNS + 1)
        with site.serving(with_workers=True) as (address, process_id):
            time.sleep(3)  # until the worker has started
            costs = {}
            for name, request in _requests(address, token, people, project).items():
                request(0)
                began = _cpu_seconds(process_id)
                for number in range(1, RUNS + 1):
                    request(number)
                while Job.objects.filter(finished_at=None).exists():  # what a request leaves to a worker counts too
                    time.sleep(0.05)
                costs[name] = 1000 * (_cpu_seconds(process_id) - began) / RUNS
        starts = []
        for _ in range(STARTS):
            began, port = time.perf_counter(), str(free_port())
            with running(
                [*site.EVENTX, "serve", "--port", port], os.environ, f"http://127.0.0.1:{port}/api/session"
            ) as id:
                starts.append(_started(began, id))
        return costs | _medians(starts)


def _requests(address: str, token: str, people: list[str], project: int) -> dict[str, Callable[[int], object]]:
    """Each `next` is another person's, so that it claims a document and does not just give the held one again."""
    lead, annotators = Caller(address, token, project), [Caller(address, own, project) for own in people]
    picked, served = random.Random(0).sample(range(1, GOLD + 1), RUNS + 1), {}
    works = [lead(f"documents/{id}")["work"] for id in picked]

    def claim(number: int) -> None:
        served[number] = annotators[number]("next", {})["document"]
        annotators[number].close()

    def open_served(number: int) -> None:
        annotators[number](f"documents/{served[number]}")
        annotators[number].close()

    def save_whole(number: int) -> None:
        whole = {"change": {"put": works[number]["items"]}, "work_id": works[number]["id"], "based_on": 1}
        lead(f"documents/{picked[number]}/revisions", whole)

    return {
        "next": claim,
        "open": lambda number: lead(f"documents/{picked[number]}"),
        "open, with suggestions": open_served,
        "list": lambda number: lead(f"documents?state=gold&page={1 + number * 37 % (GOLD // 30)}"),
        "search": lambda number: lead(f"search?text={quote(SEARCH_WORDS[number % len(SEARCH_WORDS)])}"),
        "save": save_whole,
    }


def _cpu_seconds(process_id: int) -> float:
    parent = psutil.Process(process_id)
    return sum(sum(own.cpu_times()[:2]) for own in (parent, *parent.children()))


def _started(began: float, process_id: int) -> tuple[float, float]:
    return time.perf_counter() - began, psutil.Process(process_id).memory_info().rss / 1024**2


def _medians(starts: list[tuple[float, float]]) -> Costs:
    return dict(zip(("restart", "idle"), map(median, zip(*starts, strict=True)), strict=True))
