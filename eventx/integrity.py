"""What must hold of any annotation, whatever its schema."""

import re
from collections.abc import Iterator, Sequence

from eventx.document import MAX_CHARACTERS
from eventx.items import Item, Kind
from eventx.messages import Message

JSON_NUL = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")
KIND_NAMES: dict[Kind, Message] = {
    "mention": Message("mention", "要素"),
    "event": Message("event", "事件"),
    "argument": Message("argument", "论元"),
    "relation": Message("relation", "关系"),
}


def has_nul(json: str) -> bool:
    """Postgres stores no NUL, so no set-up accepts one."""
    return "\\u0000" in json and bool(JSON_NUL.search(json))


def text_faults(text: str) -> Iterator[Message]:
    if not text.strip():
        yield Message("the text is empty", "正文为空")
    if len(text) > MAX_CHARACTERS:
        yield Message(
            f"the text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}; split it",
            f"正文有 {len(text):,} 个字符，超过 {MAX_CHARACTERS:,} 的上限，请拆分",
        )


def item_faults(text: str, items: Sequence[Item]) -> Iterator[Message]:
    kinds = {item.id: item.kind for item in items if not item.is_link}
    seen: set[str] = set()
    for item in items:
        if item.id in seen:
            yield Message(f"the id {item.id} is used twice", f"编号 {item.id} 重复")
        seen.add(item.id)
        if cause := _link_fault(item, kinds) if item.is_link else _span_fault(item, len(text)):
            yield KIND_NAMES[item.kind] + Message.verbatim(f" {item.type if item.is_link else item.id} ") + cause


def _span_fault(item: Item, length: int) -> Message | None:
    if not isinstance((item.details or {}).get("trigger", {}), dict) and item.kind == "event":
        return Message("has a trigger that is no object", "的 trigger 不是对象")
    if item.start is None or item.end is None:
        if item.kind == "event" and item.start == item.end:
            return None
        return Message("needs both a start and an end", "缺少起点或终点")
    if item.end > length:
        return Message(
            f"ends at {item.end}, but the text has {length} characters",
            f"结束于 {item.end}，但正文只有 {length} 个字符",
        )
    if not 0 <= item.start < item.end:
        return Message(
            f"runs from {item.start} to {item.end}, which is no span", f"的范围 {item.start} 到 {item.end} 无效"
        )
    return None


def _link_fault(item: Item, kinds: dict[str, Kind]) -> Message | None:
    has_value = item.kind == "argument" and "value" in (item.details or {})
    if item.source is None or (item.target is None and not has_value):
        return Message("lacks one of its ends", "缺少一端")
    for end in (item.source, item.target):
        if end is not None and end not in kinds:
            return Message(f"points at {end}, which does not exist", f"指向不存在的 {end}")
    if item.kind == "argument" and kinds[item.source] != "event":
        return Message(f"belongs to {item.source}, which is no event", f"所属的 {item.source} 不是事件")
    return None
