from eventx.items import flatten
from eventx.schema import load_preset
from modeling.decoding.tuning import tune_thresholds
from modeling.heads.labels import LabelSpace
from tests.corpora import quake

LABELS = LabelSpace.model_construct(label_schema=load_preset("cec"), key_roles={})


class Overeager:
    """Right about everything at a chance of 0.6, and adds a span at 0.42 and a relation at 0.52."""

    def suggest(self, thresholds):
        items = flatten(quake())
        chances = [(item, 0.6) for item in items]
        chances.append((items[0].model_copy(update={"id": "extra", "start": 0, "end": 2}), 0.42))
        chances.append((items[-1].model_copy(update={"id": "wrong", "type": "Follow"}), 0.52))
        return [
            item
            for item, chance in chances
            if chance > (thresholds.for_link(item.kind, item.type) if item.is_link else thresholds.span)
        ]


def test_thresholds_move_to_where_the_edits_are_fewest():
    chosen = tune_thresholds([(quake(), Overeager())] * 10, LABELS, None, None)
    assert (chosen.span, chosen.argument) == (0.45, 0.45)
    assert (chosen.for_link("relation", "Follow"), chosen.for_link("relation", "Causal")) == (0.55, 0.45)


def test_one_document_moves_nothing():
    assert tune_thresholds([(quake(), Overeager())], LABELS, None, None).span == 0.35


def test_a_threshold_that_the_user_set_stays():
    chosen = tune_thresholds([(quake(), Overeager())] * 10, LABELS, 0.1, 0.2)
    assert (chosen.span, chosen.argument, chosen.for_link("relation", "Follow")) == (0.1, 0.2, 0.2)
