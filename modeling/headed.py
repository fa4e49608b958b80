"""What `quick` and `joint` share: the heads on an encoder's states, from calibration to suggestions and files."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, tee
from typing import Generic, TypeVar

from torch import nn

from eventx.document import Document, Layer
from eventx.items import flatten
from eventx.messages import Progress, no_progress
from eventx.suggestions import Suggestions
from modeling.decoding.decoder import Decoder
from modeling.decoding.thresholds import Thresholds
from modeling.decoding.tuning import tune_thresholds
from modeling.encoding.encoder import Encoded
from modeling.heads.calibration import Calibration, calibrate
from modeling.heads.examples import Example
from modeling.heads.labels import LabelSpace
from modeling.heads.layout import Layout
from modeling.heads.network import Heads
from modeling.manifest import Manifest
from modeling.settings import HeadSettings
from modeling.stored import DEV_CHARACTERS, TUNING, StoredModel, spread
from modeling.training import one_thread

OwnSettings = TypeVar("OwnSettings", bound=HeadSettings)


class HeadedManifest(Manifest, Generic[OwnSettings]):
    settings: OwnSettings
    input_width: int
    labels: LabelSpace
    calibration: Calibration = Calibration()
    thresholds: Thresholds = Thresholds()


class HeadedModel(StoredModel, Generic[OwnSettings]):
    manifest: HeadedManifest[OwnSettings]

    def __init__(self, manifest: HeadedManifest[OwnSettings]) -> None:
        self.manifest = manifest
        self.heads = Heads(manifest.input_width, manifest.labels, manifest.settings).eval()
        self.weights = nn.ModuleDict({"heads": self.heads})

    @abstractmethod
    def encode(self, texts: Iterable[str], progress: Progress, *, is_gold: bool = False) -> Iterator[Encoded]: ...

    @property
    def layers(self) -> list[Layer]:
        return self.manifest.labels.layers

    def suggest(
        self,
        documents: Iterable[Document],
        *,
        given_spans: bool = False,
        with_runners_up: bool = False,
        progress: Progress = no_progress,
    ) -> Iterator[Suggestions]:
        thresholds = self.manifest.thresholds
        for document, encoded, layout in self.read(documents, progress):
            given = [item for item in flatten(document) if item.start is not None] if given_spans else []
            suggestions = Suggestions(items=given)
            if len(encoded.states):
                with one_thread():
                    decoder = Decoder(self.heads, self.manifest.calibration, encoded.states, layout)
                    suggestions.items = decoder.link(given, thresholds) if given_spans else decoder.suggest(thresholds)
                    if with_runners_up and not given_spans:
                        suggestions.runners_up = decoder.runners_up(thresholds)
            yield suggestions

    def tune(self, dev: Sequence[Document], progress: Progress, *, thresholds_too: bool = True) -> None:
        """Calibrate the confidences, and then choose the thresholds."""
        manifest, settings = self.manifest, self.manifest.settings
        read = [part for part in self.read(spread(dev, DEV_CHARACTERS), progress) if len(part[1].states)]
        progress(TUNING, 0, 0)
        with one_thread():
            manifest.calibration = calibrate(
                self.heads.judge(encoded.states, Example.of(document, layout, manifest.labels))
                for document, encoded, layout in read
            )
            if not thresholds_too:
                return
            decoders = [
                (document, Decoder(self.heads, manifest.calibration, encoded.states, layout))
                for document, encoded, layout in read
            ]
            fixed = settings.span_threshold, settings.link_threshold
            manifest.thresholds = tune_thresholds(decoders, manifest.labels, *fixed)

    def read(self, documents: Iterable[Document], progress: Progress) -> Iterator[tuple[Document, Encoded, Layout]]:
        documents, ahead, first = tee(documents, 3)
        is_gold = any(document.layers for document in islice(first, 1))
        del first  # or it would hold every document
        for encoded, document in zip(
            self.encode((d.text for d in ahead), progress, is_gold=is_gold), documents, strict=True
        ):
            yield document, encoded, Layout.of(document.text, encoded.offsets)
