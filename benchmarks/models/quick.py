"""`quick`, on many documents and on few."""

import random
from collections.abc import Iterator
from statistics import mean

from benchmarks.corpus import Corpus
from benchmarks.figures import Figure
from benchmarks.models.plain import PlainEncoder, timed
from modeling import train_model

TARGETS = {"trigger": 65, "mention": 63, "argument": 45, "causal": 25}
FEW_DOCUMENT_TARGETS = {"trigger": 50, "mention": 50}
DRAWS = 5


def measure(corpus: Corpus) -> Iterator[Figure]:
    model, training = timed(train_model, "quick", corpus.train, corpus.dev)
    yield Figure("quick: CPU seconds to train, nothing cached", training)
    predicted, predicting = timed(lambda: list(model.predict(corpus.test)))
    for measure, f1 in corpus.f1(predicted).items():
        yield Figure(f"quick: {measure} F1", f1, TARGETS.get(measure))
    yield Figure("quick: edits a document", corpus.edits(predicted))

    models = (train_model("quick", random.Random(seed).sample(corpus.train, 10)) for seed in range(DRAWS))
    draws = [corpus.f1(list(own.predict(corpus.test))) for own in models]
    for measure, target in FEW_DOCUMENT_TARGETS.items():
        values = [scores[measure] for scores in draws]
        yield Figure(f"quick, 10 documents, no dev: {measure} F1, mean of {DRAWS} draws", mean(values), target)
        yield Figure(f"quick, 10 documents, no dev: {measure} F1, worst draw", min(values))

    plain = PlainEncoder()
    retraining = timed(train_model, "quick", corpus.train[:50], corpus.dev)[1]
    yield Figure("quick, 50 documents: CPU seconds to retrain on cached states", retraining)
    encoding = plain.encoding_seconds(corpus.train[:50])
    yield Figure("quick, 50 documents: plain encoding time / retraining time", encoding / retraining, 1)
    yield Figure("quick: plain encoding time / prediction time", plain.encoding_seconds(corpus.test) / predicting)
