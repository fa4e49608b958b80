"""One step in a person's work on a document. A revision stores this, not the whole annotation."""

from dataclasses import dataclass, field

from pydantic import BaseModel, ConfigDict, Field

from eventx.items import Item


class Change(BaseModel):
    model_config = ConfigDict(extra="forbid")

    put: list[Item] = Field(default_factory=list, description="Items to add, or to replace by id.")
    remove: list[str] = Field(default_factory=list, description="Ids of items to delete; their links go too.")
    reject: list[str] = Field(default_factory=list, description="Ids of suggestions never to show again.")
    restore: list[str] = Field(default_factory=list, description="Ids of suggestions no longer rejected.")


@dataclass(frozen=True)
class Annotation:
    items: list[Item] = field(default_factory=list)
    rejected: frozenset[str] = frozenset()

    def after(self, change: Change) -> "Annotation":
        removed = set(change.remove)
        kept = {item.id: item for item in self.items if removed.isdisjoint((item.id, item.source, item.target))}
        kept.update((item.id, item) for item in change.put)
        return Annotation(list(kept.values()), self.rejected.difference(change.restore).union(change.reject))

    def change_to(self, other: "Annotation") -> Change:
        own, kept = {item.id: item for item in self.items}, {item.id for item in other.items}
        return Change(
            put=[item for item in other.items if own.get(item.id) != item],
            remove=[id for id in own if id not in kept],
            reject=sorted(other.rejected - self.rejected),
            restore=sorted(self.rejected - other.rejected),
        )
