import pytest
import torch
from torch.nn.functional import one_hot

from eventx.document import Document, Layer
from eventx.items import flatten
from eventx.messages import EventXError
from eventx.schema import load_preset
from modeling import train_model
from modeling.layers.padding import mask_of, pad
from modeling.lineup import Lineup
from modeling.published.cnn_bigru_crf.passages import PassageDecoder, Reading, Tags, split_passages
from modeling.published.trigger_types import TriggerTypes
from tests.corpora import quake


def report(text, triggers, pairs):
    events = [
        {"id": word, "type": type, "trigger": {"start": text.index(word), "end": text.index(word) + len(word)}}
        for word, type in triggers.items()
    ]
    relations = [{"type": "Causal", "source": cause, "target": effect} for cause, effect in pairs]
    return Document(id="d", text=text, events=events, relations=relations)


MANY_SIDED = report(
    "暴雨和大风致3人死亡、5人受伤，警方赶到。停电源于起火。",
    dict.fromkeys(["暴雨", "大风", "起火"], "emergency")
    | dict.fromkeys(["死亡", "受伤", "停电"], "stateChange")
    | {"赶到": "movement"},
    [("暴雨", "死亡"), ("暴雨", "受伤"), ("大风", "死亡"), ("大风", "受伤"), ("起火", "停电")],
)


@pytest.mark.parametrize("is_given", [False, True])
@pytest.mark.parametrize("tokens", [1, 100])
def test_decoding_gold_tags_gives_gold_back(is_given, tokens):
    items, text = flatten(MANY_SIDED), MANY_SIDED.text
    offsets = torch.tensor([(at, at + 1) for at in range(len(text))])
    decoder = PassageDecoder(load_preset("cec"), "Causal", TriggerTypes.of([MANY_SIDED]))
    found = [item for item in items if is_given and not item.is_link]
    for passage in split_passages(text, offsets, items, tokens):
        tags = passage.gold_tags([item for item in items if item.is_link])
        reading = Reading(tags, one_hot(tags.letters, 4), one_hot(tags.boundaries, 3))
        found += decoder.items(passage, reading, is_given=is_given)
    words = {item.id: text[item.start : item.end] for item in found if not item.is_link}
    assert {(words[own.id], own.type) for own in found if not own.is_link} == {
        (e.id, e.type) for e in MANY_SIDED.events
    }
    assert sorted((words[own.source], words[own.target]) for own in found if own.is_link) == sorted(
        (own.source, own.target) for own in MANY_SIDED.relations
    )


@pytest.mark.parametrize("settings", [{}, {"stacks": 1}, {"kernels": 0}, {"kernel_tokens": 4}], ids=str)
def test_each_variant_scores_a_batch_as_it_does_its_passages_alone(train_small, settings):
    model = train_small("cnn-bigru-crf", [quake()], encoder_learning_rate=0, **settings)
    torch.manual_seed(0)
    rows = [torch.randn(length, model.manifest.input_width) for length in (9, 1, 4)]

    def read(batch):
        mask = mask_of(batch)
        plain = torch.zeros_like(mask).long()
        reading = model.network(pad(batch), mask, torch.zeros(*mask.shape, 4))
        return model.network.loss(pad(batch), mask, Tags(plain, plain)), reading.boundary_chances[mask]

    alone = [torch.cat(column) for column in zip(*(read([row]) for row in rows), strict=True)]
    torch.testing.assert_close(list(read(rows)), alone, atol=1e-4, rtol=0)


def test_the_encoder_is_fine_tuned_unless_its_rate_is_zero(train_small):
    tuned, frozen = (train_small("cnn-bigru-crf", [quake()], encoder_learning_rate=rate) for rate in (1e-3, 0))
    assert all(change.up.abs().max() > 0 for change in tuned.weights["adapters"].changes)
    assert "adapters" not in frozen.weights


def test_a_trigger_takes_the_type_that_its_text_most_often_has():
    typed = [
        report("地震后救援", {"地震": type, "救援": "operation"}, []) for type in ("action", "emergency", "emergency")
    ]
    types = TriggerTypes.of(typed)
    assert [types.guess(text)[0] for text in ("地震", "海啸")] == ["emergency", "operation"]


def test_a_relation_that_is_not_marked_causal_can_be_named(train_small):
    document = quake(relations=[{"type": "引发", "source": "e1", "target": "e2"}])
    with pytest.raises(EventXError, match="Set “relation” to one of: 引发"):
        train_small("cnn-bigru-crf", [document])
    assert train_small("cnn-bigru-crf", [document], relation="引发").manifest.relation == "引发"


def test_beside_another_model_it_links_that_ones_triggers_and_leaves_it_the_other_relations(train_small, tiny_encoder):
    follows = quake(relations=[{"type": "Follow", "source": "e1", "target": "e2"}])
    finder = train_model("quick", [follows], settings={"encoder": tiny_encoder, "min_steps": 150})
    causal = train_small("cnn-bigru-crf", [quake()], min_steps=30, learning_rate=0.02, encoder_learning_rate=0)
    [found] = Lineup(dict.fromkeys(Layer, finder) | {Layer.RELATIONS: causal}).annotate([quake().text])
    assert [(own.type, own.source, own.target) for own in found.relations] == [
        ("Causal", "e4-6", "e9-11"),
        ("Follow", "e4-6", "e9-11"),
    ]
