import io
import os
import re
import zipfile

import pytest

from eventx.formats import archives
from tests.corpora import QUAKE, as_jsonl, quake


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_every_usual_encoding_gives_the_same_documents(read, encoding):
    assert read("a.txt", "朱镕基视察灾区".encode(encoding))[0].text == "朱镕基视察灾区"
    assert read("a.jsonl", as_jsonl(QUAKE).encode(encoding)) == [quake()]


def test_a_mark_before_gb18030_is_no_part_of_the_text(read):
    assert read("a.txt", "\ufeff朱镕基视察灾区".encode("gb18030"))[0].text == "朱镕基视察灾区"


def test_gbk_is_recognised_after_a_long_stretch_of_ascii(read):
    english = as_jsonl(*({"id": str(number), "text": "fire " * 2000} for number in range(30)))
    assert read("a.jsonl", (english + as_jsonl(QUAKE)).encode("gbk"))[-1] == quake()


def test_a_file_whose_name_was_left_in_gbk_is_named_rightly(read):
    assert read(os.fsdecode("成都地震.txt".encode("gbk")), "正文")[0].id == "成都地震"


def test_plain_text_is_the_same_whatever_ends_its_lines(read):
    [document] = read("报道.TXT", "\r\n\u3000\u3000成都\r\n\r\n地震\r\n")
    assert (document.id, document.text, document.layers) == ("报道", "\u3000\u3000成都\n\n地震", [])


def test_bytes_that_are_not_text_are_refused_by_name(refusal):
    assert refusal("photo.txt", b"\x89PNG\r\n\x1a\n" + bytes(range(256))).startswith("photo.txt: the file is not text")


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_names_in_a_zip_are_read_although_it_does_not_say_their_encoding(read, encoding):
    name = "成都地震".encode(encoding)
    content = zipped({"x" * len(name) + ".txt": "正文"}).replace(b"x" * len(name), name)
    assert [document.id for document in read("news.zip", content)] == ["成都地震"]


def test_other_files_in_a_zip_are_listed_and_system_litter_is_not(read, report):
    assert len(read("n.zip", zipped({"a.txt": "地震", "README.md": "#", "__MACOSX/._a.txt": "\0"}))) == 1
    assert [note.en.split(":")[0] for note in report.notes] == ["n.zip/README.md"]


def test_a_zip_past_the_limit_is_refused_before_it_is_unpacked(refusal, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 100)
    assert "unpacks to more than" in refusal("big.zip", zipped({"a.txt": "震" * 50}))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.zip", zipped({"a.txt": "地震"})[:40], "the file is damaged"),
        ("news.pdf", "%PDF", "files of this type are not read"),
        ("blank.txt", " \n", "the text is empty"),
        ("long.txt", "震" * 200_001, "the limit is 200,000"),
    ],
    ids=lambda value: str(value)[:10],
)
def test_a_bad_file_gives_its_name_and_the_cause(refusal, name, content, cause):
    message = refusal(name, content)
    assert message.startswith(name)
    assert cause in message


def test_a_path_that_leaves_the_zip_and_zips_nested_too_deep_are_refused(read, refusal):

    twice = zipped({"b.zip": zipped({"a.txt": "地震"})})
    assert read("a.zip", twice)[0].text == "地震"
    assert "nested more than two deep" in refusal("a.zip", zipped({"c.zip": twice}))
    assert "leaves the zip" in refusal("a.zip", zipped({"../a.txt": "地震"}))


@pytest.mark.parametrize("wrapping", ["{}", "[{}]"])
def test_very_deep_json_is_refused(refusal, wrapping):
    deep = '{"text": "地震", "meta": {"a": ' + "[" * 5000 + "]" * 5000 + "}}"
    assert re.search("nested|recursion", refusal("a.json", wrapping.format(deep)))


def test_a_long_gbk_file_is_read_whichever_byte_the_sample_ends_on(read):
    for opening in ("", "a"):
        lines = as_jsonl(*({"id": "d", "text": "震" + opening + "朱镕基视察灾区" * 8000} for _ in range(3)))
        assert read("a.jsonl", lines.encode("gbk")) == read("a.jsonl", lines)
