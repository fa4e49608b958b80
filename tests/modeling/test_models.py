"""What every model promises."""

import pytest

from eventx.document import Document
from eventx.formats.reading import read_documents
from eventx.integrity import item_faults
from eventx.items import as_fields, flatten
from eventx.messages import EventXError, no_progress
from eventx.schema import load_preset, usages
from eventx.scoring import score
from modeling import load_model, train_model
from modeling.heads.calibration import Calibration
from tests.corpora import SAMPLE, quake
from tests.modeling.weights import same_weights

SCHEMA = load_preset("cec")
REPORTS = read_documents(SAMPLE)
GOLD = REPORTS[:3]
THOROUGH = {"min_steps": 250, "learning_rate": 4e-3, "link_learning_rate": 4e-3, "input_dropout": 0.1}


@pytest.fixture(scope="module", params=["quick", pytest.param("joint", marks=pytest.mark.slow)])
def train(tiny_encoder, request):
    return lambda documents, dev=(), **settings: train_model(
        request.param, documents, dev, settings={"encoder": tiny_encoder, "hidden_width": 96} | settings
    )


@pytest.fixture(scope="module")
def model(train):
    return train(GOLD, **THOROUGH)


def test_it_can_learn_every_layer_of_a_few_documents(model):
    scores = score(GOLD, model.predict(GOLD), SCHEMA)
    assert min(figures.f1 for figures in scores.values()) > 95


def test_the_inputs_labels_are_ignored_unless_given(model):
    assert list(model.predict(GOLD)) == list(model.predict(document.unlabelled() for document in GOLD))
    [linked] = model.predict([REPORTS[4]], given_spans=True)
    assert linked.mentions == REPORTS[4].mentions
    assert [event.trigger for event in linked.events] == [event.trigger for event in REPORTS[4].events]


def test_suggestions_obey_the_schema_whatever_the_text_and_thresholds(train):
    reckless = train(GOLD, min_steps=5, epochs=1, span_threshold=0, link_threshold=0)
    for document in reckless.annotate([REPORTS[8].text, "震", "\u200b", "Firemen  came 😀"]):
        items = flatten(document)
        assert list(item_faults(document.text, as_fields(items))) == []
        assert all(SCHEMA.allows(usage) for usage in usages(as_fields(items)))
        assert all(0 <= item.confidence <= 1 for item in items)


def test_a_long_document_is_annotated_to_its_end(model):
    [document] = model.annotate([(GOLD[0].text + "\n") * 100])
    assert max(event.trigger.end for event in document.events) > len(document.text) - 50


def test_a_saved_model_is_json_and_safetensors_and_predicts_the_same(model, tmp_path):
    model.save(tmp_path)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["model.json", "weights.safetensors"]
    assert list(load_model(tmp_path).predict(REPORTS)) == list(model.predict(REPORTS))


@pytest.mark.parametrize("name", ["model.json", "weights.safetensors"])
def test_a_damaged_model_names_the_file(model, tmp_path, name):
    model.save(tmp_path)
    (tmp_path / name).write_text("{")
    with pytest.raises(EventXError, match=f"{name} is missing or damaged"):
        load_model(tmp_path)


def test_a_seed_gives_the_same_model_twice(train):
    first, second, other = (train(GOLD, epochs=2, min_steps=1, seed=seed) for seed in (1, 1, 2))
    assert same_weights(first, second)
    assert not same_weights(first, other)


def test_a_layer_with_no_examples_is_not_predicted(train):
    [document] = train([quake(events=None, relations=None)], epochs=1, min_steps=5).annotate(["成都地震"])
    assert document.layers == ["mentions"]


@pytest.mark.parametrize("train", ["quick"], indirect=True)  # the rule is in the heads, which joint shares
def test_documents_that_do_not_cover_relations_do_not_teach_that_there_are_none(train):
    silent = [quake(id=str(number), relations=None) for number in range(9)]
    [document] = train([quake(), *silent], min_steps=150).annotate([quake().text])
    assert [relation.type for relation in document.relations] == ["Causal"]


def test_dev_documents_make_an_overconfident_model_less_sure(model, tmp_path):
    model.save(tmp_path)
    calibrated = load_model(tmp_path)
    calibrated.tune(REPORTS[3:8], no_progress)
    assert model.manifest.calibration == Calibration()
    assert calibrated.manifest.calibration.scalings["mention"].slope < 1


def test_dev_documents_teach_the_weights_nothing(train):
    assert same_weights(train(GOLD, epochs=1, min_steps=3), train(GOLD, REPORTS[3:5], epochs=1, min_steps=3))


def test_a_missed_trigger_is_a_runner_up_with_its_types_and_links(model, tmp_path):
    model.save(tmp_path)
    wary = load_model(tmp_path)
    [all_found] = model.suggest(GOLD[:1])
    wary.manifest.thresholds.span = sorted(item.confidence for item in all_found.items if item.kind == "event")[2] + 0.1
    [suggested] = wary.suggest(GOLD[:1], with_runners_up=True)
    shown, runners_up = {item.id for item in suggested.items}, suggested.runners_up
    missed = {item.id for item in all_found.items if item.kind == "event"} - shown
    offered = {span.id: span for span in runners_up.spans}
    assert shown.isdisjoint(item.id for item in (*runners_up.spans, *runners_up.pending_links, *runners_up.links))
    assert missed & offered.keys()
    assert all(runners_up.types[span.id][0] == span.type for span in runners_up.spans)
    assert any(link.source in missed for link in runners_up.pending_links)
    assert len(offered) <= max(8, sum(not item.is_link for item in suggested.items))
    assert all({link.source, link.target} <= shown | offered.keys() for link in runners_up.pending_links)


@pytest.mark.parametrize(
    ("documents", "settings", "message"),
    [
        ([Document(id="d", text="地震")], {}, "nothing to learn from"),
        (
            [Document(id="d", text="  ", mentions=[{"id": "m", "type": "T", "start": 0, "end": 1}])],
            {},
            "nothing to learn",
        ),
        (GOLD, {"epoch": 3}, "no setting “epoch”"),
        (GOLD, {"epochs": 0}, "The setting “epochs” is wrong"),
    ],
)
def test_what_cannot_be_trained_says_why(train, documents, settings, message):
    with pytest.raises(EventXError, match=message):
        train(documents, **settings)


def test_a_model_of_a_later_format_asks_for_an_upgrade(tmp_path):
    (tmp_path / "model.json").write_text('{"format": 2, "model": "quick"}')
    with pytest.raises(EventXError, match="format 2, and this EventX reads up to 1: upgrade"):
        load_model(tmp_path)
