"""Mending the slips of XML that was typed by hand, where they can mean only one thing."""

import html
import re

from lxml import etree

from eventx.formats.cec.markup import Note, likeliest_tag
from eventx.formats.report import UnreadableError
from eventx.formats.xml import parse
from eventx.messages import Message

TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<[?!]"
    r"|<(?P<slash>/?)(?P<name>[^\W\d][\w.:-]*+)(?P<rest>[^<>]*+)>"
    r"|(?P<stray><|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)(?:\w+;)?)",
    re.DOTALL,
)


def parse_mending(xml: str, note: Note) -> etree._Element:
    try:
        return parse(xml)
    except UnreadableError as error:
        if error.line is None:  # refused, and not broken
            raise
    return parse(_mended(xml, note))


def _mended(xml: str, note: Note) -> str:
    opened: list[str] = []
    line, counted = 1, 0

    def mend(token: re.Match[str]) -> str:
        nonlocal line, counted
        written, name = token[0], token["name"]
        if token["stray"]:
            meant = html.unescape(written)
        elif name and token["slash"] and opened and _is_slip(name, due := opened.pop()):
            meant = f"</{due}>"
        else:
            if name and not token["slash"] and not token["rest"].endswith("/"):
                opened.append(name)
            return written
        line, counted = line + xml.count("\n", counted, token.start()), token.start()
        if written == meant:
            note(line, Message(f"“{written}” was read as text", f"“{written}”已按文字读入"))
        else:
            note(line, Message(f"“{written}” was read as “{meant}”", f"“{written}”已按“{meant}”读入"))
        return html.escape(meant) if token["stray"] else meant

    return TOKEN.sub(mend, xml)


def _is_slip(closing: str, opening: str) -> bool:
    """Another of CEC's tags is no slip of the pen: an end tag is missing, and its place is unknown."""
    return closing != opening and likeliest_tag(closing).lower() == likeliest_tag(opening).lower()
