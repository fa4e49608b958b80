"""Merge items that differ in nothing but their ids."""

from collections import defaultdict
from collections.abc import Hashable

from pydantic_core import to_json

from eventx.items import ItemFields


def without_repeats(items: list[ItemFields]) -> list[ItemFields]:
    """The first of each stays, and gets the others' links. Events are the same only if their arguments are."""
    places = {
        (own["type"], own["source"], own.get("target")) if "source" in own else (own.get("start"), own.get("end"))
        for own in items
    }
    if len(places) == len(items):
        return items
    for kinds in (("mention",), ("event",), ("argument", "relation")):
        arguments: dict[str, set[Hashable]] = defaultdict(set)
        for item in items if "event" in kinds else ():
            if item["kind"] == "argument":
                arguments[item["source"]].add(_content(item, "source"))
        firsts: dict[Hashable, str] = {}
        first_of = {
            item["id"]: firsts.setdefault((_content(item), frozenset(arguments[item["id"]])), item["id"])
            for item in items
            if item["kind"] in kinds
        }
        for link in items:  # two that are linked to each other are two
            if (
                "target" in link
                and link["target"] in first_of
                and first_of[link["target"]] == first_of.get(link["source"])
            ):
                first_of |= {link["source"]: link["source"], link["target"]: link["target"]}
        items = [_redirected(item, first_of) for item in items if first_of.get(item["id"], item["id"]) == item["id"]]
    return items


def _content(item: ItemFields, *ignored: str) -> bytes:
    return to_json(sorted((key, value) for key, value in item.items() if key not in ("id", "origin", *ignored)))


def _redirected(item: ItemFields, first_of: dict[str, str]) -> ItemFields:
    moved = item.copy()
    for end in ("source", "target"):
        if end in item:
            moved[end] = first_of.get(item[end], item[end])
    return moved
