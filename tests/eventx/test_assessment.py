from eventx.assessment import assess
from eventx.schema import load_preset
from tests.corpora import QUAKE, quake


def test_a_wrong_type_is_one_confusion_and_a_wrong_boundary_is_two():
    place, people = QUAKE["mentions"]
    predicted = quake(mentions=[place | {"type": "Time"}, people | {"start": 8}])
    assessment = assess([quake()], [predicted], load_preset("cec"))
    mentions = next(own for own in assessment.breakdowns if own.measure == "mention")
    assert {(own.gold, own.predicted): own.count for own in mentions.confusions} == {
        ("Location", "Time"): 1,
        ("Participant", None): 1,
        (None, "Participant"): 1,
    }
    assert [
        (own.measure, own.gold, own.predicted, [quote.words for quote in own.quotes]) for own in assessment.errors
    ] == [
        ("mention", "Location", "Time", ["成都"]),
        ("mention", "Participant", None, ["3人"]),
        ("mention", None, "Participant", ["人"]),
        ("argument", "subject", None, ["受伤", "3人"]),
        ("argument", None, "subject", ["受伤", "人"]),
    ]
    arguments = next(own for own in assessment.breakdowns if own.measure == "argument")
    assert {label: score.f1 for label, score in arguments.labels.items()} == {"location": 100, "subject": 0}


def test_events_with_no_trigger_are_assessed_as_records():
    records = [event | {"trigger": None} for event in QUAKE["events"]]
    assessment = assess(
        [quake(events=records, relations=None)], [quake(events=records[:1], relations=None)], load_preset("cec")
    )
    assert {label: score.r for label, score in assessment.breakdowns[-1].labels.items()} == {
        "emergency": 100,
        "stateChange": 0,
    }
