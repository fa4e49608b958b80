"""Write a document with the original corpus's structure, counting what that cannot hold."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping

from lxml import etree
from pydantic import JsonValue

from eventx.document import Document, Event, Layer
from eventx.formats.cec.nesting import Node, outside_events
from eventx.formats.cec.vocabulary import (
    EVENT_CLASS,
    EXACT_IDS,
    LOOSE_TEXT,
    MENTION_TAGS,
    META_OF_TAG,
    OTHER_RELATION_ENDS,
    RELATION_ENDS,
    ROLE_OF_LETTER,
    XML_SPACE,
    format_references,
)
from eventx.formats.contexts import Writing
from eventx.formats.record import Record
from eventx.formats.report import Report
from eventx.messages import Message
from eventx.sentences import split_sentences

LETTER_OF_ROLE = {role: letter for letter, role in ROLE_OF_LETTER.items()}
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
ATTRIBUTE_NAME = re.compile(r"(?!xml|reltype$|ids$|[etlsom]id$|\w+_eids?$)[a-z\u4e00-\u9fa5][a-z0-9_\u4e00-\u9fa5]*")

CROSSING = Message("spans that cross another or share its trigger", "与其他片段交叉或共用触发词的片段")
FOREIGN_MENTIONS = Message("mentions of a type that CEC lacks", "CEC 没有的类型的要素")
ARGUMENTS = Message("arguments whose role or filler CEC cannot hold", "CEC 无法表示其角色或取值的论元")
RELATIONS = Message("relations that do not join two written events", "两端不都是已写入事件的关系")
ATTRIBUTES = Message("attributes and metadata that CEC has no place for", "CEC 无处存放的属性与元数据")
UNLABELLED = Message(
    "that a document's missing layers are unlabelled rather than empty", "文档缺少的层是未标注而非为空这一信息"
)
CONTROLS = Message("control characters, which XML forbids (now U+FFFD)", "XML 不允许的控制字符（已换成 U+FFFD）")


def write(record: Record, writing: Writing) -> dict[str, bytes]:
    return {".xml": _Writing(record.document(), writing.report).xml()}


class _Writing:
    def __init__(self, document: Document, report: Report) -> None:
        self.document, self.report = document, report
        self.text = self._legal(document.text)
        self.content = Node("Content", 0, len(self.text))
        self.mentions: dict[str, Node] = {}
        self.numbers: dict[str, int] = {}
        self.unplaced_events: list[Node] = []

    def xml(self) -> bytes:
        self.report.leave_out(UNLABELLED, len(self.document.layers) < len(Layer))
        self._place_mentions()
        denoters = self._place_denoters()
        is_in_paragraphs = self._place_paragraphs_and_sentences()
        self._place_events(denoters, self._link_arguments())
        keeps_blanks = not is_in_paragraphs or any(piece != piece.strip() for piece in self._pieces(self.content))
        body = etree.Element("Body")
        meta = dict(self.document.meta or {})
        loose_text = self._legal(str(meta.pop(LOOSE_TEXT, "")))
        body.extend(self._meta_elements(meta))
        content = self._element(self.content, None if keeps_blanks else 1)
        content[:0] = [self._element(node, None) for node in self.unplaced_events]
        if keeps_blanks:
            content.set(XML_SPACE, "preserve")
        body.extend([content, *self._relation_elements()])
        body.text = f"{loose_text}\n\t"
        for child in body:
            child.tail = "\n" if child is body[-1] else "\n\t"
        return etree.tostring(body, encoding="UTF-8", xml_declaration=True) + b"\n"

    def _place_mentions(self) -> None:
        for mention in self.document.mentions or []:
            node = Node(mention.type, mention.start, mention.end, self._attributes(mention.attributes))
            if mention.type not in MENTION_TAGS:
                self.report.leave_out(FOREIGN_MENTIONS)
            elif self.content.insert(node):
                self.mentions[mention.id] = node
            else:
                self.report.leave_out(CROSSING)

    def _place_denoters(self) -> dict[str, Node]:
        denoters = {}
        for event in sorted(self.document.events or [], key=_position):
            if event.trigger:
                denoters[event.id] = Node("Denoter", event.trigger.start, event.trigger.end)
                if not self.content.insert(denoters[event.id]):
                    del denoters[event.id]
                    self.report.leave_out(CROSSING)
                    continue
            self.numbers[event.id] = len(self.numbers) + 1
        return denoters

    def _place_paragraphs_and_sentences(self) -> bool:
        """Whether line feeds are exactly what separates the paragraphs."""
        known = [(sentence.start, sentence.end) for sentence in self.document.sentences or []]
        for start, end in known or split_sentences(self.text):
            if 0 <= start < end <= len(self.text):
                self.content.insert(Node("Sentence", start, end))
        placed = [self.content.insert(Node("Paragraph", *line.span())) for line in re.finditer("[^\n]+", self.text)]
        paragraphs = [node for node in self.content.children if node.tag == "Paragraph"]
        return all(placed) and len(paragraphs) == len(self.content.children) == self.text.count("\n") + 1

    def _place_events(self, denoters: dict[str, Node], fillers: dict[str, set[Node]]) -> None:
        events = [event for event in self.document.events or [] if event.id in self.numbers]
        trigger_starts = sorted(denoter.start for denoter in denoters.values())
        # Inner events go first, so that an outer one finds only its own trigger unclaimed.
        for event in sorted(events, key=lambda e: e.extent.end - e.extent.start if e.extent else 0):
            number, denoter = self.numbers[event.id], denoters.get(event.id)
            attributes = self._attributes(event.attributes, reserved=("type", "did"))
            if EVENT_CLASS in attributes:
                attributes["type"] = attributes.pop(EVENT_CLASS)
            attributes = {"eid": f"e{number}"} | attributes
            own = fillers[event.id] | ({denoter} if denoter else set())
            node = self._wrap(self._extents(event, trigger_starts), denoter, own)
            node.attributes = attributes
            if denoter is None:
                node.children.insert(0, denoter := Node("Denoter", node.start, node.start))
            denoter.attributes = {"did": f"d{number}", "type": self._legal(event.type)}

    def _wrap(self, extents: Iterator[tuple[int, int]], denoter: Node | None, own: set[Node]) -> Node:
        def holds_only_its_own(held: list[Node]) -> bool:
            return own.issuperset(held) and (denoter is None or denoter in held)

        for start, end in extents:
            if self.content.insert(node := Node("Event", start, end), holds_only_its_own):
                return node
        if denoter is None:
            self.unplaced_events.append(node := Node("Event", 0, 0))
            return node
        self.content.insert(node := Node("Event", denoter.start, denoter.end))
        for stranger in set(outside_events(node.children)) - own:
            if stranger.tag in MENTION_TAGS:
                stranger.attributes[EXACT_IDS] = "exact"
        return node

    def _extents(self, event: Event, trigger_starts: list[int]) -> Iterator[tuple[int, int]]:
        """Best first: the extent on record, then the trigger with the arguments beside it."""
        if event.extent and 0 <= event.extent.start < event.extent.end <= len(self.text):
            yield event.extent.start, event.extent.end
        if trigger := event.trigger:
            rank = bisect_left(trigger_starts, trigger.start)
            fillers = (self.mentions.get(argument.mention or "") for argument in event.arguments or [])
            beside = [m for m in fillers if m and bisect_right(trigger_starts, m.start) in (rank, rank + 1)]
            yield min([trigger.start, *(m.start for m in beside)]), max([trigger.end, *(m.end for m in beside)])

    def _link_arguments(self) -> dict[str, set[Node]]:
        """Write each mention's id lists, and return the mentions that serve each event."""
        fillers: dict[str, set[Node]] = defaultdict(set)
        served: dict[tuple[Node, str], list[int]] = defaultdict(list)
        for event in self.document.events or []:
            for argument in event.arguments or []:
                letter = LETTER_OF_ROLE.get(argument.role)
                filler = self.mentions.get(argument.mention or "")
                if letter and filler and letter in MENTION_TAGS[filler.tag] and event.id in self.numbers:
                    fillers[event.id].add(filler)
                    served[filler, letter].append(self.numbers[event.id])
                    self.report.leave_out(ATTRIBUTES, len(argument.attributes or {}))
                else:
                    self.report.leave_out(ARGUMENTS)
        for (filler, letter), numbers in served.items():
            filler.attributes[f"{letter}id"] = format_references(letter, numbers)
        return fillers

    def _meta_elements(self, meta: dict[str, JsonValue]) -> Iterator[etree._Element]:
        for tag, key in META_OF_TAG.items():
            own = {name.removeprefix(f"{key}_"): meta.pop(name) for name in list(meta) if name.startswith(f"{key}_")}
            element = etree.Element(tag, self._attributes(own))
            element.text = self._legal(str(meta.pop(key, "")))
            yield element
        self.report.leave_out(ATTRIBUTES, len(meta) + len(self.document.model_extra or {}))

    def _relation_elements(self) -> Iterator[etree._Element]:
        targets: dict[tuple[str, int, int, tuple[tuple[str, str], ...]], list[int]] = defaultdict(list)
        for relation in self.document.relations or []:
            source, target = self.numbers.get(relation.source), self.numbers.get(relation.target)
            if source and target and source != target:
                lists_targets = RELATION_ENDS.get(relation.type, OTHER_RELATION_ENDS)[1].endswith("ids")
                attributes = tuple(self._attributes(relation.attributes).items())
                targets[relation.type, source, 0 if lists_targets else target, attributes].append(target)
            else:
                self.report.leave_out(RELATIONS)
        for (kind, source, _, attributes), numbers in targets.items():
            source_name, target_name = RELATION_ENDS.get(kind, OTHER_RELATION_ENDS)
            ends = {source_name: f"e{source}", target_name: format_references("e", numbers, ranges=True)}
            yield etree.Element("eRelation", {"relType": self._legal(kind)} | ends | dict(attributes))

    def _pieces(self, node: Node) -> Iterator[str]:
        if node is not self.content:
            yield from self._own_pieces(node)
        for child in node.children:
            yield from self._pieces(child)

    def _own_pieces(self, node: Node) -> list[str]:
        """The text before the first child, and after each."""
        edges = [node.start, *(edge for child in node.children for edge in (child.start, child.end)), node.end]
        return [self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def _element(self, node: Node, indent: int | None) -> etree._Element:
        element = etree.Element(node.tag, node.attributes)
        pieces = self._own_pieces(node)
        if indent is not None and node.children:
            pieces = [piece.strip() + "\n" + "\t" * (indent + 1) for piece in pieces]
            pieces[-1] = pieces[-1].removesuffix("\t")
        element.text = pieces[0]
        for child, tail in zip(node.children, pieces[1:], strict=True):
            element.append(self._element(child, None if indent is None else indent + 1))
            element[-1].tail = tail
        return element

    def _attributes(self, values: Mapping[str, JsonValue] | None, reserved: tuple[str, ...] = ()) -> dict[str, str]:
        kept = {
            name: self._legal(value)
            for name, value in (values or {}).items()
            if isinstance(value, str) and name not in reserved and ATTRIBUTE_NAME.fullmatch(name)
        }
        self.report.leave_out(ATTRIBUTES, len(values or {}) - len(kept))
        return kept

    def _legal(self, text: str) -> str:
        legal, replaced = NOT_XML.subn("\ufffd", text)
        self.report.leave_out(CONTROLS, replaced)
        return legal


def _position(event: Event) -> int:
    span = event.extent or event.trigger
    return span.start if span else -1
