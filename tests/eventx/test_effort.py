import random

from benchmarks.corpus import causal_and_temporal
from eventx.effort import Edit, count_edits, edits_per_document
from eventx.formats.reading import read_documents
from eventx.formats.writing import write_documents
from eventx.items import assemble, flatten
from eventx.schema import load_preset
from tests.corpora import CEC, QUAKE, needs_cec, quake, reference_scores

SCHEMA = load_preset("cec")


def test_a_moved_boundary_is_one_edit_and_keeps_its_links():
    shifted = quake(mentions=[QUAKE["mentions"][0], QUAKE["mentions"][1] | {"start": 8}])
    assert count_edits(flatten(quake()), flatten(shifted), SCHEMA) == {Edit("resize", "mention", "Participant"): 1}


def test_a_wrong_span_takes_its_links_with_it_and_a_missed_one_needs_its_own():
    misplaced = quake(mentions=[QUAKE["mentions"][0] | {"start": 0, "end": 2}, QUAKE["mentions"][1]])
    assert count_edits(flatten(quake()), flatten(misplaced), SCHEMA) == {
        Edit("delete", "mention", "Location"): 1,
        Edit("add", "mention", "Location"): 1,
        Edit("add", "argument", "location"): 1,
    }


def test_a_layer_that_gold_does_not_cover_costs_nothing():
    assert edits_per_document([quake(relations=None)], [quake()], SCHEMA) == 0


@needs_cec
def test_the_count_is_that_of_the_reference_measure(tmp_path):
    gold, chance = read_documents(CEC / "dev.jsonl"), random.Random(0)
    damaged = []
    for document in gold:
        items = [item for item in flatten(document) if not item.is_link or chance.random() < 0.7]
        for item in items:
            if chance.random() < 0.2:
                item.type = chance.choice(SCHEMA.labels(item.kind)).id
            if not item.is_link and chance.random() < 0.3:
                item.start = max(item.start - chance.randint(1, 6), 0)
                item.end = item.start + 2
        damaged.append(assemble(document, items, document.layers))
    write_documents(damaged, "jsonl", tmp_path / "damaged.jsonl")
    ours = edits_per_document(list(map(causal_and_temporal, gold)), map(causal_and_temporal, damaged), SCHEMA)
    assert round(ours, 1) == reference_scores(CEC / "dev.jsonl", tmp_path / "damaged.jsonl", "effort.py")["edits"]
