"""A published model whose encoder is fine-tuned or frozen, as its settings say."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Self

from torch import Tensor, nn

from eventx.document import Document
from eventx.messages import Progress
from modeling.encoding.frozen import FrozenEncoder
from modeling.encoding.teaching import CachedGold, GoldWithGradients
from modeling.encoding.tuned import Pedigree, TunedEncoder
from modeling.published.base import PublishedManifest, PublishedModel, training
from modeling.published.settings import CausalSettings, TableSettings
from modeling.training import descend, one_thread

Source = CachedGold | GoldWithGradients


class TunableManifest(PublishedManifest):
    settings: CausalSettings | TableSettings
    input_width: int
    pedigree: Pedigree | None


def read_gold(gold: Sequence[Document], settings: CausalSettings | TableSettings, progress: Progress) -> Source:
    return (GoldWithGradients if settings.encoder_learning_rate else CachedGold)(gold, settings, progress)


class TunableModel(PublishedModel):
    manifest: TunableManifest

    def __init__(self, manifest: TunableManifest) -> None:
        self.manifest, settings = manifest, manifest.settings
        self.weights = nn.ModuleDict({"network": self.build_network()})
        self.encoder: FrozenEncoder | TunedEncoder = FrozenEncoder(settings)
        if manifest.pedigree:
            self.encoder = TunedEncoder(settings, manifest.pedigree, settings.adapter_rank)
            self.weights["adapters"] = self.encoder.adapters

    @abstractmethod
    def build_network(self) -> nn.Module: ...

    def learning_rates(self) -> dict[nn.Module, float]:
        settings = self.manifest.settings
        rates = {"network": settings.learning_rate, "adapters": settings.encoder_learning_rate}
        return {part: rates[name] for name, part in self.weights.items()}

    @classmethod
    def taught(
        cls,
        manifest: TunableManifest,
        gold: Sequence[Document],
        dev: Sequence[Document],
        source: Source,
        steps: list[list[int]],
        loss: Callable[[Self, dict[int, Tensor]], Tensor],
        progress: Progress,
    ) -> Self:
        """A step lists documents by number, and `loss` gets their states."""

        def backpropagate(step: list[int]) -> float:
            model.weights.zero_grad()  # of a try that ran out of memory
            return descend(loss(model, dict(zip(step, source.read(step), strict=True))))

        with training(manifest.settings, manifest.label_schema, gold, source.pedigree) as checkpoint:
            model = cls(manifest)
            with source.teaching(model.encoder), one_thread(when=not source.pedigree):
                model.practise(
                    steps, lambda step: source.within_memory(partial(backpropagate, step)), dev, checkpoint, progress
                )
        model.tune(dev, progress)
        return model
