import pytest
from hypothesis import given

from eventx.document import Document
from eventx.formats.reading import read_documents
from eventx.formats.writing import write_documents
from tests import strategies
from tests.corpora import quake


def test_each_character_has_a_row_and_overlaps_are_counted(tmp_path):
    spans = [{"id": "a", "type": "Object", "start": 5, "end": 7}, {"id": "b", "type": "Object", "start": 6, "end": 8}]
    report = write_documents([Document(id="d", text="标的车撞上护栏。", mentions=spans)], "bio", tmp_path / "a.bio")
    rows = (tmp_path / "a.bio").read_text("utf-8")
    assert rows == "标\tO\n的\tO\n车\tO\n撞\tO\n上\tO\n护\tB-Object\n栏\tI-Object\n。\tO\n\n"
    assert report.lines()[0].en == "Left out: spans that overlap another (1)."


def test_links_are_counted_as_left_out_and_do_not_come_back_as_none(tmp_path):
    report = write_documents([quake()], "bio", tmp_path / "a.bio")
    assert {"Left out: arguments (2).", "Left out: relations (1)."} <= {line.en for line in report.lines()}
    assert read_documents(tmp_path / "a.bio")[0].layers == ["mentions", "events"]


@given(document=strategies.documents(overlapping=False))
def test_text_and_spans_read_back_equal(tmp_path_factory, document):
    path = tmp_path_factory.getbasetemp() / "round-trip.bio"
    write_documents([document], "bio", path)
    [back] = read_documents(path)
    assert back.text == document.text
    assert strategies.facts(back) == {fact for fact in strategies.facts(document) if isinstance(fact[0], str)}


@pytest.mark.parametrize(
    "rows", ["成 B-LOC\n都 I-LOC\n震 O\n渝 B-LOC\n", "成\tB-LOC\r\n都\tE-LOC\r\n震\tO\r\n渝\tS-LOC\r\n\r\n\r\n"]
)
def test_other_schemes_and_separators_mean_the_same_even_in_a_txt_file(read, rows):
    assert strategies.facts(read("a.txt", rows)[0]) == {("mention", "LOC", 0, 2), ("mention", "LOC", 3, 4)}


def test_english_words_get_their_spaces_back(read):
    [document] = read("a.conll", "New B-LOC\nYork I-LOC\nburns O\n")
    assert (document.text, document.mentions[0].end) == ("New York burns", 8)


def test_a_row_with_no_tag_is_refused_by_line(refusal):
    assert refusal("a.bio", "成 B-LOC\n都\n").startswith("a.bio, line 2: a row needs")
