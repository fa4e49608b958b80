"""What every published model promises."""

from functools import partial

import pytest
import torch

from eventx.document import Document
from eventx.formats.reading import read_documents
from eventx.integrity import item_faults
from eventx.items import as_fields, flatten
from eventx.messages import EventXError
from eventx.schema import load_preset, usages
from eventx.scoring import score
from modeling import checkpoints, load_model
from tests.corpora import SAMPLE, quake
from tests.modeling.weights import same_weights

SCHEMA = load_preset("cec")
REPORTS = read_documents(SAMPLE)
GOLD = REPORTS[:2]
THOROUGH = {
    "bigru-matt": {"min_steps": 120},
    "cnn-bigru-crf": {"min_steps": 70, "learning_rate": 0.02},
    "fb-lattice": {"min_steps": 70, "learning_rate": 0.03},
    "tf-ere": {"min_steps": 100, "learning_rate": 0.02},
    "hre": {"min_steps": 200, "learning_rate": 0.01},
}
LEARNED = {
    "bigru-matt": ["argument"],
    "cnn-bigru-crf": ["trigger", "causal"],
    "fb-lattice": ["trigger", "mention"],
    "tf-ere": ["trigger", "causal"],
    "hre": ["trigger"],
}
ODD_TEXTS = ["震", "", " \n", "\u200b", "Firemen  came 😀", "地震" * 300]


@pytest.fixture(scope="module", params=list(THOROUGH))
def name(request):
    return request.param


@pytest.fixture(scope="module")
def train(train_small, name):
    return partial(train_small, name)


@pytest.fixture(scope="module")
def model(train, name):
    return train(GOLD, dropout=0, **THOROUGH[name])


def predict(model, documents):
    return list(model.predict(documents, given_spans=not model.finds_spans))


def chances(documents):
    return {
        (own.id, item.model_dump_json(exclude={"confidence"})): item.confidence
        for own in documents
        for item in flatten(own)
    }


def test_it_can_overfit_a_few_documents(model, name):
    scores = score(GOLD, predict(model, GOLD), SCHEMA)
    assert {measure: scores[measure].f1 for measure in LEARNED[name]} == dict.fromkeys(LEARNED[name], 100)


def test_a_batch_equals_its_documents_alone(model):
    alone = chances(own for document in REPORTS for own in predict(model, [document]))
    assert chances(predict(model, REPORTS)) == pytest.approx(alone, abs=0.002)


@pytest.mark.parametrize("given_spans", [True, False])
def test_suggestions_obey_the_schema_whatever_the_text(train, model, given_spans):
    documents = [*REPORTS[2:5], *(Document(id=text, text=text) for text in ODD_TEXTS)]
    for own in (model, train(GOLD)):
        for document in own.predict(documents, given_spans=given_spans or not own.finds_spans):
            items = flatten(document)
            assert list(item_faults(document.text, as_fields(items))) == []
            assert all(SCHEMA.allows(usage) for usage in usages(as_fields(items)))
            assert all(0 <= item.confidence <= 1 for item in items if item.is_link or item.confidence)


def test_given_spans_are_kept_and_linked(model):
    [linked] = model.predict(GOLD[:1], given_spans=True)
    assert [own for own in flatten(linked) if not own.is_link and own.confidence] == []
    assert linked.mentions == GOLD[0].mentions
    assert [event.trigger for event in linked.events] == [event.trigger for event in GOLD[0].events]
    assert any(item.is_link for item in flatten(linked))


def test_the_inputs_links_are_never_read(model):
    spans = [
        own.model_copy(update={"relations": [], "events": [e.model_copy(update={"arguments": []}) for e in own.events]})
        for own in REPORTS[2:5]
    ]
    assert chances(model.predict(spans, given_spans=True)) == chances(model.predict(REPORTS[2:5], given_spans=True))


def test_a_long_document_is_annotated_to_its_end(model):
    lead = "昨日有雨。\n" * 500
    shifted = quake().model_dump()
    for span in (*shifted["mentions"], *(event["trigger"] for event in shifted["events"])):
        span["start"], span["end"] = span["start"] + len(lead), span["end"] + len(lead)
    [found] = predict(model, [Document.model_validate(shifted | {"text": lead + quake().text + "\n" + GOLD[0].text})])
    items = {item.id: item for item in flatten(found)}
    assert max(items[own.source].start for own in items.values() if own.is_link) > len(lead)


def test_a_saved_model_is_json_and_safetensors_and_predicts_the_same(model, tmp_path):
    model.save(tmp_path)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["model.json", "weights.safetensors"]
    assert predict(load_model(tmp_path), REPORTS) == predict(model, REPORTS)


def test_dev_documents_make_an_overconfident_model_less_sure(model, tmp_path):
    model.save(tmp_path)
    calibrated = load_model(tmp_path)
    denied = [own.model_copy(update={"mentions": [], "events": [], "relations": []}) for own in GOLD]
    dev = denied if model.finds_spans else REPORTS[2:8]
    calibrated.tune(dev, lambda *_: None)
    before, after = (sum(filter(None, chances(predict(own, dev)).values())) for own in (model, calibrated))
    assert after < before


def test_a_stopped_training_goes_on_to_the_same_weights_whatever_dev_is(train, monkeypatch):
    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
    steps = []

    def stop_once(stage, done, total, **figures):
        if "loss" in figures:
            steps.append(done)
            if steps == [1, 2]:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(GOLD, min_steps=4, progress=stop_once)
    resumed = train(GOLD, REPORTS[3:4], min_steps=4, progress=stop_once)
    assert steps == [1, 2, 3, 4]
    assert same_weights(resumed, train(GOLD, min_steps=4))
    assert not same_weights(resumed, train(GOLD, min_steps=4, seed=1))


@pytest.mark.parametrize(
    "document",
    [
        Document(id="d", text="地震"),
        Document(id="d", text="地震", mentions=[], events=[], relations=[]),
        Document(id="d", text="地震", events=[{"id": "e", "type": "T", "arguments": [{"role": "r", "value": "x"}]}]),
    ],
)
def test_documents_with_nothing_to_learn_are_refused(train, document):
    with pytest.raises(EventXError, match="nothing to learn"):
        train([document])


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_a_model_trained_on_a_gpu_predicts_much_the_same_on_a_cpu(model, tmp_path, monkeypatch):
    model.save(tmp_path)
    on_gpu = chances(predict(model, GOLD))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert chances(predict(load_model(tmp_path), GOLD)) == pytest.approx(on_gpu, abs=0.1)
