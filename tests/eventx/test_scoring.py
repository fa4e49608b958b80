import random

import pytest

from eventx.formats.reading import read_documents
from eventx.formats.writing import write_documents
from eventx.items import assemble, flatten
from eventx.messages import EventXError
from eventx.schema import load_preset
from eventx.scoring import Score, mean_f1, score
from tests.corpora import CEC, QUAKE, needs_cec, quake, reference_scores

SCHEMA = load_preset("cec")


def test_a_link_is_right_only_with_both_of_its_ends():
    shifted = quake(mentions=[QUAKE["mentions"][0], QUAKE["mentions"][1] | {"start": 8}])
    scores = score([quake()], [shifted], SCHEMA)
    assert scores["trigger"] == Score(p=100, r=100, f1=100, gold=2)
    assert scores["mention"] == scores["argument"] == Score(p=50, r=50, f1=50, gold=2)


@pytest.mark.parametrize(("relation", "f1"), [("Accompany", 100), ("Follow", 0)])
def test_direction_counts_only_where_a_relation_has_one(relation, f1):
    forth, back = (
        quake(relations=[{"type": relation, "source": a, "target": b}]) for a, b in (("e1", "e2"), ("e2", "e1"))
    )
    assert score([forth], [back], SCHEMA)["temporal"].f1 == f1


def test_a_layer_that_gold_does_not_cover_is_not_scored():
    assert "relation" not in score([quake(relations=None)], [quake()], SCHEMA)


def test_a_layer_with_no_gold_does_not_lower_the_mean():
    assert mean_f1(score([quake(relations=[])], [quake()], SCHEMA)) == 100


def test_different_texts_are_refused():
    with pytest.raises(EventXError, match="different texts for quake"):
        score([quake()], [quake(text="今日成都地震，3人受伤。")], SCHEMA)


@needs_cec
def test_the_scores_are_those_of_the_reference_scorer(tmp_path):
    gold, chance = read_documents(CEC / "dev.jsonl"), random.Random(0)
    damaged = []
    for document in gold[2:]:
        items = [item for item in flatten(document) if not item.is_link or chance.random() < 0.7]
        for item in items:
            if not item.is_link and chance.random() < 0.2:
                item.start = max(item.start - 1, 0)
        damaged.append(assemble(document, items, document.layers))
    write_documents(damaged, "jsonl", tmp_path / "damaged.jsonl")
    ours = {measure: figures.model_dump() for measure, figures in score(gold, damaged, SCHEMA).items()}
    assert ours == reference_scores(CEC / "dev.jsonl", tmp_path / "damaged.jsonl")
