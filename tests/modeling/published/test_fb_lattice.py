import math
import shutil

import pytest
import torch

from eventx.document import Document
from eventx.formats.reading import read_documents
from eventx.items import flatten
from eventx.schema import load_preset
from eventx.scoring import score
from eventx.tagging import TypedSpan
from modeling import load_model
from modeling.layers.crf import Tagging
from modeling.layers.padding import pad
from modeling.published.chinese import Dictionary
from modeling.published.fb_lattice.decoding import Found, SentenceDecoder, spans_with_chances
from modeling.published.fb_lattice.network import UncertaintyWeights
from modeling.published.fb_lattice.sentences import Batch
from tests.corpora import SAMPLE, quake

SCHEMA = load_preset("cec")
GOLD = read_documents(SAMPLE)[:8]


@pytest.mark.parametrize("variant", ["feedback", "lattice", "two-tasks", "one-task"])
def test_each_variant_scores_a_batch_as_it_does_its_sentences_alone(train_small, variant):
    model = train_small("fb-lattice", GOLD[:1], variant=variant)
    lessons = [*model.lessons(GOLD[0])]
    alone = [model.loss([lesson], 0)[1] for lesson in lessons]
    assert model.loss(lessons, 0)[1] == pytest.approx(sum(alone) / len(alone), rel=1e-4)


def test_decoding_gold_tags_gives_gold_back(train_small, monkeypatch):
    model = train_small("fb-lattice", [*GOLD, quake()])

    def decoded(document):
        lessons = {tuple(own.sentence.characters.tolist()): own for own in model.lessons(document)}

        def gold_tags(batch, _):
            own = [lessons[tuple(row[mask].tolist())] for row, mask in zip(batch.characters, batch.mask, strict=True)]
            rows = pad([lesson.elements for lesson in own]), pad([lesson.entities for lesson in own])
            return [Tagging(tags, torch.nn.functional.one_hot(tags).float()) for tags in rows]

        monkeypatch.setattr(model.network, "forward", gold_tags)
        return next(model.predict([document]))

    scores = score(GOLD, map(decoded, GOLD), SCHEMA)
    assert (scores["trigger"].f1, scores["mention"].f1) == (100, 100)
    assert score([quake()], [decoded(quake())], SCHEMA)["argument"].f1 == 100


def test_a_role_goes_to_the_nearest_trigger_of_its_clause():
    text = "地震，3人因此受伤"
    elements = [
        TypedSpan(0, 2, "event:emergency"),
        TypedSpan(3, 5, "argument:subject"),
        TypedSpan(7, 9, "event:stateChange"),
    ]
    found = SentenceDecoder(SCHEMA, {"subject": "Participant"}).items(
        text, [Found(own, 1) for own in elements], [], None
    )
    assert [(own.id, own.type) for own in found][2:] == [("m3-5", "Participant"), ("e7-9>m3-5:subject", "subject")]


def test_entities_come_back_as_words_in_place_of_the_dictionarys(train_small):
    model = train_small("fb-lattice", [quake()])
    [lesson] = model.lessons(quake(text="南京市长江大桥，地震受伤"))
    batch = Batch.of([lesson.sentence])
    tags = model.network.entities.numbers(["B-Location", *["I-Location"] * 6, "O", "O", "O", "B-Participant", "O"])
    assert [2, 3] in batch.words[:, 1:3].tolist()  # 市长
    assert sorted(model.network.fed_back(batch, tags[None]).words[:, 1:3].tolist()) == [[0, 6], [8, 9]]


def test_the_loss_is_weighted_by_sigma_and_k():
    loss = UncertaintyWeights()(torch.tensor(2.0), torch.tensor(3.0), passes_done=1)
    assert loss.item() == pytest.approx(5 * 2 / 0.01 + 3 / 0.01 + 2 * math.log(0.1))


def test_a_project_can_add_words_to_the_dictionary(train_small):
    words = train_small("fb-lattice", [quake()], words="都地， 成都地震局长").manifest.settings.words
    assert set(Dictionary(words).words_in("成都地震局长")) - set(Dictionary().words_in("成都地震局长")) == {
        (1, 3),
        (0, 6),
    }


@pytest.mark.parametrize(
    ("changes", "layers"),
    [
        ({"events": None, "relations": None}, ["mentions"]),
        (
            {
                "mentions": None,
                "events": [{"id": "e", "type": "T", "trigger": {"start": 4, "end": 6}}],
                "relations": None,
            },
            ["events"],
        ),
    ],
)
def test_one_task_is_enough(train_small, changes, layers):
    document = quake(**changes)
    [found] = train_small("fb-lattice", [document], min_steps=40, learning_rate=0.03, dropout=0).predict([document])
    assert found.layers == layers
    assert [(own.start, own.type) for own in flatten(found)] == [(own.start, own.type) for own in flatten(document)]


def test_once_trained_it_needs_no_encoder(train_small, tiny_encoder, tmp_path):
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    model = train_small("fb-lattice", GOLD[:1], encoder=str(encoder))
    model.save(tmp_path / "model")
    shutil.rmtree(encoder)
    assert load_model(tmp_path / "model").annotate([GOLD[0].text]) == model.annotate([GOLD[0].text])


def test_documents_without_arguments_teach_their_triggers_and_not_that_there_are_no_roles(train_small):
    fire = Document(
        id="fire", text="仓库起火。", events=[{"id": "e", "type": "emergency", "trigger": {"start": 2, "end": 4}}]
    )
    silent = quake(events=[own.model_copy(update={"arguments": None}) for own in quake().events])
    model = train_small("fb-lattice", [quake(), fire, *[silent] * 5], min_steps=50, learning_rate=0.03, dropout=0)
    scores = score([fire, quake()], model.predict([fire, quake()]), SCHEMA)
    assert (scores["trigger"].f1, scores["argument"].f1) == (100, 100)


def test_a_span_has_no_blanks_at_its_ends():
    found = spans_with_chances(" 地震  ", ["B-x", "I-x", "I-x", "I-x", "B-x"], torch.ones(5), offset=10)
    assert [own.span for own in found] == [(11, 13, "x")]


def test_a_doubtful_span_is_a_runner_up_with_its_links(train_small):
    model = train_small("fb-lattice", [quake()], min_steps=20, learning_rate=0.03, dropout=0, span_threshold=0)
    [shown] = model.suggest([quake()])
    least = min(own.confidence for own in shown.items if not own.is_link)
    model.manifest.settings = model.manifest.settings.model_copy(update={"span_threshold": least + 1e-4})
    [wary] = model.suggest([quake()], with_runners_up=True)
    assert {own.confidence for own in wary.runners_up.spans} == {least}
    assert wary.runners_up.pending_links
    parts = [*wary.items, *wary.runners_up.spans, *wary.runners_up.pending_links]
    assert sorted(own.id for own in parts) == sorted(own.id for own in shown.items)
