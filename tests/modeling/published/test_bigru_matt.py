from typing import get_args

import pytest
import torch

from eventx.formats.reading import read_documents
from eventx.items import flatten
from eventx.messages import EventXError, no_progress
from modeling.encoding.frozen import FrozenEncoder
from modeling.published.bigru_matt.attention import SegmentAttention
from modeling.published.bigru_matt.model import decode
from modeling.published.bigru_matt.sentences import Batch
from modeling.published.settings import Attention
from tests.corpora import SAMPLE, quake

GOLD = read_documents(SAMPLE)[:8]


def sentences_of(model, documents):
    encoded = FrozenEncoder(model.manifest.settings).encode([own.text for own in documents], no_progress)
    return [
        list(model.reader.read(own.text, states, flatten(own))) for own, states in zip(documents, encoded, strict=True)
    ]


@pytest.mark.parametrize(
    "settings", [*({"attention": own} for own in get_args(Attention)), {"gru_width": 0}, {"feature_width": 0}], ids=str
)
def test_each_variant_scores_a_batch_as_it_does_its_sentences_alone(train_small, settings):
    model = train_small("bigru-matt", GOLD[:2], **settings)
    sentences = [sentence for own in sentences_of(model, GOLD[:3]) for sentence in own]

    def scores(batch):
        return model.network(Batch.of(batch, model.reader.allowed_links))

    torch.testing.assert_close(scores(sentences), torch.cat([scores([own]) for own in sentences]), atol=1e-4, rtol=0)


def test_decoding_gold_roles_gives_gold_back(train_small):
    model = train_small("bigru-matt", GOLD)
    roles = model.manifest.labels.names("argument")
    for document, sentences in zip(GOLD, sentences_of(model, GOLD), strict=True):
        batch = Batch.of(sentences, model.reader.allowed_links)
        chances = torch.nn.functional.one_hot(batch.roles[batch.allowed[..., 0]], 1 + len(roles)).float()
        found = {(own.source, own.type, own.target) for row in decode(sentences, batch, chances, roles) for own in row}
        together = [{item.id for item in sentence.items} for sentence in sentences]
        gold = {(own.source, own.type, own.target) for own in flatten(document) if own.kind == "argument"}
        assert found == {own for own in gold if any({own[0], own[2]} <= ids for ids in together)} != set()


def test_attention_reads_the_three_segments_that_the_two_spans_cut():
    attention, tokens = SegmentAttention("product", 1, 2), torch.arange(7.0).view(1, 7, 1)
    mask, indifferent = torch.arange(7)[None] < 6, torch.zeros(1, 2, 2)
    read = attention(tokens, mask, indifferent, torch.tensor([[[3, 1], [2, 5]]]))
    torch.testing.assert_close(read, torch.tensor([[[0.5, 2.5, 4.5], [1, 4, 0]]]))


def test_it_asks_for_spans_when_it_is_given_none(train_small):
    with pytest.raises(EventXError, match="--given spans"):
        train_small("bigru-matt", [quake()]).annotate(["成都地震"])
