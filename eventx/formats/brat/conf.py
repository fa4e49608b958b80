"""annotation.conf as a schema, with the display names of visual.conf."""

import re
from collections.abc import Iterable, Iterator

from eventx.items import Kind
from eventx.messages import Message
from eventx.schema import Attribute, EventType, RelationType, Role, Schema
from eventx.schema_editing import tidy
from eventx.schema_inference import FLAG_VALUE, add_label

KIND_OF_SECTION: dict[str, Kind] = {
    "entities": "mention",
    "spans": "mention",
    "events": "event",
    "relations": "relation",
}
NESTING_RULES = ("ENTITY-NESTING", "<OVERLAP>")

NOT_IN_NAMES = re.compile(r"[\s:,|<>]|^[!#\[-]|[?*+}]$")
MAX_EXPANDED = 100_000

Arguments = dict[str, list[str]]


def read_conf(text: str, visual: str = "") -> Schema:
    schema, entries = Schema(), list(_entries(text))
    for section, name, _ in entries:
        if (kind := KIND_OF_SECTION.get(section)) and not schema.label(kind, name):
            add_label(schema, kind, name)
    mentions, events = ([label.id for label in own] for own in (schema.mention_types, schema.event_types))
    wildcards = {"<ENTITY>": mentions, "<EVENT>": events, "<ANY>": mentions + events}
    for section, name, written in entries:
        arguments = {
            key: [own for value in values for own in wildcards.get(value, [value])] for key, values in written.items()
        }
        label = schema.label(KIND_OF_SECTION[section], name) if section in KIND_OF_SECTION else None
        if isinstance(label, EventType):
            _add_roles(schema, label, arguments)
        elif isinstance(label, RelationType):
            label.directed = "symmetric" not in "".join(arguments.pop("<REL-TYPE>", []))
            for allowed, types in zip((label.sources, label.targets), arguments.values(), strict=False):
                allowed += types
        elif section == "attributes":
            values = arguments.get("Value", [FLAG_VALUE])
            schema.attributes.append(
                Attribute(id=name, name=Message.verbatim(name), labels=arguments.get("Arg", []), values=values)
            )
    names = {
        cells[0]: cells[1]
        for section, line in _lines(visual)
        if section == "labels" and len(cells := re.split(r"\s*\|\s*", line)) > 1
    }
    for label in (*schema.mention_types, *schema.event_types, *schema.roles, *schema.relation_types):
        label.name = Message.verbatim(names.get(label.id) or label.id)
    return tidy(schema)


def write_conf(schema: Schema) -> str:
    def listed(names: Iterable[str], otherwise: str = "<ANY>") -> str:
        return "|".join(map(legal, names)) or otherwise

    roles = {role.id: f"{legal(role.id)}*:{listed([*role.mention_types, *role.event_types])}" for role in schema.roles}
    lines = ["[entities]", *(legal(label.id) for label in schema.mention_types), "", "[relations]"]
    for own in schema.relation_types:
        symmetry = "" if own.directed else ", <REL-TYPE>:symmetric"
        lines.append(f"{legal(own.id)}\tArg1:{listed(own.sources)}, Arg2:{listed(own.targets)}{symmetry}")
    lines += ["<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>", "", "[events]"]
    lines += [f"{legal(own.id)}\t{', '.join(roles[role] for role in own.roles)}".rstrip() for own in schema.event_types]
    lines += ["", "[attributes]"]
    for id in dict.fromkeys(own.id for own in schema.attributes):
        alike = [own for own in schema.attributes if own.id == id]
        values = list(dict.fromkeys(value for own in alike for value in own.values))
        choices = "" if values in ([], [FLAG_VALUE]) else f", Value:{listed(values)}"
        lines.append(f"{legal(id)}\tArg:{listed(label for own in alike for label in own.labels)}{choices}")
    return "\n".join(lines) + "\n"


def legal(name: str) -> str:
    return NOT_IN_NAMES.sub("_", name) or "_"


def _lines(text: str) -> Iterator[tuple[str, str]]:
    section = ""
    for line in map(str.strip, text.splitlines()):
        if heading := re.fullmatch(r"\[(\w+)\]", line):
            section = heading[1].lower()
        elif line.strip("-") and not line.startswith("#"):
            yield section, line


def _entries(text: str) -> Iterator[tuple[str, str, Arguments]]:
    """A name that starts with ! only groups the others."""
    macros: dict[str, str] = {}
    for section, written in _lines(text):
        line = re.sub(r"<[\w-]+>(?!=)", lambda name: macros.get(name[0], name[0]), written)[:MAX_EXPANDED]
        if macro := re.fullmatch(r"(<[\w-]+>)=\s*(.*)", line):
            macros[macro[1]] = macro[2]
        elif (parts := line.split(None, 1)) and not parts[0].startswith("!") and parts[0] not in NESTING_RULES:
            pairs = (argument.strip().partition(":") for argument in "".join(parts[1:]).split(","))
            named = ((re.sub(r"[?*+]$|\{.*\}$", "", key), types) for key, _, types in pairs)
            yield section, parts[0], {name: types.split("|") for name, types in named if name and types}


def _add_roles(schema: Schema, event_type: EventType, arguments: Arguments) -> None:
    for name, types in arguments.items():
        role = schema.label("argument", name) or add_label(schema, "argument", name)
        assert isinstance(role, Role)
        event_type.roles.append(name)
        role.mention_types += types
        role.event_types += types
