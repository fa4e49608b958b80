import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventx.cent import from_cent, to_cent
from eventx.changes import Annotation, Change
from eventx.integrity import item_faults
from eventx.items import Item, as_fields, flatten
from eventx.messages import EventXError
from eventx.schema import load_preset
from eventx.tag_rows import ROWS, TaggedItems
from tests.corpora import quake

SCHEMA = load_preset("cec")
LENGTH = 16

places = st.tuples(st.integers(0, LENGTH - 3), st.integers(1, 3)).map(lambda own: (own[0], own[0] + own[1]))


@st.composite
def causal_graphs(draw):
    triggers = draw(st.lists(places, min_size=1, max_size=6))
    rows = st.integers(0, len(triggers) - 1)
    return triggers, draw(st.lists(st.tuples(rows, rows), max_size=6, unique=True))


def items_of(triggers, pairs):
    events = [Item(id=f"e{n}", kind="event", type="action", start=a, end=b) for n, (a, b) in enumerate(triggers)]
    return events + [
        Item(id=f"{a}>{b}", kind="relation", type="Causal", source=f"e{a}", target=f"e{b}") for a, b in pairs
    ]


def test_a_cause_its_effect_and_a_bystander():
    tags = to_cent(14, [(2, 4), (7, 9), (12, 14)], [((2, 4), (7, 9))])
    assert ("".join(tags.letters), "".join(tags.boundaries)) == ("ttCCtttEEtttNN", "OOBIIIIIIOOOOO")


def test_two_causes_of_one_effect_share_a_group_and_a_chain_is_left_out():
    tagged = TaggedItems(LENGTH, items_of([(0, 1), (2, 3), (4, 5), (6, 7)], [(0, 2), (1, 2), (2, 3)]), SCHEMA)
    view = tagged.view("cent")
    assert ("".join(view.rows["cent"][:7]), view.left_out) == ("CtCtEtN", ["2>3"])


@given(causal_graphs())
def test_cent_tags_say_nothing_that_is_not_so(graph):
    triggers, rows = graph
    pairs = [(triggers[cause], triggers[effect]) for cause, effect in rows]
    said_triggers, said_pairs = from_cent(to_cent(LENGTH, triggers, pairs))
    assert set(said_triggers) <= set(triggers)
    assert set(said_pairs) <= set(pairs)


@given(causal_graphs(), st.sampled_from(["bio", "cent"]))
def test_tags_left_as_they_are_change_nothing(graph, scheme):
    tagged = TaggedItems(LENGTH, items_of(*graph), SCHEMA)
    assert all(tagged.change(row, tagged.view(scheme).rows) == Change() for row in ROWS[scheme])


@given(
    causal_graphs(), st.text("CENt", min_size=LENGTH, max_size=LENGTH), st.text("BIO", min_size=LENGTH, max_size=LENGTH)
)
def test_any_cent_tags_give_a_sound_annotation(graph, letters, boundaries):
    items = items_of(*graph)
    change = TaggedItems(LENGTH, items, SCHEMA).change("cent", {"cent": list(letters), "boundary": list(boundaries)})
    assert list(item_faults("震" * LENGTH, as_fields(Annotation(items).after(change).items))) == []


def test_a_span_whose_tags_grow_keeps_its_id():
    tagged = TaggedItems(12, flatten(quake()), SCHEMA)
    rows = tagged.view("bio").rows
    rows["mention"][1:3] = ["B-Location", "I-Location"]
    assert tagged.change("mention", rows) == Change(
        put=[Item(id="m1", kind="mention", type="Location", start=1, end=4)]
    )


def test_a_tag_that_the_schema_lacks_is_refused():
    with pytest.raises(EventXError, match="one of its own tags for each character"):
        TaggedItems(2, [], SCHEMA).change("trigger", {"trigger": ["B-Time", "O"]})


@pytest.mark.parametrize(
    ("triggers", "pairs", "letters", "added"),
    [([(0, 2), (2, 4)], [], "CCEE", ("e0", "e1")), ([(0, 2), (4, 6), (6, 8)], [(0, 1)], "CCttEEEE", ("e0", "e2"))],
)
def test_touching_triggers_stay_the_events_that_they_are(triggers, pairs, letters, added):
    rows = {"cent": list(letters), "boundary": ["B", *"I" * (len(letters) - 1)]}
    change = TaggedItems(len(letters), items_of(triggers, pairs), SCHEMA).change("cent", rows)
    assert ([(item.source, item.target) for item in change.put], change.remove) == ([added], [])
