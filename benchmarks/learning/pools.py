"""The pools that the simulation draws from."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from eventx.document import Document
from eventx.formats.reading import read_documents
from eventx.items import assemble, flatten
from eventx.schema import Schema
from eventx.schema_inference import infer_schema

STORIES_REPRINTED = 10
CREDITS = ("【转载】", "（综合消息）", "本网讯 ", "快讯：", "据通讯社报道，")


@dataclass(frozen=True)
class Pool:
    documents: list[Document]
    test: list[Document]
    schema: Schema


def read_pool(folder: Path, *, with_reprints: bool = False) -> Pool:
    train, test = (read_documents(folder / f"{part}.jsonl") for part in ("train", "test"))
    return Pool(train + (_reprints(train) if with_reprints else []), test, infer_schema([*train, *test]))


def _reprints(originals: Sequence[Document]) -> list[Document]:
    """Half as many again, so a third of the pool. Each has a credit in front and an editor's line behind."""
    chooser = random.Random(0)
    stories, reprints = chooser.sample(originals, STORIES_REPRINTED), []
    for number in range(len(originals) // 2):
        story, credit = stories[number % len(stories)], chooser.choice(CREDITS)
        items = [
            item.model_copy(update={"start": item.start + len(credit), "end": item.end + len(credit)})
            if item.start is not None and item.end is not None
            else item
            for item in flatten(story)
        ]
        reprint = Document(id=f"reprint-{number}", text=f"{credit}{story.text}\n（责任编辑 {number:03} 号）")
        reprints.append(assemble(reprint, items, story.layers))
    return reprints
