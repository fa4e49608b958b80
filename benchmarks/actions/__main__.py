"""A robot corrects documents to gold in the real editor, and its actions are counted: python -m benchmarks.actions"""

import argparse
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page

from benchmarks import site
from benchmarks.actions.hands import Hands
from benchmarks.actions.robot import Robot
from benchmarks.corpus import SCHEMA, causal_and_temporal
from benchmarks.figures import Figure, report
from eventx.document import Document
from eventx.formats.reading import read_documents
from eventx.items import flatten
from eventx.scoring import score

COUNTED = SCHEMA.model_copy(update={"relation_types": [own for own in SCHEMA.relation_types if own.group]})
WITH_A_MODEL, FROM_NOTHING = "from suggestions", "from nothing"
TARGETS = {WITH_A_MODEL: 35, FROM_NOTHING: 135}


def measure(gold: list[Document], model: Path | None, from_nothing: bool) -> Iterator[Figure]:
    models = {WITH_A_MODEL: model} if model else {}
    starts: dict[str, Path | None] = {**models, FROM_NOTHING: None} if from_nothing else {**models}
    texts = [document.unlabelled() for document in gold]
    with site.empty_home() as home:
        projects = {name: site.add_project(name, COUNTED, texts, own) for name, own in starts.items()}
        with site.serving() as (address, _), site.chromium() as browser:
            for name, project in projects.items():
                page = site.new_page(browser)
                site.sign_in(page, address)
                page.goto(f"{address}/projects/{project}")
                page.get_by_role("button", name="Annotate", exact=True).click()
                actions, purposes = annotate_all(page, gold)
                yield Figure(f"{name}: actions a document", actions / len(gold), at_most=TARGETS[name])
                for purpose, count in purposes.most_common():
                    yield Figure(f"    {purpose}", count / len(gold))
                export = home / "export.jsonl"
                subprocess.run(
                    [*site.EVENTX, "export", name, "--to", "jsonl", "-o", export], check=True, capture_output=True
                )
                lowest = min(own.f1 for own in score(gold, read_documents(export), COUNTED).values())
                yield Figure(f"{name}: lowest F1 of the export", lowest, at_least=100)


def annotate_all(page: Page, gold: list[Document]) -> tuple[int, Counter[str]]:
    """In the queue's order. Returns the actions that the page saw, and what they were for."""
    waiting = {document.text: document for document in gold}
    hands = Hands(page)
    purposes: Counter[str] = Counter()
    while waiting:
        document = waiting.pop(hands.screen.text())
        purposes += Robot(hands, flatten(document), COUNTED).correct()
        hands.finish()
        purposes["finish"] += 1
    page.get_by_role("region", name="Export gold").wait_for()
    return hands.actions(), purposes


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, help="a saved model, to start from its suggestions")
    parser.add_argument("--gold", type=Path, default="../shared/data/cec/test.jsonl", help="documents in CEC's schema")
    parser.add_argument("--model-only", action="store_true", help="leave out the run that starts from nothing")
    options = parser.parse_args()
    documents = [causal_and_temporal(document) for document in read_documents(options.gold)]
    report(measure(documents, options.model, not options.model_only))
