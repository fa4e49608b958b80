"""Parsing XML that someone else wrote."""

import re

from lxml import etree

from eventx.formats.report import UnreadableError
from eventx.messages import Message

NO_ENTITIES = Message("XML that defines entities is refused", "不接受定义了实体的 XML")


def parse(xml: str) -> etree._Element:
    if "<!ENTITY" in xml:
        raise UnreadableError(NO_ENTITIES)
    # The text is decoded already, and editors that change the encoding leave the declaration as it was.
    body = re.sub(r"\A(\s*)<\?xml[^>]*\?>", r"\1", xml)
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, encoding="utf-8")
    try:
        return etree.fromstring(body.encode(), parser)
    except etree.XMLSyntaxError as error:
        detail = re.sub(r", line \d+(?=, column)", "", error.msg)
        raise UnreadableError(
            Message(f"the XML is broken ({detail})", f"XML 格式有误（{detail}）"), error.lineno
        ) from error
