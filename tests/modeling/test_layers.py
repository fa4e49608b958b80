from itertools import pairwise, product

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

from benchmarks.models.reference_lattice import reference_lattice
from modeling.layers.crf import CrfTagger, bio_tags, continues_its_own
from modeling.layers.lattice import BiLattice, Words
from modeling.layers.padding import mask_of, pad
from modeling.layers.recurrent import Bidirectional


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(0)


@st.composite
def sentences(draw):
    length = draw(st.integers(1, 9))
    places = [(first, last) for first in range(length) for last in range(first + 1, length)]
    return length, draw(st.lists(st.sampled_from(places), max_size=8)) if places else []


def as_words(vectors, places):
    return Words(vectors, *torch.tensor(places, dtype=torch.long).view(-1, 3).T)


@settings(max_examples=30)
@given(st.lists(sentences(), min_size=1, max_size=4))
def test_the_batched_lattice_equals_the_reference_in_states_and_gradients(batch):
    torch.manual_seed(0)
    layer = BiLattice(5, 4, 6).double()
    characters = [torch.randn(length, 5).double() for length, _ in batch]
    vectors = [torch.randn(len(places), 4).double() for _, places in batch]
    everywhere = [(row, *place) for row, (_, places) in enumerate(batch) for place in places]
    mask = mask_of(characters)
    together = layer(pad(characters), mask, as_words(torch.cat(vectors), everywhere))[mask]

    alone = []
    for own, words, (length, places) in zip(characters, vectors, batch, strict=True):
        mirrored = [(0, length - 1 - last, length - 1 - first) for first, last in places]
        onward = reference_lattice(layer.onward, own[None], as_words(words, [(0, *place) for place in places]))
        backward = reference_lattice(layer.backward, own.flip(0)[None], as_words(words, mirrored)).flip(1)
        alone.append(torch.cat([onward, backward], -1)[0])

    def slopes(states):
        return torch.autograd.grad(states.square().sum(), list(layer.parameters()), materialize_grads=True)

    torch.testing.assert_close(together, torch.cat(alone))
    torch.testing.assert_close(slopes(together), slopes(torch.cat(alone)))


def test_a_padded_row_reads_as_torchs_own_bidirectional_gru_reads_it_alone():
    layer, plain = Bidirectional(nn.GRU, 3, 4), nn.GRU(3, 4, bidirectional=True)
    backward = {f"{name}_reverse": value for name, value in layer.backward.state_dict().items()}
    plain.load_state_dict(layer.onward.state_dict() | backward)
    rows = [torch.randn(length, 3) for length in (2, 7, 1)]
    torch.testing.assert_close(layer(pad(rows), mask_of(rows)), pad([plain(row)[0] for row in rows]))


def test_the_crfs_tags_and_marginals_are_those_of_listing_every_legal_sequence():
    tagger, states = CrfTagger(3, bio_tags(["x", "y"])), 3 * torch.randn(4, 3)
    legal = torch.stack(
        [
            tagger.numbers(tags)
            for tags in product(tagger.tags, repeat=4)
            if all(continues_its_own(*pair) for pair in pairwise(("O", *tags)))
        ]
    )
    chances = (-tagger.loss(states.expand(len(legal), 4, 3), torch.ones_like(legal).bool(), legal)).exp().detach()
    rows = [states, torch.randn(6, 3)]
    tags, marginals = tagger(pad(rows), mask_of(rows))
    assert chances.sum() == pytest.approx(1, abs=1e-4)
    assert tags[0, :4].tolist() == legal[chances.argmax()].tolist()
    expected = torch.einsum("s,snt->nt", chances, nn.functional.one_hot(legal).float())
    torch.testing.assert_close(marginals[0, :4], expected, atol=1e-4, rtol=0)
