"""Turn CEC's XML into a text and the stretch of it that each element covers."""

import difflib
from collections.abc import Callable
from dataclasses import dataclass, field

from lxml import etree

from eventx.formats.cec.vocabulary import LOOSE_TEXT, MENTION_TAGS, META_OF_TAG, XML_SPACE
from eventx.formats.tags.rows import UNSPACED_SCRIPT
from eventx.messages import Message

STRUCTURE_TAGS = ("Body", "Content", "Paragraph", "Sentence", "Event", "Denoter", "eRelation")
TAGS = {tag.lower(): tag for tag in (*STRUCTURE_TAGS, *MENTION_TAGS, *META_OF_TAG)}

Note = Callable[[int | None, Message], None]


@dataclass(eq=False)
class Element:
    tag: str
    attributes: dict[str, str]
    line: int | None
    event: "Element | None"
    start: int = 0
    end: int = 0
    holds_sentence: bool = False


@dataclass
class Markup:
    note: Note
    text: str = ""
    elements: list[Element] = field(default_factory=list)
    meta: dict[str, str] = field(default_factory=dict)
    has_content: bool = False
    _paragraph_ended_at: int = -1
    _is_spaced: bool = False

    def read_outside_content(self, node: etree._Element) -> None:
        tag = self._tag(node)
        if tag == "Content":
            self.has_content = True
            self._is_spaced = not UNSPACED_SCRIPT.search("".join(map(str, node.itertext())))
            self._read_children(node, event=None, keep_blanks=node.get(XML_SPACE) == "preserve")
            if self._paragraph_ended_at == len(self.text):
                self.text = self.text[:-1]
                for element in self.elements:
                    element.start, element.end = min(element.start, len(self.text)), min(element.end, len(self.text))
        elif tag == "eRelation":
            self.elements.append(Element(tag, _attributes(node), node.sourceline, None))
        elif tag == "Body" or node.getparent() is None or any(self._is_content(c) for c in node.iter("*")):
            loose = [piece.strip() for piece in (node.text, *(child.tail for child in node)) if piece and piece.strip()]
            if loose:
                self.meta[LOOSE_TEXT] = " ".join(loose)
                self.note(
                    node.sourceline,
                    Message(
                        f"“{loose[0][:40]}” is outside Content, and was kept as metadata",
                        f"“{loose[0][:40]}”在 Content 之外，已存为元数据",
                    ),
                )
            for child in node.iterchildren("*"):
                self.read_outside_content(child)
        else:
            key = META_OF_TAG.get(tag, tag)
            if self.meta.get(key):
                self.note(node.sourceline, Message(f"only the last <{tag}> was kept", f"只保留了最后一个 <{tag}>"))
            self.meta[key] = "".join(map(str, node.itertext())).strip()
            self.meta |= {f"{key}_{name}": value for name, value in _attributes(node).items()}

    def _read_children(self, node: etree._Element, event: Element | None, keep_blanks: bool) -> None:
        self._add_text(node.text, keep_blanks)
        for child in node:
            if isinstance(child.tag, str):
                self._read_element(child, event, keep_blanks)
            else:
                self.note(child.sourceline, Message("an entity was left out", "实体引用未读入"))
            self._add_text(child.tail, keep_blanks)

    def _read_element(self, node: etree._Element, event: Element | None, keep_blanks: bool) -> None:
        element = Element(self._tag(node), _attributes(node), node.sourceline, event, start=len(self.text))
        self.elements.append(element)
        keeps_own_blanks = keep_blanks or node.get(XML_SPACE) == "preserve"
        self._read_children(node, element if element.tag == "Event" else event, keeps_own_blanks)
        element.end = len(self.text)
        element.holds_sentence = node.find("Sentence") is not None
        if element.tag == "Paragraph" and not keep_blanks and element.end > element.start:
            self.text += "\n"
            self._paragraph_ended_at = len(self.text)

    def _add_text(self, piece: str | None, keep_blanks: bool) -> None:
        piece = piece or ""
        if keep_blanks:
            self.text += piece
            return
        words = piece.strip()
        before, _, after = piece.partition(words) if words else (piece, "", "")
        # Blanks beside a tag are layout, except within a line of a script that puts them between words.
        before, after = (own if self._is_spaced and "\n" not in own else "" for own in (before, after))
        self.text += before + words + after

    def _is_content(self, node: etree._Element) -> bool:
        return str(node.tag).lower() == "content"

    def _tag(self, node: etree._Element) -> str:
        written = etree.QName(node).localname
        tag = likeliest_tag(written)
        if tag != written:
            self.note(node.sourceline, Message(f"<{written}> was read as <{tag}>", f"<{written}> 已按 <{tag}> 读入"))
        return tag


def likeliest_tag(written: str) -> str:
    likeliest = (
        [written.lower()] if written.lower() in TAGS else difflib.get_close_matches(written.lower(), TAGS, 1, 0.8)
    )
    return TAGS[likeliest[0]] if likeliest else written


def _attributes(node: etree._Element) -> dict[str, str]:
    return {str(name).lower(): str(value).strip() for name, value in node.attrib.items() if name != XML_SPACE}
