import pytest

from eventx.near_copies import CopyFinder
from tests.corpora import SAMPLE, from_jsonl

TEXTS = {report["id"]: report["text"] for report in from_jsonl(SAMPLE)}
NAME, STORY = next(iter(TEXTS.items()))


def test_different_reports_are_no_copies():
    finder = CopyFinder(TEXTS)
    assert all(finder.copies_of(text) == [name] for name, text in TEXTS.items())


@pytest.mark.parametrize(
    "copy",
    [
        f"【转载】{STORY}（责任编辑：小王）",
        STORY.replace("，", ", ").replace("。", ".\r\n"),
        STORY[: len(STORY) // 2],
        "".join("某" if place % 25 == 0 else character for place, character in enumerate(STORY)),
    ],
)
def test_a_reprint_an_excerpt_and_a_light_edit_are_copies(copy):
    assert CopyFinder(TEXTS).copies_of(copy) == [NAME]


def test_a_stock_phrase_copies_only_itself():
    assert CopyFinder({"story": STORY, "phrase": STORY[:10] + "！"}).copies_of(STORY[:10]) == ["phrase"]


def test_english_is_compared_by_its_words():
    finder = CopyFinder({1: "A fire broke out at the old mill on Monday night."})
    assert finder.copies_of("A FIRE broke out at the old mill on Monday.") == [1]
    assert finder.copies_of("The old mill had a fire, which broke out on Monday.") == []
