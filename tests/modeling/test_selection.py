import pytest

from eventx.items import Item
from eventx.messages import Message
from eventx.suggestions import Suggestions
from modeling.selection import Candidate, Passage, RareLabel, Spot, appraise, prepare, rank


@pytest.fixture(autouse=True)
def _tiny(tiny_encoder, monkeypatch):
    monkeypatch.setenv("EVENTX_ENCODER", tiny_encoder)


def candidate(number, text, label="emergency"):
    """Its first two characters are a doubtful trigger."""
    prepare([text])
    trigger = Item(id="e", kind="event", type=label, start=0, end=2, confidence=0.5)
    return Candidate(number, text, appraise(Suggestions(items=[trigger])))


def test_common_spans_that_the_gold_lacks_come_first_and_then_something_else():
    texts = ["火灾甲", "火灾乙", "火灾丙", "火灾丁", "地震甲", "地震乙", "地震丙", "爆炸甲", "爆炸乙"]
    candidates = [candidate(number, text) for number, text in enumerate(texts)]
    assert [texts[choice.id][:2] for choice in rank(candidates, taken=[])[:3]] == ["火灾", "地震", "爆炸"]
    prepare(["火灾之后"])
    first = rank(candidates, taken=[Passage("火灾之后", [Spot(0, 2)])])[0]
    assert (texts[first.id][:2], "“地震”" in first.reason.en) == ("地震", True)


def test_of_two_that_teach_the_same_the_shorter_comes_first():
    candidates = [
        candidate(0, "火灾" + "，事故原因正在调查" * 3),
        candidate(1, "火灾之后"),
        candidate(2, "火灾发生在今天"),
        candidate(3, "地震"),
    ]
    assert rank(candidates, taken=[])[0].id == 1


def test_a_rare_label_comes_first_unless_its_text_is_barred():
    candidates = [candidate(0, "火灾之后"), candidate(1, "认为不妥", "thought"), candidate(2, "希望如此", "thought")]
    choices = rank(
        candidates, taken=[], barred=["认为不妥。"], rare_label=RareLabel("event:thought", Message("a", "a"))
    )
    assert [(choice.id, choice.priority) for choice in choices] == [(2, 2), (0, 1), (1, -1)]
