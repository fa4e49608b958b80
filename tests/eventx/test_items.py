from hypothesis import given

from eventx.changes import Annotation, Change
from eventx.document import Document
from eventx.items import assemble, flatten
from tests import strategies
from tests.corpora import quake


@given(strategies.documents())
def test_flattening_and_assembling_gives_the_document_back(document):
    assert assemble(document, flatten(document), document.layers) == document


def test_every_key_survives_flattening():
    document = Document.model_validate(
        {
            "id": "d",
            "text": "甲说乙病了",
            "topic": {"kept": None},
            "mentions": [{"id": "l1", "type": "P", "start": 0, "end": 3, "fragments": [[0, 1], [2, 3]], "note": 1}],
            "events": [
                {
                    "id": "e1",
                    "type": "say",
                    "trigger": {"start": 1, "end": 2, "lemma": "说"},
                    "extent": {"start": 0, "end": 5},
                    "arguments": [
                        {"role": "what", "event": "e2", "confidence": 0.5},
                        {"role": "when", "value": "今天"},
                    ],
                },
                {"id": "e2", "type": "ill", "trigger": None, "arguments": [{"role": "who", "mention": "l1"}]},
            ],
            "relations": [{"id": "r1", "type": "about", "source": "e1", "target": "l1", "attributes": {"sure": True}}],
        }
    )
    assert assemble(document, flatten(document), document.layers) == document


def test_a_layer_that_was_not_labelled_stays_so():
    document = quake(relations=None, events=[{"id": "e1", "type": "emergency", "trigger": {"start": 4, "end": 6}}])
    assert document.layers == ["mentions", "events"]
    assert assemble(document, flatten(document), document.layers).layers == ["mentions", "events"]


def test_removing_a_span_removes_its_links():
    after = Annotation(flatten(quake())).after(Change(remove=["e1"]))
    assert [item.type for item in after.items] == ["Location", "Participant", "stateChange", "subject"]
