"""How soon each list, search and dashboard answers on a large project: python -m benchmarks.search"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks import site
from benchmarks.client import Client
from benchmarks.figures import Figure, report
from eventx.formats.reading import read_documents

DOCCANO_MS = 68  # its list of 30, on 5,000 documents
REPEATS = 7
LISTS = (
    "",
    "documents",
    "documents?state=gold",
    "documents?state=gold&page=1000",
    "documents?state=review",
    "my-work?state=assigned",
    "my-work?state=drafts",
    "my-work?state=finished",
    "search",
    "search?label=event:emergency",
    "search?label=relation:Composite",
    "search?label=argument:time&page=20",
    "search?words=地震",
    "search?words=地震&label=event:emergency",
    "search?state=disputed",
    "search?state=archived",
    "search?person=person7",
    "search?meta_key=source&meta_value=paper3",
    "search?meta_key=title&meta_value=report 77",
    "search?meta_key=title",
    "search?label=event:movement&person=person7&meta_key=source&meta_value=paper3",
    "consistency",
    "dashboard",
    "agreement",
    "agreement/examples?beginning=independent&measure=trigger&one=action&other=emergency",
    "audit?routine=true",
    "jobs",
    "learning",
    "learning/history",
    "members",
    "releases",
)
TEXT_SEARCHES = (
    "search?text=火",
    "search?text=地震",
    "search?text=熊猫",
    "search?text=鑫",
    "search?text=gps",
    "search?text=99999",
    "search?text=熊猫&label=event:emergency",
    "documents?state=gold&search=熊猫",
)


def measure(options: argparse.Namespace) -> Iterator[Figure]:
    with site.empty_home() as home:
        from benchmarks.search.project import build  # the tables need a home first

        yield from build(read_documents(options.corpus / "train.jsonl"), options.documents, home)
        with site.serving() as serving:
            yield from time_requests(Client(serving.address))


def time_requests(client: Client) -> Iterator[Figure]:
    for path in (*LISTS, *TEXT_SEARCHES):
        seconds = []
        for _ in range(REPEATS):
            began = time.perf_counter()
            client.get(f"projects/1/{path}".rstrip("/"))
            seconds.append(time.perf_counter() - began)
        limit = DOCCANO_MS * (3 if path in TEXT_SEARCHES else 1)
        yield Figure(f"ms for {path[:68] or 'the project'}", 1000 * median(seconds), at_most=limit)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default="../shared/data/cec", help="holds train.jsonl")
    parser.add_argument("--documents", type=int, default=100_000)
    report(measure(parser.parse_args()))
