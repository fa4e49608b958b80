from hypothesis import given

from eventx.adjudication import differences, merge
from eventx.changes import Annotation
from eventx.integrity import item_faults
from eventx.items import Item, as_fields, flatten
from eventx.schema import load_preset
from tests.corpora import QUAKE, quake
from tests.strategies import documents

SCHEMA, TEXT, ITEMS = load_preset("cec"), QUAKE["text"], flatten(quake())


def edited(without=(), **changes):
    kept = (own for own in ITEMS if not {own.id, own.source, own.target} & set(without))
    return renamed([own.model_copy(update=changes.get(own.id, {})) for own in kept])


def renamed(items):
    return [
        own.model_copy(update={end: f"x{id}" for end in ("id", "source", "target") if (id := getattr(own, end))})
        for own in reversed(items)
    ]


def options(merged):
    return [([(own.item.type, own.people) for own in each.options], each.without) for each in merged.disagreements]


@given(documents())
def test_equal_annotations_agree_whatever_their_ids(document):
    items = flatten(document)
    copy = renamed(items)[::-1]
    merged = merge(document.text, {"a": items, "b": copy}, SCHEMA)
    assert (merged.disagreements, merged.carried, len(merged.agreed)) == ([], [], len(items))
    assert list(item_faults(document.text, as_fields(merged.agreed))) == []


def test_another_type_or_boundary_is_one_disagreement_and_its_links_are_none():
    merged = merge(TEXT, {"a": ITEMS, "b": edited(e1={"type": "action"}, m2={"start": 8}), "c": edited()}, SCHEMA)
    assert options(merged) == [
        ([("emergency", ["a", "c"]), ("action", ["b"])], []),
        ([("Participant", ["a", "c"]), ("Participant", ["b"])], []),
    ]
    assert sorted(own.id for own in merged.agreed) == ["e2", "m1"]
    assert sorted(own.type for own in merged.carried) == ["Causal", "location", "subject"]


def test_a_link_needs_a_decision_only_once_both_its_ends_stay():
    other = edited(e1={"type": "action"}, l3={"source": "e2", "target": "e1"})
    merged = merge(TEXT, {"a": ITEMS, "b": other}, SCHEMA)
    span, link = merged.disagreements
    assert [(own.item.source, own.people) for own in link.options] == [("e1", ["a"]), ("e2", ["b"])]
    assert merged.unsettled(Annotation(merged.agreed, frozenset([span.key]))) == []
    assert merged.unsettled(Annotation([*merged.agreed, span.options[0].item], frozenset([span.key]))) == [link]


def test_an_undirected_relation_agrees_either_way_round_but_attributes_must_match():
    first, second = edited(l3={"type": "Accompany"}), edited(l3={"type": "Accompany", "source": "e2", "target": "e1"})
    assert merge(TEXT, {"a": first, "b": second}, SCHEMA).disagreements == []
    assert len(merge(TEXT, {"a": ITEMS, "b": edited(m1={"attributes": {"sure": "no"}})}, SCHEMA).disagreements) == 1


def test_events_with_no_trigger_pair_off_by_their_arguments():
    def records(*fillers):
        events = [Item(id=f"r{n}", kind="event", type="action") for n in range(len(fillers))]
        links = [
            Item(id=f"l{n}", kind="argument", type="object", source=f"r{n}", target=own)
            for n, own in enumerate(fillers)
        ]
        return [*ITEMS[:2], *events, *links]

    assert merge(TEXT, {"a": records("m1", "m2"), "b": records("m2", "m1")}, SCHEMA).disagreements == []
    assert options(merge(TEXT, {"a": records("m1", "m2"), "b": records("m2")}, SCHEMA)) == [
        ([("action", ["a"])], ["b"])
    ]


def test_a_deleted_span_is_one_change_with_its_links():
    changes = differences(TEXT, ITEMS, edited(without=["e2"], m1={"type": "Object"}), SCHEMA).changes
    assert [(own.before.type, own.after and own.after.type) for own in changes] == [
        ("Location", "Object"),
        ("stateChange", None),
    ]
