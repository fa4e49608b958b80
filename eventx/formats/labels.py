"""Make a file's labels into the schema's, as the user says or as their names tell."""

from operator import itemgetter

from eventx.document import Layer
from eventx.formats.contexts import Reading
from eventx.formats.record import Record
from eventx.formats.report import UnreadableError
from eventx.items import LAYER_OF, LINK_KINDS, SPAN_KINDS, ItemFields, Kind
from eventx.messages import EventXError, Message
from eventx.schema import LABEL_NAMES, MAX_LABELS_OF_A_KIND, Usage, describe_misuse
from eventx.schema_editing import find_label, too_many_labels

# How formats with only spans and links are told what these are.
TRIGGER_PREFIX = "Trigger."
ROLE_PREFIX = "Role."
RELATION_PREFIX = "Relation."

Label = tuple[Kind, str]

label_of = itemgetter("kind", "type")

DROPPED = Message("items whose label was to be left out, and their links", "按要求不导入的标签的标注及其连线")


class LabelMapper:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._schema = reading, reading.schema
        self._wanted = {
            _parsed(key): _parsed(value) if value else None for key, value in reading.options.labels.items()
        }
        self._made_triggers = {
            own for old, own in self._wanted.items() if own and (old[0], own[0]) == ("mention", "event")
        }
        self._file, self._layers_in_file = "", set[Layer]()
        self._unchanged: set[Label] = set()
        self._unknown: set[Label] = set()
        self._attributes = {
            (label, own.code): own.id for own in self._schema.attributes if own.code for label in own.labels
        }

    def apply(self, record: Record) -> None:
        labels = list(map(label_of, record.items))
        if self._unchanged.issuperset(labels) and not record.is_flat and not self._attributes:
            self._reading.label_counts.update(labels)
            return
        spans = {item["id"]: item for item in record.items if item["kind"] in SPAN_KINDS and self._map(item, record)}
        links = [item for item in record.items if item["kind"] in LINK_KINDS and self._link(item, spans, record)]
        self._reading.report.leave_out(DROPPED, len(record.items) - len(spans) - len(links))
        record.items = [*spans.values(), *links]
        if record.is_flat or any(label[0] != own[0] for label, own in self._wanted.items() if own):
            record.layers = self._layers(record)
        if self._reading.refuses_new_labels and (unknown := self._unknown.intersection(map(label_of, record.items))):
            raise UnreadableError(describe_misuse(self._schema, Usage(*min(unknown))))

    def _link(self, link: ItemFields, spans: dict[str, ItemFields], record: Record) -> bool:
        source, target = spans.get(link["source"]), spans.get(link.get("target", ""))
        if not source or ("target" in link and not target):
            return False
        if link["kind"] == "argument" and source["kind"] != "event":
            link["kind"] = "relation"
            return bool(target) and self._map(link, record)
        if (
            link["kind"] == "relation"
            and target
            and (record.is_flat or self._made_triggers & {label_of(source), label_of(target)})
        ):
            self._tell_link(link, source, target)
        return self._map(link, record)

    def _tell_link(self, link: ItemFields, source: ItemFields, target: ItemFields) -> None:
        """One between a trigger and a mention is an argument, whichever way it was drawn."""
        name, kinds = link["type"], (source["kind"], target["kind"])
        is_role = find_label(self._schema.roles, name) and not find_label(self._schema.relation_types, name)
        if name.startswith(RELATION_PREFIX):
            link["type"] = name.removeprefix(RELATION_PREFIX) or name
        elif "event" in kinds and ("mention" in kinds or is_role or name.startswith(ROLE_PREFIX)):
            link["kind"], link["type"] = "argument", name.removeprefix(ROLE_PREFIX) or name
            if source["kind"] == "mention":
                link["source"], link["target"] = target["id"], source["id"]

    def _map(self, item: ItemFields, record: Record) -> bool:
        label: Label = label_of(item)
        targets = self._reading.label_targets
        if label not in targets:
            if sum(kind == label[0] for kind, _ in targets) >= MAX_LABELS_OF_A_KIND:
                raise UnreadableError(too_many_labels(LABEL_NAMES[label[0]]))
            targets[label] = self._target(label, record.is_flat)
        self._reading.label_counts[label] += 1
        if not (target := targets[label]) or (target[0] == "mention" and "start" not in item):
            return False
        if target[0] != item["kind"]:
            _move_fragments(item, target[0])
        item["kind"], item["type"] = target
        if self._attributes and (attributes := item.get("attributes")):
            item["attributes"] = {
                self._attributes.get((target[1], name), name): own for name, own in attributes.items()
            }
        return True

    def _target(self, label: Label, is_flat: bool) -> Label | None:
        if not (wanted := self._wanted.get(label, label)):
            return None
        kind, name = wanted
        if label not in self._wanted and is_flat and kind == "mention":
            is_event = find_label(self._schema.event_types, name) and not find_label(self._schema.mention_types, name)
            if is_event or name.startswith(TRIGGER_PREFIX):
                kind, name = "event", name.removeprefix(TRIGGER_PREFIX) or name
        known = find_label(self._schema.labels(kind), name)
        target = kind, known.id if known else name
        if not known:
            self._unknown.add(target)
        if target == label and (known or not self._reading.refuses_new_labels):
            self._unchanged.add(label)
        return target

    def _layers(self, record: Record) -> list[Layer]:
        """Once a flat file has shown triggers or links, its documents are taken to have all of theirs."""
        layers = {*record.layers, *(LAYER_OF[item["kind"]] for item in record.items)}
        if record.is_flat and record.layers:
            if self._file != record.place.file:
                self._file, self._layers_in_file = record.place.file, {Layer.EVENTS} if self._made_triggers else set()
            self._layers_in_file |= layers
            layers |= self._layers_in_file
            if {Layer.EVENTS, Layer.RELATIONS} <= layers:
                layers.add(Layer.ARGUMENTS)
        return [layer for layer in Layer if layer in layers]


def flat_label(item: ItemFields, kinds: dict[str, Kind]) -> str:
    """For a format that has only spans and links, with a prefix wherever reading it back would need one."""
    ends = {kinds[item[end]] for end in ("source", "target") if end in item}
    if item["kind"] == "event":
        return TRIGGER_PREFIX + item["type"]
    if item["kind"] == "argument" and ends == {"event"}:
        return ROLE_PREFIX + item["type"]
    return RELATION_PREFIX + item["type"] if item["kind"] == "relation" and len(ends) == 2 else item["type"]


def _move_fragments(item: ItemFields, kind: Kind) -> None:
    """An event keeps them under `trigger`."""
    details = item.get("details", {})
    if kind == "event" and "fragments" in details:
        details["trigger"] = {"fragments": details.pop("fragments")}
    elif kind == "mention":
        details.update(details.pop("trigger", {}))


def _parsed(label: str) -> Label:
    kind, _, name = label.partition(":")
    if kind not in LAYER_OF or not name:
        kinds = ", ".join(LAYER_OF)
        raise EventXError(
            Message(
                f"“{label}” is not of the form KIND:NAME. The kinds are {kinds}.",
                f"“{label}”不是 KIND:NAME 的形式，KIND 可为 {kinds}。",
            )
        )
    return kind, name
