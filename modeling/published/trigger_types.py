"""A type for a trigger that a model found without one."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Self

from pydantic import BaseModel, Field

from eventx.document import Document

ANY_TEXT = ""


class TriggerTypes(BaseModel):
    commonest: dict[str, tuple[str, float]] = Field(description="By text: its commonest type, and that type's share.")

    @classmethod
    def of(cls, gold: Iterable[Document]) -> Self:
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        for document in gold:
            for event in document.events or []:
                if event.trigger:
                    seen[document.text[event.trigger.start : event.trigger.end]][event.type] += 1
                    seen[ANY_TEXT][event.type] += 1
        # Half a sighting of another type keeps a text that was seen once from looking certain.
        return cls(
            commonest={
                text: (type, round(count / (own.total() + 0.5), 3))
                for text, own in seen.items()
                for type, count in own.most_common(1)
            }
        )

    def guess(self, text: str) -> tuple[str, float]:
        """An unseen text takes the commonest type of all."""
        return self.commonest.get(text) or self.commonest[ANY_TEXT]
