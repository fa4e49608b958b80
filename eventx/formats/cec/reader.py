"""Read CEC's elements as mentions, events and relations, noting every oddity."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from eventx.document import Argument, Document, Event, Mention, Relation, Span
from eventx.formats.cec.markup import Element, Markup, Note
from eventx.formats.cec.mending import parse_mending
from eventx.formats.cec.vocabulary import (
    EVENT_CLASS,
    EXACT_IDS,
    MENTION_TAGS,
    OTHER_RELATION_ENDS,
    RELATION_ENDS,
    ROLE_OF_LETTER,
    parse_references,
)
from eventx.formats.contexts import Reading
from eventx.formats.record import Record
from eventx.formats.report import Place, UnreadableError
from eventx.formats.sources import Source
from eventx.messages import Message

UNTYPED = "untyped"
ROLE_ATTRIBUTES = {f"{letter}id" for letter in ROLE_OF_LETTER}


def read(source: Source, reading: Reading) -> Iterator[Record]:
    def note(line: int | None, oddity: Message) -> None:
        reading.report.note(Place(source.name, line), oddity)

    markup = Markup(note)
    markup.read_outside_content(parse_mending(source.read_text(), note))
    if not markup.has_content:
        raise UnreadableError(
            Message("there is no <Content>, so this is not CEC's XML", "没有 <Content>，不是 CEC 格式的 XML")
        )
    yield Record.of(_Reading(markup, note).document(source.stem), Place(source.name))


class _Reading:
    def __init__(self, markup: Markup, note: Note) -> None:
        self.markup, self.note = markup, note
        self.events: list[Event] = []
        self.events_by_number: dict[int, list[Event]] = defaultdict(list)
        self.events_by_element: dict[Element | None, list[Event]] = defaultdict(list)
        self.mentions: list[Mention] = []
        self.relations: list[Relation] = []
        self.sentences: list[Span] = []

    def document(self, name: str) -> Document:
        self._read_events()
        self.numbers = sorted(self.events_by_number)
        for element in self.markup.elements:
            if element.tag == "eRelation":
                self._read_relation(element)
            elif element.tag == "Sentence" and element.end > element.start:
                self.sentences.append(Span(start=element.start, end=element.end))
            elif element.tag in MENTION_TAGS:
                self._read_mention(element)
            elif element.tag not in ("Event", "Denoter", "Sentence") and (element.tag != "Paragraph" or element.event):
                self._skip(element, Message("is no label of CEC", "不是 CEC 的标注"))
        return Document(
            id=name,
            text=self.markup.text,
            meta={key: value for key, value in self.markup.meta.items() if value} or None,
            mentions=self.mentions,
            events=self.events,
            relations=self.relations,
            sentences=self.sentences or None,
        )

    def _read_events(self) -> None:
        denoters: dict[Element, list[Element]] = defaultdict(list)
        for element in self.markup.elements:
            if element.tag == "Denoter":
                denoters[element.event or element].append(element)
        for element in self.markup.elements:
            if element.tag == "Event":
                own = denoters[element]
                if len(own) > 1:
                    self.note(
                        element.line,
                        Message("each of this event's triggers became an event", "该事件有多个触发词，已各建一个事件"),
                    )
                if not own:
                    self._read_event(element, None)
                for denoter in own:
                    self._read_event(element, denoter)
            elif element.tag == "Denoter" and element.event is None:
                self.note(element.line, Message("a trigger outside any event became one", "事件之外的触发词已建为事件"))
                self._read_event(
                    Element("Event", {"eid": element.attributes.get("did", "")}, element.line, None), element
                )

    def _read_event(self, element: Element, denoter: Element | None) -> None:
        attributes = dict(element.attributes)
        written_id = attributes.pop("eid", "")
        if "type" in attributes:
            attributes[EVENT_CLASS] = attributes.pop("type")
        attributes |= denoter.attributes if denoter else {}
        attributes.pop("did", None)
        event = Event(
            id=f"e{len(self.events) + 1}",
            type=attributes.pop("type", "") or UNTYPED,
            trigger=_span(denoter) if denoter else None,
            arguments=[],
            extent=_span(element),
            attributes=dict(attributes) or None,
        )
        self.events.append(event)
        self.events_by_element[element].append(event)
        if event.trigger is None:
            self.note(element.line, Message(f"event {written_id} has no trigger", f"事件 {written_id} 没有触发词"))
        if event.type == UNTYPED:
            self.note(
                element.line,
                Message(
                    f"event {written_id} has no type, and became “{UNTYPED}”",
                    f"事件 {written_id} 没有类型，已记为“{UNTYPED}”",
                ),
            )
        references, _ = parse_references(written_id)
        if not references:
            self.note(element.line, Message("an event has no id, so nothing links to it", "事件没有编号，无法与之连接"))
            return
        namesakes = self.events_by_number[references[0].numbers[0]]
        namesakes.append(event)
        if len(namesakes) > 1:
            self.note(
                element.line,
                Message(
                    f"the event id {written_id} is repeated; a mention goes to the nearest, a relation to the first",
                    f"事件编号 {written_id} 重复；要素归入最近的一个，关系归入第一个",
                ),
            )

    def _read_mention(self, element: Element) -> None:
        if element.start == element.end:
            self._skip(element, Message("is empty", "内容为空"))
            return
        id_lists = {name: value for name, value in element.attributes.items() if name in ROLE_ATTRIBUTES}
        if not id_lists and element.holds_sentence and EXACT_IDS not in element.attributes:
            self._skip(element, Message("holds a whole sentence and serves no event", "包含整句且不属于任何事件"))
            return
        mention = Mention(
            id=f"m{len(self.mentions) + 1}",
            type=element.tag,
            start=element.start,
            end=element.end,
            attributes={k: v for k, v in element.attributes.items() if k not in (*id_lists, EXACT_IDS)} or None,
        )
        self.mentions.append(mention)
        for letter, event in self._served_events(element, mention, list(id_lists)):
            argument = Argument(role=ROLE_OF_LETTER[letter], mention=mention.id)
            if event.arguments is not None and argument not in event.arguments:
                event.arguments.append(argument)

    def _served_events(self, element: Element, mention: Mention, id_lists: list[str]) -> list[tuple[str, Event]]:
        letters = MENTION_TAGS[element.tag]

        def role_letter(*written: str) -> str:
            return next((letter for letter in written if letter and letter in letters), letters[0])

        served = [
            (role_letter(letter, name[0]), min(namesakes, key=lambda event: _distance(event, mention)))
            for name in id_lists
            for letter, namesakes in self._resolve(element, name)
        ]
        around = [] if EXACT_IDS in element.attributes else self.events_by_element[element.event]
        if not around or any(event is around[0] for _, event in served):
            return served
        # In the original corpus, an id that misses the surrounding event is a slip such as "l3" for "l13".
        ids = " ".join(f'{name}="{element.attributes[name]}"' for name in id_lists)
        self.note(
            element.line,
            self._quote(element)
            + Message(
                f" ({ids or 'no id'}) does not name the event that it stands in, and was given to that event",
                f"（{ids or '无编号'}）未指向其所在的事件，已归入该事件",
            ),
        )
        own = role_letter(*(letter for letter, _ in served), *(name[0] for name in id_lists)), around[0]
        return [own, *served] if len(served) > 1 else [own]

    def _read_relation(self, element: Element) -> None:
        attributes = element.attributes
        written = attributes.get("reltype", "")
        kinds = (*RELATION_ENDS.items(), (written, OTHER_RELATION_ENDS))
        kind, ends = next(((kind, ends) for kind, ends in kinds if attributes.keys() >= set(ends)), ("", ("", "")))
        if not kind:
            self.note(
                element.line,
                Message(
                    f"the ends of a “{written}” relation are unclear, and it was left out",
                    f"无法确定“{written}”关系的两端，未读入",
                ),
            )
            return
        if kind != written:
            self.note(
                element.line,
                Message(f"the relation “{written}” was read as {kind}", f"关系“{written}”已按 {kind} 读入"),
            )
        others = {name: value for name, value in attributes.items() if name not in ("reltype", *ends)}
        sources, targets = ([namesakes[0].id for _, namesakes in self._resolve(element, end)] for end in ends)
        for source, target in product(sources, targets):
            if source == target:
                self.note(
                    element.line,
                    Message(
                        f"a {kind} relation from an event to itself was left out", f"事件指向自身的 {kind} 关系未读入"
                    ),
                )
            else:
                self.relations.append(
                    Relation(type=kind, source=source, target=target, attributes=dict(others) or None)
                )

    def _resolve(self, element: Element, attribute: str) -> Iterator[tuple[str, list[Event]]]:
        """The events that an attribute lists, each with the letter written before its number."""
        value = element.attributes[attribute]
        references, dangling = parse_references(value)
        for letter, numbers in references:
            found = self.numbers[bisect_left(self.numbers, numbers.start) : bisect_left(self.numbers, numbers.stop)]
            dangling += [f"{letter}{end}" for end in {numbers[0], numbers[-1]}.difference(found)]
            yield from ((letter, self.events_by_number[number]) for number in found)
        if dangling:
            missing = ", ".join(sorted(dangling))
            self.note(
                element.line,
                Message(
                    f'“{missing}” in {attribute}="{value}" is no event',
                    f'{attribute}="{value}" 中的“{missing}”不是已有的事件',
                ),
            )

    def _skip(self, element: Element, reason: Message) -> None:
        outcome = Message("; its text was kept without a label", "，已保留文字但不作标注")
        self.note(element.line, self._quote(element) + Message.verbatim(" ") + reason + outcome)

    def _quote(self, element: Element) -> Message:
        return Message.verbatim(f"<{element.tag}>{self.markup.text[element.start : element.end][:20]}")


def _span(element: Element) -> Span | None:
    return Span(start=element.start, end=element.end) if element.end > element.start else None


def _distance(event: Event, mention: Mention) -> int:
    return max(event.extent.start - mention.start, mention.end - event.extent.end, 0) if event.extent else 0
