"""What must hold of any annotation, whatever its schema."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from eventx.document import MAX_CHARACTERS
from eventx.items import LINK_KINDS, ItemFields, Kind
from eventx.messages import Message

JSON_NUL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")
KIND_NAMES: dict[Kind, Message] = {
    "mention": Message("mention", "要素"),
    "event": Message("event", "事件"),
    "argument": Message("argument", "论元"),
    "relation": Message("relation", "关系"),
}


def has_nul(json: bytes) -> bool:
    """Postgres stores no NUL, so no set-up accepts one."""
    return b"\\u0000" in json and bool(JSON_NUL.search(json))


def text_faults(text: str) -> Iterator[Message]:
    if not text.strip():
        yield Message("the text is empty", "正文为空")
    if len(text) > MAX_CHARACTERS:
        yield Message(
            f"the text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}; split it",
            f"正文有 {len(text):,} 个字符，超过 {MAX_CHARACTERS:,} 的上限，请拆分",
        )


def item_faults(text: str, items: Sequence[ItemFields]) -> Iterator[Message]:
    kinds = {item["id"]: item["kind"] for item in items if item["kind"] not in LINK_KINDS}
    ids, length = [item["id"] for item in items], len(text)
    if len(set(ids)) < len(ids):
        for id in (id for id, count in Counter(ids).items() if count > 1):
            yield Message(f"the id {id} is used twice", f"编号 {id} 重复")
    for item in items:
        is_link = item["kind"] in LINK_KINDS
        if cause := _link_fault(item, kinds) if is_link else _span_fault(item, length):
            yield KIND_NAMES[item["kind"]] + Message.verbatim(f" {item['type' if is_link else 'id']} ") + cause


def _span_fault(item: ItemFields, length: int) -> Message | None:
    start, end = item.get("start"), item.get("end")
    if start is None or end is None:
        if item["kind"] == "event" and start == end:
            return None
        return Message("needs both a start and an end", "缺少起点或终点")
    if end > length:
        return Message(
            f"ends at {end}, but the text has {length} characters", f"结束于 {end}，但正文只有 {length} 个字符"
        )
    if not 0 <= start < end:
        return Message(f"runs from {start} to {end}, which is no span", f"的范围 {start} 到 {end} 无效")
    if "details" in item and item["kind"] == "event" and not isinstance(item["details"].get("trigger", {}), dict):
        return Message("has a trigger that is no object", "的 trigger 不是对象")
    return None


def _link_fault(item: ItemFields, kinds: dict[str, Kind]) -> Message | None:
    source, target, is_argument = item.get("source"), item.get("target"), item["kind"] == "argument"
    if source is None or (target is None and not (is_argument and "value" in item.get("details", {}))):
        return Message("lacks one of its ends", "缺少一端")
    if source not in kinds or (target is not None and target not in kinds):
        end = target if source in kinds else source
        return Message(f"points at {end}, which does not exist", f"指向不存在的 {end}")
    if is_argument and kinds[source] != "event":
        return Message(f"belongs to {source}, which is no event", f"所属的 {source} 不是事件")
    return None
