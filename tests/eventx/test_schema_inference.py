from eventx.document import Document
from eventx.schema import Schema, Usage, load_preset
from eventx.schema_inference import extend_schema, infer_schema
from tests.corpora import quake


def test_labels_of_a_preset_bring_the_whole_preset():
    assert infer_schema([quake()]) == load_preset("cec")


def test_other_labels_allow_what_was_seen_and_nothing_else():
    pledge = {"id": "e", "type": "质押", "arguments": [{"role": "质押方", "mention": "m"}]}
    mention = {"id": "m", "type": "公司", "start": 0, "end": 1}
    schema = infer_schema(
        [Document(id="d", text="甲", mentions=[mention], events=[pledge, {"id": "f", "type": "减持"}])]
    )
    assert [label.id for label in schema.event_types] == ["质押", "减持"]
    assert schema.allows(Usage("argument", "质押方", "质押", "mention", "公司"))
    assert not schema.allows(Usage("argument", "质押方", "减持", "mention", "公司"))


def test_a_relation_named_for_cause_counts_as_causal():
    schema = extend_schema(Schema(), [Usage("relation", name) for name in ("Causes", "因果", "owns")])
    assert [own.group for own in schema.relation_types] == ["causal", "causal", None]
