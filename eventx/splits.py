"""Which documents models learn from, are tuned on, and are scored on."""

import hashlib
from enum import StrEnum

EVALUATION_CAP = 200


class Split(StrEnum):
    TRAIN = "train"
    DEV = "dev"
    EVALUATION = "evaluation"


def hash_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def split_by_hash(text_hash: str, evaluation_size: int) -> Split:
    """A tenth for evaluation, until there are enough to tell models apart, and a tenth for dev."""
    tenth = int(text_hash, 16) % 10
    if tenth == 0 and evaluation_size < EVALUATION_CAP:
        return Split.EVALUATION
    return Split.DEV if tenth == 1 else Split.TRAIN
