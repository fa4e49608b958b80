"""A larger model scores unlabelled text, for a smaller one to learn from."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

import torch

from eventx.document import Document
from eventx.items import assemble
from eventx.messages import Message, Progress
from eventx.sentences import split_sentences
from modeling.decoding.decoder import Decoder
from modeling.encoding.encoder import Encoder
from modeling.headed import HeadedModel
from modeling.heads.examples import Example
from modeling.lessons import Lesson
from modeling.training import one_thread

TEACHING = Message("Labelling text for the small model", "正在为小模型标注文本")
PASSAGE_CHARACTERS = 250
MAX_POOL_DOCUMENTS = 10_000


def choose_passages(pool: Sequence[str], gold: Sequence[str], characters: int) -> list[Document]:
    """Those whose pairs of characters are most typical of the gold (Moore and Lewis 2010), up to this much text."""
    sample = random.Random(0).sample(pool, min(len(pool), MAX_POOL_DOCUMENTS))
    passages = [passage for text in sample for passage in _passages(text)]
    in_gold, in_pool = (Counter(pair for text in texts for pair in pairwise(text)) for texts in (gold, passages))
    expected_share = in_gold.total() / max(in_pool.total(), 1)
    typicality = {pair: math.log((in_gold[pair] + 1) / (n * expected_share + 1)) for pair, n in in_pool.items()}
    passages.sort(key=lambda text: -sum(map(typicality.__getitem__, pairwise(text))) / len(text))
    totals = accumulate(map(len, passages))
    return [Document(id="", text=text) for text, total in zip(passages, totals, strict=True) if total <= characters]


def teach(
    teacher: HeadedModel[Any], passages: Sequence[Document], student: Encoder, progress: Progress
) -> Iterator[Lesson]:
    """The teacher's spans say which links to score. The student learns the scores, not the labels."""
    manifest = teacher.manifest
    for done, (passage, encoded, layout) in enumerate(teacher.read(passages, progress), 1):
        progress(TEACHING, done, len(passages))
        if len(encoded.states):
            with one_thread(), torch.no_grad():
                items = Decoder(teacher.heads, manifest.calibration, encoded.states, layout).suggest(
                    manifest.thresholds
                )
                example = Example.of(assemble(passage, items, teacher.layers), layout, manifest.labels)
                scores = teacher.heads.judge(encoded.states, example)
            yield Lesson(student.tokenize(passage.text).windows, example, scores)


def _passages(text: str) -> Iterator[str]:
    start = 0
    for _, end in split_sentences(text):
        if end - start >= PASSAGE_CHARACTERS:
            yield text[start:end].strip()
            start = end
    if rest := text[start:].strip():
        yield rest
