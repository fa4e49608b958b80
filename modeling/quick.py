"""`quick`: the heads, trained on the cached states of a frozen encoder."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from pathlib import Path
from typing import Self

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from eventx.document import Document, Layer
from eventx.items import Item, flatten
from eventx.messages import Message, Progress, no_progress
from eventx.schema import Schema
from modeling.encoding.cache import Encoded
from modeling.encoding.frozen import FrozenEncoder
from modeling.heads.calibration import Calibration, calibrate
from modeling.heads.decoding import Decoder
from modeling.heads.examples import Example
from modeling.heads.labels import LabelSpace
from modeling.heads.layout import Layout
from modeling.heads.network import Heads
from modeling.heads.survey import check_trainable, survey_labels
from modeling.interface import Model
from modeling.manifest import MANIFEST_FILE, WEIGHTS_FILE, Manifest, read_manifest_as, unreadable
from modeling.settings import QuickSettings
from modeling.training import fit, one_thread, seeded

ENCODING = Message("Encoding documents", "正在编码文档")


class QuickManifest(Manifest):
    settings: QuickSettings
    input_width: int
    labels: LabelSpace
    calibration: Calibration


class QuickModel(Model):
    def __init__(self, manifest: QuickManifest, heads: Heads) -> None:
        self.manifest, self.heads = manifest, heads

    @classmethod
    def learn(
        cls,
        train: Sequence[Document],
        dev: Sequence[Document],
        schema: Schema,
        settings: QuickSettings,
        progress: Progress,
    ) -> Self:
        check_trainable(train)
        if Path(settings.encoder).is_dir():  # the model must find it again from any working folder
            settings = settings.model_copy(update={"encoder": str(Path(settings.encoder).resolve())})
        train, dev = ([document for document in part if document.layers] for part in (train, dev))
        documents = [*train, *dev]
        encoded: list[Encoded] = []
        for states in FrozenEncoder(settings).encode((d.text for d in documents), progress, is_gold=True):
            encoded.append(states)
            progress(ENCODING, len(encoded), len(documents))
        layouts = [Layout.of(d.text, e.offsets) for d, e in zip(documents, encoded, strict=True)]
        labels = survey_labels(train, layouts[: len(train)], schema)
        pairs = [(e.states, Example.of(d, at, labels)) for d, e, at in zip(documents, encoded, layouts, strict=True)]
        learned_from, held_out = ([p for p in part if len(p[0])] for part in (pairs[: len(train)], pairs[len(train) :]))
        input_width = encoded[0].states.shape[1]
        with seeded(settings.seed), one_thread():
            heads = Heads(input_width, labels, settings)
            fit(
                heads,
                learned_from,
                lambda pair: heads.loss(pair[0].float(), pair[1]),
                steps=max(settings.min_steps, settings.epochs * len(learned_from)),
                learning_rates=heads.learning_rates(settings),
                seed=settings.seed,
                progress=progress,
            )
            calibration = calibrate(heads.judge(states.float(), example) for states, example in held_out)
        return cls(
            QuickManifest(
                model="quick", settings=settings, input_width=input_width, labels=labels, calibration=calibration
            ),
            heads,
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        manifest = read_manifest_as(QuickManifest, folder)
        heads = Heads(manifest.input_width, manifest.labels, manifest.settings)
        try:
            heads.load_state_dict(load_file(folder / WEIGHTS_FILE))
        except (OSError, SafetensorError, RuntimeError) as error:
            raise unreadable(folder / WEIGHTS_FILE) from error
        return cls(manifest, heads.eval())

    def save(self, folder: str | Path) -> None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        save_file(self.heads.state_dict(), Path(folder, WEIGHTS_FILE))
        Path(folder, MANIFEST_FILE).write_bytes(self.manifest.model_dump_json(indent=1).encode())

    @property
    def layers(self) -> list[Layer]:
        return self.manifest.labels.layers

    def suggest(
        self, documents: Iterable[Document], *, given_spans: bool = False, progress: Progress = no_progress
    ) -> Iterator[list[Item]]:
        settings = self.manifest.settings
        decoder = Decoder(self.heads, self.manifest.calibration, settings.span_threshold, settings.link_threshold)
        documents, ahead = tee(documents)
        for document, encoded in zip(
            documents, FrozenEncoder(settings).encode((d.text for d in ahead), progress), strict=True
        ):
            given = [item for item in flatten(document) if item.start is not None] if given_spans else None
            with one_thread():
                items = decoder.decode(encoded.states.float(), Layout.of(document.text, encoded.offsets), given)
            yield items
