import pytest

from eventx.formats import read_documents, write_documents
from eventx.formats.brat.conf import read_conf
from eventx.formats.report import BadInputError
from eventx.schema import Usage

TEXT = "IL-2 binds\nRel A and Rel B, which blocks it."
ANN = """T1\tProtein 0 4\tIL-2
T2\tProtein 11 16\tRel A
T3\tProtein 11 14;25 26\tRel B
T4\tBinding 5 10\tbinds
T5\tRegulation 34 40\tblocks
E1\tBinding:T4 Theme:T1 Theme2:T2
E2\tRegulation:T5 Theme:E1 Site2:T3
R1\tNear Arg1:T1 Arg2:T3
*\tEquiv T1 T2 T3
A1\tNegation E2
A2\tLevel E1 High
N1\tReference T1 UniProt:P60568\tInterleukin-2
#1\tAnnotatorNotes T2\tcheck this
"""


@pytest.fixture
def read_pair(tmp_path):
    def read(text, ann, encoding="utf-8"):
        (tmp_path / "a.txt").write_bytes(text.encode(encoding))
        (tmp_path / "a.ann").write_bytes(ann.encode(encoding))
        return read_documents(tmp_path)[0]

    return read


def test_every_kind_of_line_is_read(read_pair):
    document = read_pair(TEXT, ANN.replace("A1", "M1"))
    binding, regulation = document.events
    assert [(own.role, own.mention) for own in binding.arguments] == [("Theme", "T1"), ("Theme", "T2")]
    assert (regulation.arguments[0].event, regulation.attributes, binding.attributes) == (
        "E1",
        {"Negation": True},
        {"Level": "High"},
    )
    assert (document.mentions[2].start, document.mentions[2].end, document.mentions[2].fragments) == (
        11,
        26,
        [[11, 14], [25, 26]],
    )
    assert [(own.type, own.source, own.target) for own in document.relations] == [
        ("Near", "T1", "T3"),
        ("Equiv", "T1", "T2"),
        ("Equiv", "T2", "T3"),
    ]


def test_every_kind_of_line_is_written_as_it_was(read_pair, tmp_path):
    assert not write_documents([read_pair(TEXT, ANN)], "brat", tmp_path / "out").left_out
    written = (tmp_path / "out/a.ann").read_text("utf-8")
    assert sorted(written.splitlines()) == sorted(
        ANN.replace("A1\tNeg", "A2\tNeg").replace("A2\tLev", "A1\tLev").splitlines()
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_that_windows_saved_again_read_the_same(read_pair, encoding):
    assert read_pair(TEXT.replace("\n", "\r\n"), ANN.replace("\n", "\r\n"), encoding) == read_pair(TEXT, ANN)


def test_offsets_that_count_both_characters_of_a_line_end_are_kept(read_pair):
    document = read_pair("成都\r\n\r\n发生地震", "T1\tQuake 8 10\t地震\n")
    assert document.text[document.mentions[0].start : document.mentions[0].end] == "地震"


def test_each_bad_line_is_named(read_pair):
    with pytest.raises(BadInputError) as refused:
        read_pair("成都地震", "T1\tPlace 0 2\t北京\nnonsense\nR1\tNear Arg1:T7 Arg2:T8\n")
    assert sorted(fault.en.split("a.ann, ")[1] for fault in refused.value.faults) == [
        "line 1: “北京” is not in the text.",
        "line 2: this is no line of brat's format.",
        "line 3: it points at T7, which does not exist.",
    ]


def test_an_empty_file_is_a_document_that_nobody_has_annotated(read_pair):
    assert read_pair("成都地震", "").layers == []


def test_annotation_conf_is_a_schema():
    schema = read_conf(
        "[entities]\nPerson\n\tChild\nCity\n[relations]\nKin\tArg1:Person, Arg2:Person, <REL-TYPE>:symmetric\n"
        "[events]\n<WHO>=Person|Child\n!Life\n\tDie\tVictim+:<WHO>, Place?:City\n"
        "Say Topic:<EVENT>\n[attributes]\nNegated Arg:<EVENT>\n",
        "[labels]\nDie | Death | D\n",
    )
    assert [(own.id, own.name.en, own.roles) for own in schema.event_types] == [
        ("Die", "Death", ["Victim", "Place"]),
        ("Say", "Say", ["Topic"]),
    ]
    assert schema.allows(Usage("argument", "Victim", "Die", "mention", "Child"))
    assert schema.allows(Usage("argument", "Topic", "Say", "event", "Die"))
    assert not schema.allows(Usage("relation", "Kin", "Person", "mention", "City"))
    assert (schema.relation_types[0].directed, schema.attributes[0].labels) == (False, ["Die", "Say"])
