import json

import pytest
from hypothesis import given

from eventx.formats.reading import read_documents
from eventx.formats.report import BadInputError
from eventx.formats.writing import write_documents
from tests import strategies
from tests.corpora import QUAKE, SHARED, as_jsonl, from_jsonl, needs_cec, quake


@given(document=strategies.documents())
def test_what_is_written_reads_back_equal(tmp_path_factory, document):
    path = tmp_path_factory.getbasetemp() / "round-trip.jsonl"
    write_documents([document], "jsonl", path)
    assert read_documents(path) == [document]


@needs_cec
@pytest.mark.parametrize("name", ["cec/dev", "chfinann/dev", "ccks2021/dev", "news/thucnews"])
def test_real_corpora_lose_no_key(tmp_path, name):
    write_documents(read_documents(SHARED / f"data/{name}.jsonl"), "jsonl", tmp_path / "out.jsonl")
    assert from_jsonl(tmp_path / "out.jsonl") == from_jsonl(SHARED / f"data/{name}.jsonl")


def test_line_ends_inside_a_text_count_as_they_are(read):
    line = {"id": "d", "text": "成都\r\n\r\n发生地震", "mentions": [{"id": "m", "type": "T", "start": 8, "end": 10}]}
    [document] = read("a.jsonl", "\r\n" + as_jsonl(line).replace("\n", "\r\n\r\n"))
    assert document.text[8:10] == "地震"


@pytest.mark.parametrize("value", [QUAKE, [QUAKE]], ids=["object", "array"])
def test_indented_json_is_read_too(read, value):
    assert read("a.json", json.dumps(value, indent=2)) == [quake()]


def test_a_span_listed_twice_is_one_and_keeps_its_links(read, report):
    twice = [QUAKE["mentions"][0] | {"id": "m0"}, *QUAKE["mentions"]]
    [document] = read("a.jsonl", as_jsonl(QUAKE | {"mentions": twice}))
    assert [mention.id for mention in document.mentions] == ["m0", "m2"]
    assert document.events[0].arguments[0].mention == "m0"
    assert len(report.notes) == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (as_jsonl(QUAKE | {"text": "昨日成都地震，3人受"}), "event e2 ends at 11, but the text has 10 characters"),
        (as_jsonl(QUAKE | {"mentions": QUAKE["mentions"][:1]}), "argument subject points at m2, which does not exist"),
        (as_jsonl({"id": "d"}), "“text” is missing"),
        (as_jsonl({"id": "d", "text": "a\0b"}), "it holds a NUL character"),
        ('{"id": "d", "text": "\\ud83d"}\n', "this is not JSON"),
        ('{"id": "d", "te\n', "this is not JSON"),
        (as_jsonl(QUAKE | {"events": [{"id": "", "type": "t"}]}), "“events.0.id” is wrong"),
        ("7\n", "this is not a JSON object"),
    ],
    ids=range(8),
)
def test_a_bad_line_gives_the_file_the_line_and_the_cause(refusal, line, cause):
    assert refusal("fires.jsonl", as_jsonl(QUAKE) + line + as_jsonl(QUAKE)).startswith(f"fires.jsonl, line 2: {cause}")


def test_a_write_that_fails_leaves_the_old_file(tmp_path):
    def documents():
        yield quake()
        raise BadInputError([])

    (path := tmp_path / "gold.jsonl").write_text("old")
    with pytest.raises(BadInputError):
        write_documents(documents(), "jsonl", path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_document_of_a_later_format_is_refused_and_not_misread(refusal):
    assert "line 1: the document is in format 2" in refusal("a.jsonl", '{"eventx_format": 2, "text": "地震"}\n')
