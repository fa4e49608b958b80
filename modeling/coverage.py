"""Order documents by how much of the pool's doubt each would settle, for its length."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from eventx.messages import no_progress
from modeling.encoding.frozen import FrozenEncoder
from modeling.heads.context import mean_over, running_sums
from modeling.selection import EFFORT_OF_OPENING, Passage, Pick
from modeling.settings import HeadSettings

VECTOR_WIDTH = 256
MOST_SPANS_TO_COVER = 4_000
EXAMPLES = 3


def prepare(texts: Sequence[str], settings: HeadSettings) -> None:
    """Encodes what `by_gain` will need. Whichever model is live, it compares spans by the states that `quick` reads."""
    for _ in FrozenEncoder(settings).encode(texts, no_progress):
        pass


@torch.no_grad()
def by_gain(candidates: Sequence[Passage], taken: Sequence[Passage], settings: HeadSettings) -> list[Pick]:
    """Greedily, as in facility location. A text that is not in the cache is taken to have no spans.

    A span in the pool gains from a document that has one more like it than any in the gold, or in the documents
    already picked, which makes for variety. Its gain counts more the less sure the model is of it.
    """
    vectors = _vectors([*candidates, *taken], FrozenEncoder(settings))
    owners = torch.tensor([number for number, own in enumerate(vectors[: len(candidates)]) for _ in own])
    if not len(owners):
        return [Pick(number, []) for number in range(len(candidates))]
    doubts = [
        span.doubt for passage, own in zip(candidates, vectors, strict=False) if len(own) for span in passage.spans
    ]
    pool = torch.cat(vectors[: len(candidates)])
    vectors = [functional.normalize(own - pool.mean(0), dim=1) for own in vectors]
    sample = torch.randperm(len(pool), generator=torch.Generator().manual_seed(0))[:MOST_SPANS_TO_COVER]
    pool, weights, owners = torch.cat(vectors[: len(candidates)])[sample], torch.tensor(doubts)[sample], owners[sample]

    nearest = [functional.pad(pool @ own.T, (0, 1)).max(1) for own in vectors]
    likeness = torch.stack([*(own.values for own in nearest), torch.zeros(len(pool))])
    offered, covered = likeness[: len(candidates)].clone(), likeness[len(candidates) :].amax(0)
    offered[owners, torch.arange(len(owners))] = 0  # or an oddity would gain from covering itself
    efforts = torch.tensor([len(passage.text) + EFFORT_OF_OPENING for passage in candidates])
    left, picks = torch.arange(len(candidates)), []
    while len(left):
        gains = (offered[left] - covered).relu() * weights
        place = int((gains.sum(1) / efforts[left]).argmax())
        best = int(left[place])
        picks.append(Pick(best, _examples(candidates[best], nearest[best].indices, gains[place])))
        covered, left = covered.maximum(likeness[best]), left[left != best]
    return picks


def _vectors(passages: Sequence[Passage], encoder: FrozenEncoder) -> list[Tensor]:
    """For each, [spans, VECTOR_WIDTH]: the mean of a span's states, narrowed by a fixed random matrix."""
    vectors = []
    narrowing: Tensor | None = None
    for passage in passages:
        encoded = encoder.cached(passage.text)
        if not encoded or not passage.spans or not len(encoded.states):
            vectors.append(torch.zeros(0, VECTOR_WIDTH))
            continue
        if narrowing is None:
            narrowing = torch.randn(encoded.states.shape[1], VECTOR_WIDTH, generator=torch.Generator().manual_seed(0))
        starts, ends = torch.tensor([span[:2] for span in passage.spans]).T.contiguous()
        token_starts, token_ends = encoded.offsets.T.contiguous()
        first, stop = torch.bucketize(starts, token_ends, right=True), torch.bucketize(ends, token_starts)
        vectors.append(mean_over(running_sums(encoded.states.float()), first, stop) @ narrowing)
    return vectors


def _examples(passage: Passage, nearest: Tensor, gains: Tensor) -> list[str]:
    """The words of the spans that bring most of its gain."""
    by_span = torch.zeros(len(passage.spans) + 1).index_add(0, nearest, gains)[:-1]
    best = (passage.spans[index] for index in by_span.argsort(descending=True).tolist() if by_span[index] > 0)
    return list(dict.fromkeys(passage.text[span.start : span.end] for span in best))[:EXAMPLES]
