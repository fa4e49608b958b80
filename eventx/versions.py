"""What EventX stores says which format it is in, so that an older EventX refuses it and does not misread it."""

from eventx.messages import EventXError, Message


def too_new(what: Message, found: object, known: int) -> Message:
    return what + Message(
        f" is in format {found}, and this EventX reads up to {known}: upgrade EventX",
        f"的格式版本为 {found}，而当前的 EventX 最高只能读取 {known}，请升级 EventX",
    )


def require_known_format(what: Message, found: int, known: int) -> None:
    if found > known:
        raise EventXError(too_new(what, found, known) + Message(".", "。"))
