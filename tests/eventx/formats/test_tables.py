import csv
import io
import zipfile
from datetime import datetime

import pytest
from openpyxl import Workbook, load_workbook

from eventx.document import Document
from eventx.formats import read_documents, write_documents
from tests.corpora import quake
from tests.eventx.formats.test_sources import zipped

ROWS = [
    ["标题", "正文", "日期"],
    ["地震", '死亡1,200人，他说"快跑"\n第二段', "2008-05-12"],
    ["火灾", "仓库起火。", "2009-01-02"],
]
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", as_csv(ROWS)),
        ("a.CSV", as_csv(ROWS).encode("utf-8-sig")),
        ("a.csv", as_csv(ROWS, delimiter=";").replace("\n第", "\r\n第").encode("gbk")),
        ("a.txt", as_csv(ROWS, delimiter="\t").encode("utf-16")),
        ("a.csv", "sep=;\n" + as_csv(ROWS, delimiter=";", quoting=csv.QUOTE_ALL)),
        (
            "a.csv",
            as_csv([["事故汇总", "", ""], [], [" 标题 ", "正文 ", "日期", ""], ROWS[1], ["", "", ""], ROWS[2], []]),
        ),
        (
            "a.xlsx",
            as_xlsx(
                news=[["事故汇总"], [], *ROWS[:2], [*ROWS[2][:2], datetime(2009, 1, 2)]], notes=[["备注"], ["内部使用"]]
            ),
        ),
    ],
    ids=range(7),
)
def test_a_table_reads_the_same_however_it_was_saved(read, name, content):
    assert read(name, content) == [
        Document(id=title, text=text, meta={"标题": title, "日期": day}) for title, text, day in ROWS[1:]
    ]


def test_with_no_known_heading_the_longest_column_is_taken_and_another_can_be_named(read, report):
    table = as_csv([["事由", "经过"], ["地震", "昨日成都发生地震。"]])
    assert read("a.csv", table)[0].text == "昨日成都发生地震。"
    assert "“经过”, was taken as the text" in report.notes[0].en
    assert read_documents("a.csv", text_column="事由")[0].text == "地震"


def test_a_table_with_no_header_loses_no_row(read):
    assert [own.text for own in read("a.csv", "1,昨日成都发生地震。\n2,仓库起火。\n")] == [
        "昨日成都发生地震。",
        "仓库起火。",
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [("地震,死亡1,200人", "the row has more cells than the header"), ('地震,"他说', "a quote is left open")],
)
def test_a_row_that_could_be_misread_is_refused(refusal, row, cause):
    assert refusal("a.csv", f"标题,正文\n火灾,仓库起火\n{row}\n火灾,再次起火\n").startswith(f"a.csv, line 3: {cause}")


def test_an_event_is_a_row_with_a_column_for_each_role(tmp_path):
    write_documents([quake()], "csv", tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text("utf-8-sig"))))
    assert [[row[key] for key in ("trigger", "start", "location", "subject", "relations")] for row in rows] == [
        ["地震", "4", "成都", "", "Causal → 受伤 [e2]"],
        ["受伤", "9", "", "3人", ""],
    ]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_awkward_cells_come_back_and_none_is_a_formula(tmp_path, suffix):
    texts, path = [ROWS[1][1], "=SUM(1,2)\x01", "@某人 -1"], tmp_path / f"a.{suffix}"
    write_documents([Document(id=f"=d{number}", text=text) for number, text in enumerate(texts)], suffix, path)
    assert [(own.id, own.text) for own in read_documents(path)] == [
        (f"=d{number}", text) for number, text in enumerate(texts)
    ]
    if suffix == "xlsx":
        assert "f" not in {cell.data_type for row in load_workbook(path)["events"] for cell in row}
    else:
        cells = [
            cell for row in csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")) for cell in row
        ]
        assert texts[0] in cells
        assert not any(cell.startswith(("=", "@")) for cell in cells)


def test_a_word_file_is_read_as_it_shows(read):
    body = (
        "<p><pPr><tabs><tab/></tabs></pPr><r><t>成都</t></r><del><r><delText>北京</delText></r></del><ins><r><t>地震</t></r></ins></p>"
        "<tbl><tr><tc><p><r><t>死亡</t><tab/><t>3</t></r></p></tc></tr></tbl>"
    )
    [document] = read(
        "报道.docx", zipped({"word/document.xml": f'<document xmlns="{WORD}"><body>{body}</body></document>'})
    )
    assert (document.id, document.text) == ("报道", "成都地震\n死亡\t3")


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx"])
def test_office_files_that_define_entities_or_are_damaged_are_refused(refusal, name):
    tricky = '<!DOCTYPE d [<!ENTITY a "aaaa">]><d>&a;</d>'
    book = zipfile.ZipFile(io.BytesIO(as_xlsx(news=ROWS)))
    parts = {part: book.read(part) for part in book.namelist()} | dict.fromkeys(
        ("word/document.xml", "xl/worksheets/sheet1.xml"), tricky
    )
    assert "defines entities" in refusal(name, zipped(parts))
    assert "damaged" in refusal(name, b"PK\x03\x04 cut short")
