"""The versions that serve a project's layers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from django.db.models import QuerySet

from annotate.jobs.learning.stored_models import loaded_model
from annotate.models import Document, ModelVersion, Project
from annotate.services.training import NO_MODEL
from eventx.document import Layer
from eventx.messages import EventXError, Message
from modeling.interface import Suggester
from modeling.lineup import Lineup


@dataclass(frozen=True)
class Servers:
    versions: Mapping[Layer, ModelVersion]

    @classmethod
    def of(cls, project: Project) -> Self:
        """As they are now, which may not be as they were when the job began."""
        if not (live := Project.objects.get(id=project.id).live_model):
            raise EventXError(NO_MODEL)
        chosen = {Layer(own.layer): own.model for own in project.servings.select_related("model")}
        return cls({**cls.alone(live).versions, **chosen})

    @classmethod
    def alone(cls, version: ModelVersion) -> Self:
        return cls({Layer(layer): version for layer in version.layers})

    @classmethod
    def around(cls, version: ModelVersion) -> Self:
        """Alone, or if it finds no spans, with those that serve the other layers."""
        others = {} if version.finds_spans else cls.of(version.project).versions
        return cls({**others, **cls.alone(version).versions})

    @property
    def key(self) -> str:
        return " ".join(str(self.versions[layer].number) if layer in self.versions else "-" for layer in Layer)

    @property
    def name(self) -> Message:
        numbers = " + ".join(map(str, sorted({version.number for version in self.versions.values()})))
        return Message(f"model {numbers}", f"模型 {numbers}")

    def load(self) -> Suggester:
        models = {version: loaded_model(version) for version in self.versions.values()}
        if len(models) == 1:
            return next(iter(models.values()))
        return Lineup({layer: models[version] for layer, version in self.versions.items()})


def unseen_by(versions: Iterable[ModelVersion], documents: QuerySet[Document]) -> QuerySet[Document]:
    """A model from another project may have learned from the same texts there."""
    for origin in {version.origin for version in versions if version.origin}:
        documents = documents.exclude(text_hash__in=origin.learned().values("work__document__text_hash"))
    return documents
