"""The heads can learn each shape that annotations take, beyond CEC's."""

import pytest

from eventx.document import Document
from eventx.integrity import item_faults
from eventx.items import as_fields, flatten
from modeling import load_model, train_model


def document(text, mentions, events):
    """Mentions are (type, words), and events (type, trigger or None, {role: words}). Words mean their first place."""

    def span(words):
        return {"start": text.index(words), "end": text.index(words) + len(words)}

    return Document(
        id=text,
        text=text,
        mentions=[{"id": words, "type": kind, **span(words)} for kind, words in mentions],
        events=[
            {
                "id": f"e{number}",
                "type": kind,
                "trigger": trigger and span(trigger),
                "arguments": [{"role": role, "mention": words} for role, words in cells.items()],
            }
            for number, (kind, trigger, cells) in enumerate(events)
        ],
    )


def said_by(document):
    words = {mention.id: document.text[mention.start : mention.end] for mention in document.mentions}
    events = [
        (event.type, event.trigger and event.trigger.start, sorted((a.role, words[a.mention]) for a in event.arguments))
        for event in document.events
    ]
    return sorted(words.values()), sorted(events)


OWN_SETTINGS = {"quick": {}, "joint": {"swapping": 0, "link_learning_rate": 3e-3}}
NESTED = document(
    "县医院医生说",
    [("place", "县医院"), ("person", "县医院医生")],
    [("say", "说", {"who": "县医院医生", "where": "县医院"})],
)
TWO_TYPES = document(
    "司机撞上护栏",
    [("person", "司机"), ("thing", "护栏")],
    [("crash", "撞上", {"who": "司机"}), ("damage", "撞上", {"what": "护栏"})],
)
TWO_EVENTS = document(
    "昨晚司机在大桥、工人在厂区受伤",
    [("time", "昨晚"), ("person", "司机"), ("place", "大桥"), ("person", "工人"), ("place", "厂区")],
    [
        ("hurt", "受伤", {"when": "昨晚", "who": "司机", "where": "大桥"}),
        ("hurt", "受伤", {"when": "昨晚", "who": "工人", "where": "厂区"}),
    ],
)
RECORDS = document(
    "消防队通报。\n12间民房在东街。\n40间房屋在北段。",
    [("source", "消防队"), ("amount", "12间"), ("place", "东街"), ("amount", "40间"), ("place", "北段")],
    [
        ("loss", None, {"source": "消防队", "amount": "12间", "place": "东街"}),
        ("loss", None, {"source": "消防队", "amount": "40间", "place": "北段"}),
    ],
)


@pytest.mark.parametrize(
    "gold", [NESTED, TWO_TYPES, TWO_EVENTS, RECORDS], ids=["nested", "two types", "two events", "no trigger"]
)
@pytest.mark.parametrize("name", ["quick", "joint"])
def test_a_shape_is_learned_and_survives_saving(name, gold, tiny_encoder, tmp_path):
    settings = {"encoder": tiny_encoder, "hidden_width": 48, "min_steps": 150, "learning_rate": 3e-3}
    train_model(name, [gold], settings=settings | OWN_SETTINGS[name]).save(tmp_path)
    model = load_model(tmp_path)
    for given_spans in (False, True):
        [predicted] = model.predict([gold], given_spans=given_spans)
        assert said_by(predicted) == said_by(gold)
    for other in model.annotate(["。", "司机", gold.text * 3]):
        assert list(item_faults(other.text, as_fields(flatten(other)))) == []
