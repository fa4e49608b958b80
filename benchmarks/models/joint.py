"""`joint`, in both of its sizes."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.corpus import Corpus
from benchmarks.figures import Figure
from benchmarks.models.plain import TRAINING_FORMAT, PlainEncoder, timed
from eventx.document import Document
from eventx.formats.reading import read_documents
from eventx.formats.writing import write_documents
from modeling import load_model, train_model
from modeling.joint import JointManifest, JointModel
from modeling.manifest import read_manifest_as

TARGETS = {"trigger": 70, "mention": 72, "argument": 60, "causal": 48}
BASELINE = {"trigger": 66.1, "mention": 69.2, "argument": 55.0, "causal": 38.8}
LONG_CHARACTERS = 20_000
MAX_MEGABYTES = 1_500
TURNS = 4


def measure_base(corpus: Corpus, folder: Path) -> Iterator[Figure]:
    if not folder.exists():
        model, training = timed(train_model, "joint", corpus.train, corpus.dev)
        model.save(folder)
        yield Figure("joint: CPU minutes to train", training / 60)
        baseline = PlainEncoder().fine_tuning_seconds(corpus.train)
        yield Figure(f"plain fine-tuning in {TRAINING_FORMAT}: CPU minutes, estimated", baseline / 60)
        yield Figure("joint: training time / plain fine-tuning time", training / baseline, at_most=0.4)
    else:
        print(f"joint: training is not timed, since {folder} is reused")
    yield Figure("joint: plain encoding time / prediction time", _speed(folder, corpus), 5)
    predicted = _predict(folder, corpus)
    scores = corpus.f1(predicted)
    for measure, f1 in scores.items():
        yield Figure(f"joint: {measure} F1", f1, TARGETS.get(measure))
    for measure, f1 in BASELINE.items():
        yield Figure(f"joint: {measure} F1 over the baseline's", scores[measure] - f1, 0)
    yield Figure("joint: edits a document", corpus.edits(predicted), at_most=31)
    for kind, error in corpus.calibration_errors(predicted).items():
        yield Figure(f"joint: calibration error of {kind}s, in points", error)

    linked = list(load_model(folder).predict(corpus.test, given_spans=True))
    for measure in ("argument", "causal", "temporal"):
        yield Figure(f"joint, given spans: {measure} F1", corpus.f1(linked)[measure])
    manifest = read_manifest_as(JointManifest, folder)
    manifest.settings = manifest.settings.model_copy(update={"precision": "fp32"})
    exact = JointModel(manifest)
    exact.load_weights(folder)
    yield from _losses("joint against its own fp32", scores, corpus.f1(list(exact.predict(corpus.test))), 0.5)

    long = Document(id="long", text="\n".join(document.text for document in corpus.train)[:LONG_CHARACTERS])
    everything = [*corpus.train, *corpus.dev, *corpus.test]
    inputs = {"a fifth of the corpus": everything[::5], "all of it": everything, "20,000 characters": [long]}
    peaks = [_peak_megabytes(folder, documents) for documents in inputs.values()]
    for name, peak in zip(inputs, peaks, strict=True):
        yield Figure(f"joint: peak MB of eventx predict, {name}", peak, at_most=MAX_MEGABYTES)
    yield Figure("joint: peak memory for five times the documents / for a fifth", peaks[1] / peaks[0], at_most=1.1)


def measure_small(corpus: Corpus, unlabelled: Path, teacher: Path, folder: Path) -> Iterator[Figure]:
    if not folder.exists():
        train, settings = corpus.train + read_documents(unlabelled), {"size": "small", "teacher": str(teacher)}
        model, training = timed(train_model, "joint", train, corpus.dev, settings=settings)
        model.save(folder)
        yield Figure("small: CPU minutes to train, given its teacher", training / 60)
    yield Figure("small: plain encoding time / prediction time", _speed(folder, corpus), 12)
    predicted = _predict(folder, corpus)
    scores = corpus.f1(predicted)
    for measure, f1 in scores.items():
        yield Figure(f"small: {measure} F1", f1)
    yield Figure("small: edits a document", corpus.edits(predicted))
    yield from _losses("small against joint", scores, corpus.f1(_predict(teacher, corpus)), 2)


def _predict(folder: Path, corpus: Corpus) -> list[Document]:
    return list(load_model(folder).predict(corpus.test))


def _speed(folder: Path, corpus: Corpus) -> float:
    """The two take turns at parts of the test set, so that a shared machine's slow spells fall on both."""
    model, plain = load_model(folder), PlainEncoder()
    model.annotate(["地震" * 100])
    parts = (corpus.test[turn::TURNS] for turn in range(TURNS))
    seconds = [(plain.encoding_seconds(part), timed(list, model.predict(part))[1]) for part in parts]
    return sum(theirs for theirs, _ in seconds) / sum(ours for _, ours in seconds)


def _losses(name: str, scores: dict[str, float], reference: dict[str, float], limit: float) -> Iterator[Figure]:
    for measure, f1 in reference.items():
        yield Figure(
            f"{name}: {measure} F1 lost", round(f1 - scores[measure], 1), at_most=limit if measure in TARGETS else None
        )


def _peak_megabytes(folder: Path, documents: list[Document]) -> float:
    with TemporaryDirectory() as scratch:
        texts, output = Path(scratch, "texts.jsonl"), Path(scratch, "predicted.jsonl")
        write_documents(documents, "jsonl", texts)
        command = [sys.executable, "-m", "eventx_site", "predict", str(folder), str(texts), "-o", str(output)]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            peak = 0
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, psutil.Process(process.pid).memory_info().rss)
                time.sleep(0.01)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        return peak / 1e6
