from eventx.corrections import claim_of, is_allowed
from eventx.items import flatten
from eventx.schema import load_preset
from eventx.suggestions import Doubt
from tests.corpora import quake

ITEMS = {item.id: item for item in flatten(quake())}


def test_two_events_on_one_trigger_are_told_apart():
    twin = ITEMS["e1"].model_copy(update={"id": "e3"})
    assert claim_of(twin, ITEMS) != claim_of(ITEMS["e1"], ITEMS)


def test_a_type_that_cannot_fill_the_spans_role_is_not_proposed():
    def may_become(label):
        doubt = Doubt(item=ITEMS["m2"], instead=ITEMS["m2"].model_copy(update={"type": label}), weight=1)
        return is_allowed(doubt, ITEMS, load_preset("cec"))

    assert (may_become("Object"), may_become("Time")) == (True, False)
