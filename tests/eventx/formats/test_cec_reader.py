import pytest

from eventx.formats.reading import read_documents
from eventx.formats.writing import write_documents
from tests.corpora import CEC, needs_cec, reference_scores

QUAKE_XML = """<?xml version="1.0" encoding="UTF-8"?>
<Body>
  <Title>成都地震</Title><ReportTime type="absTime">2008-5-12</ReportTime>
  <Content>
    <Paragraph><Sentence>
      <Event eid="e1"><Time tid="t1-t2" type="relTime">昨日</Time>
        <Denoter did="d1" type="emergency">地震</Denoter></Event>，
    </Sentence></Paragraph>
    <Paragraph><Sentence>
      <Event eid="e2" polarity="negative">无<Participant sid="s2，o3">人</Participant>
        <Denoter did="d2" type="stateChange">受伤</Denoter></Event>
      <Event eid="e3"><Denoter did="d3" type="movement">送医</Denoter></Event>
    </Sentence></Paragraph>
  </Content>
  <eRelation relType="Causal" cause_eid="e1" effect_eid="e2,e3"/>
</Body>"""


def arguments(document):
    words = {mention.id: document.text[mention.start : mention.end] for mention in document.mentions}
    return [[(argument.role, words[argument.mention]) for argument in event.arguments] for event in document.events]


def test_a_file_gives_its_text_labels_metadata_and_extents(read, report):
    [document] = read("a.xml", QUAKE_XML)
    assert document.text == "昨日地震，\n无人受伤送医"
    assert document.meta == {"title": "成都地震", "report_time": "2008-5-12", "report_time_type": "absTime"}
    assert arguments(document) == [[("time", "昨日")], [("time", "昨日"), ("subject", "人")], [("object", "人")]]
    assert [(relation.source, relation.target) for relation in document.relations] == [("e1", "e2"), ("e1", "e3")]
    assert document.mentions[0].attributes == {"type": "relTime"}
    assert document.events[1].attributes == {"polarity": "negative"}
    assert [(event.extent.start, event.extent.end) for event in document.events] == [(0, 4), (6, 10), (10, 12)]
    assert [(sentence.start, sentence.end) for sentence in document.sentences] == [(0, 5), (6, 12)]
    assert report.notes == []


def test_a_file_saved_as_gbk_under_its_old_declaration_reads_the_same(read):
    assert read("a.xml", QUAKE_XML.replace("\n", "\r\n").encode("gbk")) == read("a.xml", QUAKE_XML)


@pytest.mark.parametrize(
    ("right", "slip", "note"),
    [
        ("Participant", "participant", "line 10: <participant> was read as <Participant>"),
        ("Participant", "Participent", "line 10: <Participent> was read as <Participant>"),
        ('relType="Causal"', 'relType="Causal6"', "line 15: the relation “Causal6” was read as Causal"),
        ('effect_eid="e2,e3"', 'effect_eid="e2-3,e9"', "line 15: “e9” in effect_eid"),
        ('sid="s2，o3"', 'sID="s2,o3,s"', "line 10: “s” in sid"),
    ],
)
def test_a_slip_is_mended_and_reported(read, report, right, slip, note):
    assert read("a.xml", QUAKE_XML.replace(right, slip)) == read("a.xml", QUAKE_XML)
    assert note in report.notes[0].en


def test_a_mention_with_a_wrong_id_serves_the_event_that_it_stands_in(read, report):
    [document] = read("a.xml", QUAKE_XML.replace('sid="s2，o3"', 'oid="o1"'))
    assert arguments(document) == [[("time", "昨日")], [("time", "昨日"), ("object", "人")], []]
    assert "does not name the event that it stands in" in report.notes[0].en


def test_events_with_no_trigger_or_type_are_kept_and_reported(read, report):
    [document] = read("a.xml", QUAKE_XML.replace('<Denoter did="d3" type="movement">送医</Denoter>', "送医"))
    assert (document.events[2].type, document.events[2].trigger) == ("untyped", None)
    assert len(report.notes) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (QUAKE_XML.replace("</Time>", ""), "a.xml, line 7: the XML is broken"),
        ("<html><p>新闻</p></html>", "a.xml: there is no <Content>"),
        ('<!DOCTYPE b [<!ENTITY x SYSTEM "a.xml">]><Body><Content>&x;</Content></Body>', "a.xml: XML that defines"),
        ("<Content>" * 5000, "a.xml, line 1: the XML is broken"),
    ],
    ids=range(4),
)
def test_a_bad_file_gives_its_name_the_place_and_the_cause(refusal, content, message):
    assert refusal("a.xml", content).startswith(message)


@needs_cec
@pytest.mark.parametrize(("part", "size"), [("train", 200), ("dev", 32), ("test", 51)])
def test_the_corpus_agrees_with_the_reference_reading(tmp_path, part, size):
    documents = read_documents(CEC / part)
    write_documents(documents, "jsonl", tmp_path / "ours.jsonl")
    assert len(documents) == size
    assert all(document.meta["title"] for document in documents)
    assert {score["f1"] for score in reference_scores(CEC / f"{part}.jsonl", tmp_path / "ours.jsonl").values()} == {100}
