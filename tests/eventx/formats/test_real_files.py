"""Files as people and other programs really make them."""

import io
import json
import zipfile
from datetime import datetime

import pytest
from openpyxl import Workbook

from eventx.formats import read_documents

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def texts(documents):
    return [document.text for document in documents]


def spans(document):
    return [(own.type, document.text[own.start : own.end]) for own in document.mentions]


def said(report):
    return "\n".join(line.en for line in report.lines())


def archive(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as own:
        for name, content in members.items():
            own.writestr(name, content)
    return file.getvalue()


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    with zipfile.ZipFile(file) as own:
        return {name: own.read(name) for name in own.namelist()}


def test_commas_in_a_lone_column_stay_in_its_texts(read):
    assert texts(read("a.csv", "text\nAt noon, it fell\nLater, it burned\n")) == [
        "At noon, it fell",
        "Later, it burned",
    ]


@pytest.mark.parametrize("header", ["id,text\n编号,正文", "Q1,Q2\n编号,正文"])
def test_a_second_header_row_is_no_document(read, header):
    assert [(own.id, own.text) for own in read("a.csv", f"{header}\n7,仓库起火。\n")] == [("7", "仓库起火。")]


def test_a_lone_columns_guessed_heading_is_reported(read, report):
    assert texts(read("a.csv", "成都地震\n仓库起火\n")) == ["仓库起火"]
    assert "“成都地震” was taken as the heading" in said(report)


def test_a_tab_separated_text_may_open_with_a_quote(read):
    assert texts(read("a.tsv", 'id\ttext\n1\t"Run" he said\n2\tIt fell\n')) == ['"Run" he said', "It fell"]


def test_an_id_that_is_guarded_from_excel_keeps_its_digits(read):
    assert read("a.csv", 'id,text\n="0045",It fell\n')[0].id == "0045"


def test_a_workbook_with_wps_fills_is_read_with_its_dates(read):
    members = workbook(["正文", "日期"], ["仓库起火。", datetime(2020, 1, 2)])
    members["xl/styles.xml"] = members["xl/styles.xml"].replace(b"</fills>", b"<fill/></fills>")
    assert read("a.xlsx", archive(members))[0].meta == {"日期": "2020-01-02"}


def test_a_failed_formula_is_no_text(read, report):
    assert texts(read("a.xlsx", archive(workbook(["id", "text"], [1, "#N/A"], [2, "It fell"])))) == ["It fell"]
    assert "rows with no text (1)" in said(report)


def test_pinyin_and_text_boxes_do_not_cut_into_a_sentence(read):
    body = (
        "<p><r><ruby><rt><r><t>wèn</t></r></rt><rubyBase><r><t>汶</t></r></rubyBase></ruby></r>"
        "<r><pict><txbxContent><p><r><t>图一</t></r></p></txbxContent></pict></r><r><t>川地震</t></r></p>"
    )
    content = archive({"word/document.xml": f'<document xmlns="{WORD}"><body>{body}</body></document>'})
    assert texts(read("a.docx", content)) == ["汶川地震\n图一"]


def test_short_gbk_names_in_a_zip_are_read_alike(read):
    names = ["台", "学校", "通知", "四川汶川发生强烈地震"]
    stand_ins = {name: letter * 2 * len(name) for name, letter in zip(names, "WXYZ", strict=True)}
    content = archive({f"{own}.txt": "fire" for own in stand_ins.values()})
    for name, own in stand_ins.items():
        content = content.replace(f"{own}.txt".encode(), f"{name}.txt".encode("gbk"))
    assert {own.id for own in read("a.zip", content)} == set(names)


def test_conlls_phrases_are_no_mentions(read):
    assert spans(read("a.conll", "Ann NNP B-NP B-PER\nran VBD B-VP O\n")[0]) == [("PER", "Ann")]


def test_the_numbers_of_rows_are_not_the_text(read):
    assert texts(read("a.conll", "1\tAnn\tNNP\tB-PER\n2\tran\tVBD\tO\n")) == ["Ann ran"]


def test_digits_with_two_columns_of_tags_are_the_text(read):
    assert texts(read("a.bio", "1\tO\tB-Time\n2\tO\tI-Time\n")) == ["12"]


@pytest.mark.parametrize(
    ("name", "rows"), [("a.bio", "起 O O\n  O O\n火 O B-X\n"), ("a.cent", "起 N O\n  N O\n火 t O\n")]
)
def test_a_blank_token_before_several_tags_is_a_space(read, name, rows):
    assert texts(read(name, rows)) == ["起 火"]


def test_an_ellipsis_does_not_make_characters_into_words(read):
    assert texts(read("a.bio", "1 B-N\n2 I-N\n人 O\n... O\n")) == ["12人..."]


def test_brat_lines_may_have_tabs_for_spaces(read):
    lines = "T1\tPlace\t0\t2\t成都\nT2\tQuake\t2\t4\t地震\nR1\tAt\tArg1:T2\tArg2:T1\nA1\tSure\tR1\tnot very\n"
    (document,) = read("a.zip", archive({"a.txt": "成都地震", "a.ann": lines}))
    assert document.relations[0].attributes == {"Sure": "not very"}


@pytest.mark.parametrize("labels", [{"entities": [], "label": [[0, 2, "Place"]]}, {"entities": [[9, 0, 2, "Place"]]}])
def test_doccanos_older_spans_are_found(read, labels):
    (document,) = read("a.jsonl", json.dumps({"text": "成都地震", "meta": {"by": "Li"}, **labels}))
    assert (spans(document), document.meta) == ([("Place", "成都")], {"by": "Li"})


def test_json_min_gives_every_set_of_labels(read):
    task = {
        "text": "成都地震",
        "annotator": 1,
        "places": [{"start": 0, "end": 2, "labels": ["Place"]}],
        "events": [{"start": 2, "end": 4, "labels": ["Quake"]}],
    }
    assert spans(read("a.json", json.dumps([task]))[0]) == [("Place", "成都"), ("Quake", "地震")]


def test_duee_is_read_with_its_schema_file_and_empty_arguments(read, report):
    event = {"event_type": "Quake", "arguments": [{"role": "At", "argument": "", "argument_start_index": 0}]}
    members = {
        "event_schema.json": json.dumps({"event_type": "Quake", "role_list": [{"role": "At"}]}),
        "train.json": json.dumps({"text": "成都地震", "event_list": [event]}),
        "test.json": json.dumps({"text": "仓库起火", "event_list": None}),
    }
    assert [own.events and own.events[0].arguments for own in read("a.zip", archive(members))] == [None, []]
    assert "arguments with no words (1)" in said(report)


def test_slips_in_hand_typed_xml_are_mended_and_noted(read, report):
    content = '<Event eid="e1"><Participant>A&B</participent>\n<Denoter type="x">跌</denoter><5&hellip;&amp;</Event>'
    (document,) = read("a.xml", f"<Body><Content>{content}</Content></Body>")
    assert (document.text, spans(document)) == ("A&B跌<5…&", [("Participant", "A&B")])
    assert "line 2: “</denoter>” was read as “</Denoter>”" in said(report)


def test_a_missing_end_tag_is_not_guessed(refusal):
    assert "XML is broken" in refusal("a.xml", "<Body><Content><Event><Time>今天</Event></Content></Body>")


def test_a_label_that_is_only_a_prefix_keeps_a_name(read):
    assert read("a.bio", "起 O\n火 B-Trigger.\n")[0].events[0].type == "Trigger."


def test_a_header_cell_merged_over_two_rows_names_its_column(read):
    (document,) = read("a.csv", "编号,新闻,,来源\n,标题,正文,\n7,火灾,仓库起火。,晚报\n")
    assert (document.id, document.meta) == ("7", {"标题": "火灾", "来源": "晚报"})


def test_a_numbered_first_row_is_no_header(read):
    assert texts(read("a.csv", "1,成都地震\n2,仓库起火\n")) == ["成都地震", "仓库起火"]


def test_english_xml_keeps_the_spaces_beside_its_tags(read):
    event = '<Event eid="e1">\n <Participant>Ann</Participant> <Denoter type="x">ran</Denoter> off.\n</Event>'
    assert texts(read("a.xml", f"<Body><Content>{event}</Content></Body>")) == ["Ann ran off."]


def test_other_keys_of_doccanos_spans_are_counted(read, report):
    span = {"label": "Place", "start_offset": 0, "end_offset": 2, "user": 1}
    read("a.jsonl", json.dumps({"text": "成都地震", "annotations": [span]}))
    assert "such as who made them (1)" in said(report)


def test_the_key_that_the_user_names_is_a_tasks_text(tmp_path):
    (file := tmp_path / "a.json").write_text('[{"data": {"text": "Fire", "story": "A shed burned"}}]')
    assert texts(read_documents(file, text_column="story")) == ["A shed burned"]
