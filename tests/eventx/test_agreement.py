from copy import deepcopy

from eventx.agreement import compare_items, compare_units, krippendorffs_alpha, tally
from eventx.schema import load_preset
from tests.corpora import QUAKE, quake

SCHEMA = load_preset("cec")


def other_reading():
    """地震 is an action, 3人 is 人, and there is no causal link."""
    changed = deepcopy(QUAKE)
    changed["events"][0]["type"], changed["mentions"][1]["start"], changed["relations"] = "action", 8, []
    return quake(**changed)


def of(measure, cells):
    return {(one, other): count for (own, one, other), count in cells.items() if own == measure}


def test_f1_by_layer_and_label():
    cells = compare_items(quake(), other_reading(), SCHEMA)
    assert of("trigger", cells) == {("stateChange", "stateChange"): 1, ("emergency", "action"): 1}
    assert [tally(of(own, cells)).score().f1 for own in ("trigger", "mention", "argument", "relation")] == [
        50,
        50,
        50,
        0,
    ]
    assert [tally(of("trigger", cells), own).score().f1 for own in ("stateChange", "action")] == [100, 0]


def test_alpha_over_characters():
    cells = of("mention", compare_units(quake(), other_reading(), SCHEMA))
    assert cells == {
        ("Location", "Location"): 2,
        ("Participant", "Participant"): 1,
        ("Participant", ""): 1,
        ("", ""): 8,
    }
    # Of 24 values, 17 are nothing, 4 Location and 3 Participant. Two of them differ from their partner.
    assert krippendorffs_alpha(cells) == round(1 - 23 * 2 / (24**2 - 17**2 - 4**2 - 3**2), 3) == 0.824


def test_links_are_judged_only_between_spans_that_both_marked():
    cells = compare_units(quake(), other_reading(), SCHEMA)
    assert of("argument", cells) == {("location", "location"): 1, ("", ""): 1}
    assert of("relation", cells) == {("Causal", ""): 1, ("", ""): 1}
    assert (krippendorffs_alpha(of("relation", cells)), krippendorffs_alpha({("", ""): 5})) == (0, None)
