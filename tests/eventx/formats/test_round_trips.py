"""Each format gives back what it can hold, and counts the rest."""

import shutil

import pytest
from hypothesis import given, settings

from eventx.document import Document
from eventx.formats import read_documents, write_documents
from eventx.formats.report import Report
from eventx.formats.writing import FORMATS
from eventx.items import flatten
from tests import strategies
from tests.corpora import QUAKE, SHARED, needs_cec, quake
from tests.strategies import facts

DATA = SHARED / "data"
EMOJI = {
    "id": "d",
    "text": "😀𠮷野家发生火灾",
    "events": [{"id": "e", "type": "Event", "trigger": {"start": 6, "end": 8}, "arguments": []}],
}


def through(format_name, documents, folder, **options):
    path = folder / f"out{FORMATS[format_name].suffix or ''}"
    shutil.rmtree(path, ignore_errors=True)
    left_out = write_documents(documents, format_name, path, **options).left_out
    return read_documents(path), {what.en: count for what, count in left_out.items()}


@pytest.mark.parametrize("format_name", ["doccano", "label-studio"])
@settings(max_examples=50)
@given(document=strategies.documents())
def test_tools_of_spans_and_links_hold_whole_events(tmp_path_factory, format_name, document):
    [back], _ = through(format_name, [document], tmp_path_factory.getbasetemp())
    assert (back.id, back.text, facts(back)) == (document.id, document.text, facts(document))


@settings(max_examples=80)
@given(document=strategies.documents())
def test_brat_holds_all_but_line_ends_at_the_edges_of_spans(tmp_path_factory, document):
    [back], left_out = through("brat", [document], tmp_path_factory.getbasetemp())
    assert back.text.replace("\r\n", "\n") == document.text.replace("\r\n", "\n")
    if not left_out and back.text == document.text:
        assert facts(back) == facts(document)


@pytest.mark.parametrize(
    "options", [{"scheme": "bmes"}, {"scheme": "bioes", "separator": "space"}, {"several_columns": True}]
)
@settings(max_examples=40)
@given(document=strategies.documents(overlapping=False))
def test_every_layout_of_tags_holds_the_same_spans(tmp_path_factory, options, document):
    [back], _ = through("bio", [document], tmp_path_factory.getbasetemp(), **options)
    assert (back.text, facts(back)) == (document.text, {own for own in facts(document) if isinstance(own[0], str)})


@pytest.mark.parametrize("format_name", sorted(FORMATS.keys() - {"chfinann", "csv", "xlsx"}))
def test_offsets_after_an_emoji_are_code_points(tmp_path, format_name):
    [back], _ = through(format_name, [Document(**EMOJI)], tmp_path)
    assert (back.text, back.events[0].trigger.start, back.events[0].trigger.end) == (EMOJI["text"], 6, 8)


@pytest.mark.parametrize("format_name", ["jsonl", "cec", "brat", "doccano", "label-studio"])
def test_a_shared_argument_and_a_link_across_sentences_go_out_in_and_out_again_equal(tmp_path, format_name):
    hurt = QUAKE["events"][1] | {
        "arguments": [{"role": "location", "mention": "m1"}, {"role": "subject", "mention": "m2"}]
    }
    document = quake(text="昨日成都地震。3人受伤。", events=[QUAKE["events"][0], hurt])
    once, _ = through(format_name, [document], tmp_path)
    assert facts(once[0]) == facts(document)
    assert through(format_name, once, tmp_path)[0] == once


@pytest.mark.parametrize(
    ("format_name", "counts"),
    [
        ("duee", {"the types of mentions": 2, "relations": 1}),
        ("chfinann", {"triggers": 2, "relations": 1}),
        ("cent", {"the types of events": 2, "mentions": 2, "arguments": 2, "documents' names": 1}),
        ("csv", {"the types, offsets and attributes of mentions": 2}),
    ],
)
def test_what_a_format_cannot_hold_is_counted(tmp_path, format_name, counts):
    assert through(format_name, [quake()], tmp_path)[1] == counts


def test_cent_tags_are_those_of_the_design(tmp_path):
    [back], _ = through("cent", [quake()], tmp_path, separator="space")
    _, letters, groups = (
        "".join(column)
        for column in zip(*map(str.split, (tmp_path / "out.cent").read_text("utf-8").strip().split("\n")), strict=True)
    )
    assert (letters, groups) == ("ttttCCtttEEt", "OOOOBIIIIIIO")
    assert (("event", "Event", 4, 6), "Causal", ("event", "Event", 9, 11)) in facts(back)


def test_a_split_has_exact_shares_whatever_the_order_and_another_seed_gives_another(tmp_path):
    def parts(documents, seed):
        shutil.rmtree(tmp_path / "parts", ignore_errors=True)
        write_documents(documents, "jsonl", tmp_path / "parts", shares=(8, 1, 1), seed=seed)
        return [
            {own.id for own in read_documents(tmp_path / f"parts/{name}.jsonl")} for name in ("train", "dev", "test")
        ]

    documents = [Document(id=str(number), text=f"报道{number}") for number in range(20)]
    first = parts(documents, 1)
    assert ([len(part) for part in first], len(set.union(*first))) == ([16, 2, 2], 20)
    assert parts(documents[::-1], 1) == first != parts(documents, 2)


@needs_cec
@pytest.mark.parametrize(
    ("original", "converted"),
    [("fewfc/dev.original.jsonl", "fewfc/dev.jsonl"), ("chfinann/dev.doc2edag.json", "chfinann/dev.jsonl")],
)
def test_an_original_corpus_reads_as_its_independent_conversion(original, converted):
    pairs = zip(read_documents(DATA / original), read_documents(DATA / converted), strict=True)
    assert all((own.id, own.text, facts(own)) == (other.id, other.text, facts(other)) for own, other in pairs)


@needs_cec
@pytest.mark.parametrize(
    ("path", "format_name"),
    [
        *((f"formats/brat/{name}", "brat") for name in ("BioNLP-ST_2011_GE", "PHEE", "tutorial-news")),
        ("formats/conll", "bio"),
        ("formats/doccano", "doccano"),
        ("formats/label-studio", "label-studio"),
        ("chfinann/test.doc2edag.json", "chfinann"),
        ("fewfc/dev.original.jsonl", "duee"),
    ],
)
def test_other_peoples_files_come_back_from_their_own_format(tmp_path, path, format_name):
    def extras(document):
        return sorted(repr((item.start, item.type, item.attributes, item.details)) for item in flatten(document))

    documents = read_documents(DATA / path, report=Report())
    back, left_out = through(format_name, documents, tmp_path)
    assert left_out.keys() <= {"documents' names"}
    assert [(own.text, facts(own), extras(own)) for own in back] == [
        (own.text, facts(own), extras(own)) for own in documents
    ]
