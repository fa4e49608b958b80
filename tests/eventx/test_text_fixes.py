import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventx.text_fixes import TextFix

TEXT = "昨日成都地振，3人受伤。"


@pytest.mark.parametrize(
    ("old", "new", "words", "expected"),
    [
        ("振", "震", "地振", "地震"),
        ("成都", "成都市", "成都", "成都市"),
        ("成都地振", "四川成都地振", "地振", "地振"),
        ("成都地振", "成都发生地振", "成都", "成都"),
        ("成都地振", "成都发生地振", "地振", "地振"),
        ("日成", "天重", "成都", "重都"),
        ("昨日", "😀", "3人", "3人"),
        ("3", "", "3人", "人"),
    ],
)
def test_a_label_keeps_its_words(old, new, words, expected):
    fix = TextFix(TEXT.index(old), old, new)
    assert fix.applied_to(TEXT)[slice(*fix.stretch(TEXT.index(words), TEXT.index(words) + len(words)))] == expected


@given(st.text("ab", max_size=3), st.text("ab", min_size=1, max_size=4), st.text("ab", max_size=4), st.data())
def test_a_stretch_stays_within_the_text_and_unchanged_outside_the_fix(margin, old, new, data):
    text, fix = margin + old + margin, TextFix(len(margin), old, new)
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    moved = fix.stretch(start, end)
    assert 0 <= moved[0] <= moved[1] <= len(fix.applied_to(text))
    if end <= fix.start or start >= fix.start + len(old):
        assert fix.applied_to(text)[slice(*moved)] == text[start:end]


def test_extents_fragments_and_sentences_follow_but_metadata_does_not():
    fix, span = TextFix(0, "昨日", "昨天上午"), {"start": 2, "end": 6}
    details = {"extent": span, "trigger": {"fragments": [[2, 3]]}, "sentences": [span], "meta": span}
    moved = {"start": 4, "end": 8}
    assert fix.details(details) == {
        "extent": moved,
        "trigger": {"fragments": [[4, 5]]},
        "sentences": [moved],
        "meta": span,
    }
