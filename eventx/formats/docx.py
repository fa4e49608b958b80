"""A Word file's body, as an unlabelled document with a line for each paragraph."""

from collections.abc import Iterator
from functools import partial

from lxml import etree

from eventx.formats import xml
from eventx.formats.archives import open_zip
from eventx.formats.contexts import Reading
from eventx.formats.plain import tidy_text
from eventx.formats.record import Record
from eventx.formats.report import Place, UnreadableError
from eventx.formats.sources import Source
from eventx.messages import Message

# A drawing's older copy, text that a tracked change took away, and the pinyin over characters.
UNSHOWN = ("{*}Fallback", "{*}del", "{*}moveFrom", "{*}pPr", "{*}rt")
MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
LEFT_OUT = {
    ("{*}blip", "{*}imagedata"): Message("pictures", "图片"),
    ("{*}footnoteReference", "{*}endnoteReference"): Message("footnotes and endnotes", "脚注与尾注"),
    ("{*}numPr",): Message("the automatic numbers and bullets of paragraphs", "段落的自动编号与项目符号"),
    ("{*}rt",): Message("phonetic guides", "拼音标注"),
    ("{*}altChunk", "{*}object"): Message("embedded files", "嵌入的文件"),
    ("{*}commentReference",): Message("Word's comments", "Word 批注"),
    ("{*}headerReference", "{*}footerReference"): Message("page headers and footers", "页眉与页脚"),
}


def read(source: Source, reading: Reading) -> Iterator[Record]:
    with source.seekable() as file, open_zip(file) as archive:
        member = next((own for own in archive.infolist() if own.filename.startswith("word/document")), None)
        if not member:
            raise UnreadableError(Message("this is not a Word document", "不是 Word 文档"))
        body = xml.parse(Source(member.filename, member.file_size, partial(archive.open, member)).read_text())
    for tags, what in LEFT_OUT.items():
        reading.report.leave_out(what, sum(1 for _ in body.iter(*tags)))
    etree.strip_elements(body, *UNSHOWN)
    # A text box is anchored within a paragraph, and would cut its sentence in two.
    for box in reversed(list(body.iter("{*}txbxContent"))):
        if (paragraph := next(box.iterancestors("{*}p"), None)) is not None:
            paragraph.addnext(box)
    pieces = []
    for _, element in etree.iterwalk(body, tag=["{*}t", "{*}p", *(f"{{*}}{mark}" for mark in MARKS)]):
        tag = etree.QName(element).localname
        pieces.append((element.text or "") if tag == "t" else MARKS.get(tag, "\n"))
    yield Record(source.stem, tidy_text("".join(pieces)), place=Place(source.name))
