import pytest
from hypothesis import given
from lxml import etree

from eventx.formats.reading import read_documents
from eventx.formats.writing import write_documents
from eventx.messages import EventXError
from tests import strategies
from tests.corpora import CEC, QUAKE, needs_cec, quake
from tests.strategies import facts


def round_trip(documents, folder):
    report = write_documents(documents, "cec", folder / "out.zip")
    return read_documents(folder / "out.zip"), report


def test_what_is_written_has_the_originals_structure(tmp_path):
    write_documents([quake(meta={"title": "地震"})], "cec", tmp_path / "out")
    body = etree.parse(tmp_path / "out/quake.xml").getroot()
    assert [child.tag for child in body] == ["Title", "ReportTime", "Content", "eRelation"]
    assert [(e.tag, dict(e.attrib), e.text) for e in body.iterfind("Content/Paragraph/Sentence/Event[2]/*")] == [
        ("Participant", {"sid": "s2"}, "3人"),
        ("Denoter", {"did": "d2", "type": "stateChange"}, "受伤"),
    ]
    assert body[-1].attrib == {"relType": "Causal", "cause_eid": "e1", "effect_eid": "e2"}


@given(document=strategies.documents(overlapping=False))
def test_any_text_and_its_labels_read_back_equal(tmp_path_factory, document):
    [back], report = round_trip([document], tmp_path_factory.getbasetemp())
    assert (back.text, facts(back), report.lines()) == (document.text, facts(document), [])


@given(document=strategies.documents())
def test_overlaps_invent_nothing_and_every_loss_is_counted(tmp_path_factory, document):
    [back], report = round_trip([document], tmp_path_factory.getbasetemp())
    assert back.text == document.text
    assert facts(back) <= facts(document)
    assert len(facts(document) - facts(back)) == report.left_out.total()


def test_an_event_with_no_trigger_keeps_its_type_and_arguments(tmp_path):
    document = quake(events=[QUAKE["events"][0] | {"trigger": None}, QUAKE["events"][1]])
    assert facts(round_trip([document], tmp_path)[0][0]) == facts(document)


def test_a_documents_name_cannot_leave_the_folder_or_replace_another(tmp_path):
    write_documents([quake(id="../up"), quake(id="a"), quake(id="A")], "cec", tmp_path / "out")
    assert sorted(file.name for file in tmp_path.rglob("*.xml")) == ["A-3.xml", "_._up.xml", "a.xml"]


def test_a_folder_with_files_in_it_is_left_alone(tmp_path):
    (tmp_path / "mine.xml").write_text("mine")
    with pytest.raises(EventXError, match="in the way"):
        write_documents([quake()], "cec", tmp_path)


@needs_cec
def test_the_whole_corpus_reads_back_equal(tmp_path):
    originals = sorted(read_documents(CEC / "train", CEC / "dev", CEC / "test"), key=lambda document: document.id)
    back, report = round_trip(originals, tmp_path)
    for original, copy in zip(originals, sorted(back, key=lambda document: document.id), strict=True):
        assert facts(copy) == facts(original)
        loose = {"relations": True, "events": {"__all__": {"arguments"}}}
        assert copy.model_dump(exclude=loose) == original.model_dump(exclude=loose)
    assert report.lines() == []
