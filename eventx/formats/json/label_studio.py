"""Label Studio's JSON export, with relations and predictions, and its JSON-MIN."""

from collections.abc import Iterable
from statistics import mean
from typing import Any, BinaryIO, Literal

from pydantic import Field

from eventx.document import Layer, Name
from eventx.formats.contexts import Reading, Writing
from eventx.formats.json.entries import Foreign, write_array
from eventx.formats.labels import flat_label
from eventx.formats.locating import locate
from eventx.formats.losses import NO_TRIGGER, Extra, count_losses
from eventx.formats.record import Record
from eventx.formats.report import UnreadableError
from eventx.formats.tables.columns import choose_key
from eventx.items import ItemFields
from eventx.messages import Message

UNNAMED_RELATION = "related"
OTHER_ANNOTATIONS = Message("a task's other annotations, drafts and predictions", "同一任务的其他标注、草稿和预测")
OTHER_RESULTS = Message("results that are neither spans nor relations", "既非片段也非关系的标注结果")
ONLY_PREDICTED = Message("its labels are a model's predictions", "其标注是模型的预测")


class Stretch(Foreign):
    start: int | None = None
    end: int | None = None
    text: Any = None
    labels: list[Name] = Field(default_factory=list)
    choices: list[str] = Field(default_factory=list)


class Result(Foreign):
    id: str | None = None
    type: str = "labels"
    from_name: str = ""
    value: Stretch = Stretch()
    score: float | None = None
    from_id: str = ""
    to_id: str = ""
    direction: Literal["left", "right", "bi"] = "right"
    labels: list[Name] | None = None


class Answer(Foreign):
    result: list[Result] = Field(default_factory=list)
    was_cancelled: bool = False
    ground_truth: bool = False
    updated_at: str | None = None
    score: float | None = None


class Task(Foreign):
    id: str | None = None
    data: dict[str, Any]
    meta: dict[str, Any] | None = None
    annotations: list[Answer] = Field(default_factory=list)
    completions: list[Answer] = Field(default_factory=list)
    drafts: list[Answer | int] = Field(default_factory=list)
    predictions: list[Answer | int] = Field(default_factory=list)  # an export may give only their ids


def recognises(entry: Any) -> bool:
    return isinstance(entry, dict) and (
        (isinstance(entry.get("data"), dict) and "text" not in entry) or bool(_brief_keys(entry))
    )


def read(entry: Any, bare: Record, reading: Reading) -> Record:
    if keys := _brief_keys(entry):
        entry = {
            "id": entry.get("id"),
            "annotations": [{"result": [{"value": own} for key in keys for own in entry.pop(key)]}],
            "data": entry,
        }
    task = Task.model_validate(entry)
    wanted = reading.options.text_column
    key = choose_key(task.data, reading, any_will_do=True) or (wanted if wanted in task.data else "text")
    text = task.data.pop(key, None)
    if not isinstance(text, str):
        raise UnreadableError(Message("“data” holds no text", "“data”中没有正文"))
    name, meta = task.data.pop("id", None), task.data | (task.meta or {})
    record = Record(
        str(name or task.id or bare.id), text, details={"meta": meta} if meta else {}, place=bare.place, is_flat=True
    )
    by_people = [own for own in (*task.annotations, *task.completions) if not own.was_cancelled]
    predicted = [own for own in task.predictions if isinstance(own, Answer)]
    record.is_predicted = bool(predicted) and (reading.options.prefers_predictions or not by_people)
    answers = predicted if record.is_predicted else by_people
    reading.report.leave_out(
        OTHER_ANNOTATIONS, len(by_people) + len(task.drafts) + len(task.predictions) - bool(answers)
    )
    if answers:
        _read_answer(max(reversed(answers), key=lambda own: (own.ground_truth, own.updated_at or "")), record, reading)
    if record.is_predicted:
        reading.report.note(record.place, ONLY_PREDICTED)
    return record


def write(records: Iterable[Record], file: BinaryIO, writing: Writing) -> None:
    write_array((_task(record, writing) for record in records), file)


def _brief_keys(entry: dict[str, Any]) -> list[str]:
    """In JSON-MIN, those that have spans: one for each set of labels."""
    keys = []
    for key, value in entry.items() if "annotation_id" in entry or "annotator" in entry else ():
        match value:
            case [{"start": _, "labels": _}, *_]:
                keys.append(key)
    return keys


def _read_answer(answer: Answer, record: Record, reading: Reading) -> None:
    regions: dict[str, ItemFields] = {}
    for number, own in enumerate(answer.result, 1):
        if own.value.labels and own.value.start is not None and own.value.end is not None:
            for extra, label in enumerate(own.value.labels):
                id = (own.id or f"m{number}") + (f"-{number}-{extra}" if extra or own.id in regions else "")
                start, end = _place(own.value, own.value.start, own.value.end, record, reading)
                regions[id] = {"id": id, "kind": "mention", "type": label, "start": start, "end": end}
                _add_confidence(regions[id], own, answer, record)
    record.items = list(regions.values())
    for number, own in enumerate(answer.result, 1):
        if own.type == "relation":
            source, target = (own.to_id, own.from_id) if own.direction == "left" else (own.from_id, own.to_id)
            for label in own.labels or [UNNAMED_RELATION]:
                link: ItemFields = {
                    "id": f"link-{number}-{label}",
                    "kind": "relation",
                    "type": label,
                    "source": source,
                    "target": target,
                }
                if own.direction == "bi":
                    link["details"] = {"direction": "bi"}
                _add_confidence(link, own, answer, record)
                record.items.append(link)
        elif own.value.choices and own.id in regions:
            choices = own.value.choices
            regions[own.id].setdefault("attributes", {})[own.from_name] = (
                choices[0] if len(choices) == 1 else list(choices)
            )
        elif own.value.choices and own.value.start is None:
            record.details.setdefault("meta", {})[own.from_name] = own.value.choices
        elif not own.value.labels or own.value.start is None or own.value.end is None:
            reading.report.leave_out(OTHER_RESULTS)
    record.layers = [Layer.MENTIONS]


def _place(value: Stretch, start: int, end: int, record: Record, reading: Reading) -> tuple[int, int]:
    """Label Studio writes a line feed within a span's words as a backslash and an n."""
    words, there = value.text, record.text[start:end]
    if not isinstance(words, str) or there.split() in (words.split(), words.replace("\\n", " ").split()):
        return start, end
    return locate(
        record.text, words if words in record.text else words.replace("\\n", "\n"), start, record.place, reading.report
    )


def _add_confidence(item: ItemFields, result: Result, answer: Answer, record: Record) -> None:
    score = answer.score if result.score is None else result.score
    if record.is_predicted and score is not None:
        item["confidence"] = score


def _task(record: Record, writing: Writing) -> dict[str, Any]:
    """Labels that all have confidences are a model's, and so become predictions."""
    kinds = {item["id"]: item["kind"] for item in record.items if "start" in item}
    written = [
        item
        for item in record.items
        if item["id"] in kinds or (item.get("source") in kinds and item.get("target") in kinds)
    ]
    is_predicted = record.is_predicted or (bool(written) and all("confidence" in item for item in written))
    results = [
        _result(item, record, flat_label(item, kinds))
        | ({"score": item["confidence"]} if is_predicted and "confidence" in item else {})
        for item in written
    ]
    task: dict[str, Any] = {"data": {**record.meta, "id": record.id, "text": record.text}}
    if is_predicted:
        scores = [item["confidence"] for item in written if "confidence" in item]
        task["predictions"] = [
            {"model_version": "EventX", "result": results, "score": mean(scores) if scores else None}
        ]
    elif record.layers:
        task["annotations"] = [{"result": results}]
    holds: list[Extra] = ["name", "meta", "unlabelled"]
    count_losses(
        record,
        writing.report,
        {item["id"] for item in written},
        holds=[*holds, "confidence"] if is_predicted else holds,
        holds_keys=["direction"],
        why={"event": NO_TRIGGER},
    )
    return task


def _result(item: ItemFields, record: Record, label: str) -> dict[str, Any]:
    if "start" in item:
        value = {"start": item["start"], "end": item["end"], "text": record.words(item), "labels": [label]}
        return {"id": item["id"], "from_name": "label", "to_name": "text", "type": "labels", "value": value}
    direction = "bi" if item.get("details", {}).get("direction") == "bi" else "right"
    return {
        "from_id": item["source"],
        "to_id": item["target"],
        "type": "relation",
        "direction": direction,
        "labels": [label],
    }
