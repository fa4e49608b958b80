import pytest
import torch

from eventx.document import Document, Span
from eventx.items import flatten
from eventx.messages import no_progress
from eventx.schema_inference import infer_schema
from eventx.scoring import score
from modeling import load_model
from modeling.encoding.frozen import FrozenEncoder
from modeling.published.hre import parts
from modeling.published.hre.memory import Memory, taught
from modeling.published.hre.model import Lesson


def announcement(text, *records):
    """Each record's cells name the first place of their words, as ChFinAnn's do."""
    mentions = [
        {"id": f"{words}{at}", "type": role.title(), "start": at, "end": at + len(words)}
        for role, words in dict.fromkeys(cell for record in records for cell in record.items())
        for at in range(len(text))
        if text.startswith(words, at)
    ]
    events = [
        {
            "id": f"e{number}",
            "type": "Fire",
            "arguments": [{"role": role, "mention": f"{words}{text.index(words)}"} for role, words in record.items()],
        }
        for number, record in enumerate(records)
    ]
    return Document(id=text, text=text, mentions=mentions, events=events)


TWO = announcement(
    "昨日有雨。\n成都发生火灾，3人受伤。\n昨日工厂也起火。",
    {"place": "成都", "toll": "3人"},
    {"place": "工厂", "day": "昨日"},
)
GOLD = [
    TWO,
    announcement("今晨仓库起火。\n消防赶到。\n5人受伤。", {"place": "仓库", "toll": "5人", "day": "今晨"}),
    announcement("天气晴。"),
]
SCHEMA = infer_schema(GOLD)


@pytest.fixture(scope="module")
def model(train_small):
    return train_small("hre", GOLD, min_steps=120, learning_rate=0.01, dropout=0)


def lesson(model, document):
    [encoded] = FrozenEncoder(model.manifest.settings).encode([document.text], no_progress)
    [part] = parts.split_parts(document.text, encoded)
    return Lesson(part, parts.gold_records(part, flatten(document), model.manifest.forms))


@pytest.mark.parametrize("given_spans", [False, True])
def test_it_learns_several_records_scattered_cells_and_empty_roles(model, given_spans):
    assert score(GOLD, model.predict(GOLD, given_spans=given_spans), SCHEMA)["record"].f1 == 100


def test_words_that_recur_are_taught_beside_the_rest_of_their_record(model):
    part, [[_, second]] = lesson(model, TWO)
    assert sorted(part.characters(cell) for cell in second if cell) == [(19, 21), (21, 23)]


def test_all_questions_at_once_cost_what_they_do_one_by_one(train_small):
    model = train_small("hre", GOLD, precision="fp32")
    network, (part, [records]) = model.network, lesson(model, TWO)
    read, total = network.encoder([part]), 0
    for question, answer in taught(Memory(0, 0), model.manifest.forms[0], records):
        if question.slot is None:
            chance = network.rough(read, [question.memory]).sigmoid()
            total -= (chance if answer else 1 - chance).log()
            continue
        asked = network.ask(read, [question])
        total -= network.locate(read, [question], asked)[0, answer.sentence + 1 if answer else 0]
        if answer:
            starts, goes_on, stops = (own[0] for own in network.copy(read, [answer.sentence], asked))
            total -= 0.9 * (starts[answer.first] + goes_on[answer.first : answer.last].sum() + stops[answer.last])
    at_once = network.loss(read, list(taught(Memory(0, 0), model.manifest.forms[0], records)))
    assert at_once.item() == pytest.approx(total.item(), rel=1e-4)


def test_reading_ends_even_if_there_always_seems_to_be_more(train_small):
    model = train_small("hre", GOLD)
    torch.nn.init.constant_(model.network.is_left.bias, 99)
    torch.nn.init.constant_(model.network.is_empty.bias, -99)
    [found] = model.predict([TWO])
    assert 1 <= len(found.events) <= 8
    assert all(0 <= mention.start < mention.end <= len(TWO.text) for mention in found.mentions)


def test_a_document_of_more_sentences_than_a_part_holds_is_read_to_its_end(model, monkeypatch):
    monkeypatch.setattr(parts, "MOST_SENTENCES", 3)
    [found] = model.annotate(["天气晴。\n" * 90 + GOLD[1].text])
    assert max(mention.start for mention in found.mentions) >= 450


@pytest.mark.parametrize("without", ["memory", "gate", "query", "query-in-characters"])
def test_each_ablation_changes_the_loss(model, monkeypatch, without):
    whole = model.loss([lesson(model, TWO)]).item()
    monkeypatch.setattr(model.network, "without", without)
    assert model.loss([lesson(model, TWO)]).item() != pytest.approx(whole, rel=0.01)


def test_records_are_still_read_from_given_mentions_when_some_of_their_type_have_triggers(train_small):
    triggered = GOLD[1].model_copy(deep=True)
    triggered.events[0].trigger = Span(start=4, end=6)
    model = train_small("hre", [TWO, triggered], min_steps=120, learning_rate=0.01, dropout=0)
    assert score([TWO, triggered], model.predict([TWO, triggered], given_spans=True), SCHEMA)["record"].f1 == 100


def test_a_record_with_the_wrong_cells_counts_against_its_confidence(model, tmp_path):
    model.save(tmp_path)
    calibrated = load_model(tmp_path)
    calibrated.tune([announcement(TWO.text, {"place": "雨"})], no_progress)
    assert all(calibrated.manifest.calibration.chances("event", torch.tensor([9.0])) < 0.99)
