"""Whatever a file holds, a reader gives documents or names the fault. READER_EXAMPLES asks for more tries."""

import io
import json
import os
import re
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventx.formats import read_documents, write_documents
from eventx.formats.schemas import read_schema, write_schema
from eventx.formats.writing import FORMATS
from eventx.messages import EventXError
from eventx.schema import load_preset
from tests.corpora import quake

fuzzing = settings(max_examples=int(os.environ.get("READER_EXAMPLES", 60)), deadline=10_000)

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
DOCX = f'<w:document xmlns:w="{WORD}"><w:body><w:p><w:r><w:t>地震</w:t><w:br/></w:r></w:p></w:body></w:document>'
FEWFC = {
    "id": "f",
    "content": "甲收购乙",
    "events": [
        {
            "type": "收购",
            "mentions": [
                {"word": "收购", "span": [1, 3], "role": "trigger"},
                {"word": "甲", "span": [0, 1], "role": "sub"},
            ],
        }
    ],
}
AWKWARD = [
    "",
    " ",
    "\t",
    "\n",
    "\r",
    "\0",
    '"',
    "<",
    ">",
    "&",
    ",",
    ";",
    ":",
    "-",
    "-1",
    "9" * 5000,
    "²",
    "😀",
    "\\ud800",
]
AWKWARD += [
    "[",
    "{",
    "null",
    "<Event>",
    "</Event>",
    "e1-e999999999",
    "T1",
    "E1",
    "B-",
    "<U+D800>",
    "<U+110000>",
    "1e999",
]
VALUES = st.recursive(
    st.sampled_from([None, True, -1, 0, 3, 10**30, 1.5, "", "地震", "m1", "e1", "\0", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "text", "start"]), inner),
    max_leaves=4,
)


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


@cache
def sound_files(format_name):
    """An Office file's parts stand under its name."""
    others = {
        "fewfc": {"a.jsonl": json.dumps(FEWFC, ensure_ascii=False).encode()},
        "text": {"a.txt": "成都地震。\n3人受伤。".encode()},
        "docx": {"a.docx/word/document.xml": DOCX.encode()},
        "schema": {"schema.json": write_schema(load_preset("cec"))},
    }
    if format_name in others:
        return others[format_name]
    with TemporaryDirectory() as folder:
        write_documents([quake()], format_name, path := Path(folder, "a" + (FORMATS[format_name].suffix or ".zip")))
        if not zipfile.is_zipfile(path):
            return {path.name: path.read_bytes()}
        archive, prefix = zipfile.ZipFile(io.BytesIO(path.read_bytes())), "a.xlsx/" * (format_name == "xlsx")
    return {prefix + name: archive.read(name) for name in archive.namelist()}


def read_or_refuse(files):
    if office := next((name[:6] for name in files if name.startswith(("a.xlsx/", "a.docx/"))), None):
        files = {office: zipped({name[7:]: content for name, content in files.items()})}
    with TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        try:
            documents = read_documents(folder)
        except EventXError as refusal:
            return str(refusal)
        write_documents(documents, "jsonl", Path(folder, "again.jsonl"))
        return f"{len(documents)} read"


@st.composite
def with_slips(draw, content):
    pieces = re.findall(r"\w+|.", content.decode(), re.DOTALL)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(pieces)))
        pieces[start : start + draw(st.integers(0, 3))] = [draw(st.sampled_from(AWKWARD + pieces))]
    return "".join(pieces).encode(draw(st.sampled_from(["utf-8", "utf-8", "gb18030", "utf-16"])))


@st.composite
def with_another_value(draw, value):
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    if not keys or draw(st.integers(0, 7)) == 7:
        return draw(VALUES)
    changed, key = value.copy(), draw(st.sampled_from(keys))
    if draw(st.integers(0, 7)) == 7:
        del changed[key]
    else:
        changed[key] = draw(with_another_value(value[key]))
    return changed


@pytest.mark.parametrize("format_name", [*FORMATS, "fewfc", "text", "docx", "schema"])
@fuzzing
@given(data=st.data())
def test_a_file_with_slips_is_read_or_refused(format_name, data):
    files = sound_files(format_name)
    name = data.draw(st.sampled_from(sorted(files)))
    slipped = data.draw(with_slips(files[name]))
    assert read_or_refuse(files | {name: slipped})
    with suppress(EventXError):
        read_schema(name, slipped)


@pytest.mark.parametrize("format_name", ["jsonl", "doccano", "label-studio", "duee", "chfinann", "fewfc", "schema"])
@fuzzing
@given(data=st.data())
def test_json_with_any_value_anywhere_is_read_or_refused(format_name, data):
    [(name, content)] = sound_files(format_name).items()
    assert read_or_refuse({name: json.dumps(data.draw(with_another_value(json.loads(content)))).encode()})


@pytest.mark.parametrize("suffix", [".zip", ".xlsx", ".docx"])
@fuzzing
@given(data=st.data())
def test_a_damaged_archive_is_read_or_refused(suffix, data):
    parts = sound_files({".zip": "brat"}.get(suffix, suffix[1:]))
    content = bytearray(zipped({name.removeprefix(f"a{suffix}/"): own for name, own in parts.items()}))
    for place in data.draw(st.lists(st.integers(-300, 60), min_size=1, max_size=3)):
        content[place % len(content)] = data.draw(st.integers(0, 255))
    assert read_or_refuse({f"b{suffix}": bytes(content)})
