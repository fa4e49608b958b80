"""For each type of event, the slots that a reading fills in turn."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from pydantic import BaseModel, Field

from eventx.document import Document
from eventx.schema import Schema, Usage

RECORDS_TO_SPARE = 2
FEWEST_ALLOWED = 8


class Slot(BaseModel):
    number: int = Field(description="Among the slots of all forms.")
    role: str | None = Field(description="Null for the trigger.")
    mention_type: str | None = Field(description="The one that fills the role most often.")


class Form(BaseModel):
    type: str
    slots: list[Slot]
    needs_trigger: bool = Field(description="Every gold event of the type has one.")
    most_records: int = Field(description="In one part of a document. It makes sure that reading ends.")

    @property
    def has_trigger(self) -> bool:
        return self.slots[0].role is None


def draw_up_forms(gold: Iterable[Document], schema: Schema) -> list[Form]:
    """Roles come in the schema's order, after the trigger. One that the gold never fills has no slot."""
    fillers: dict[tuple[str, str | None], Counter[str | None]] = defaultdict(Counter)
    most, without_trigger = Counter[str](), set[str]()
    for document in gold:
        types = {mention.id: mention.type for mention in document.mentions or []}
        most |= Counter(event.type for event in document.events or [])
        for event in document.events or []:
            if event.trigger:
                fillers[event.type, None][None] += 1
            else:
                without_trigger.add(event.type)
            for argument in event.arguments or []:
                filler = types.get(argument.mention or "")
                if filler and schema.allows(Usage("argument", argument.role, event.type, "mention", filler)):
                    fillers[event.type, argument.role][filler] += 1
    numbers, forms = {key: number for number, key in enumerate(fillers)}, []
    for own in schema.event_types:
        keys = [(own.id, role) for role in (None, *own.roles) if (own.id, role) in fillers]
        slots = [Slot(number=numbers[key], role=key[1], mention_type=fillers[key].most_common(1)[0][0]) for key in keys]
        if slots:
            forms.append(
                Form(
                    type=own.id,
                    slots=slots,
                    needs_trigger=own.id not in without_trigger,
                    most_records=max(RECORDS_TO_SPARE * most[own.id], FEWEST_ALLOWED),
                )
            )
    return forms
