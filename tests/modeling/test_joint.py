import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file

from eventx.document import Document
from eventx.formats.reading import read_documents
from eventx.messages import EventXError, no_progress
from eventx.schema import load_preset
from eventx.scoring import score
from modeling import checkpoints, load_model, train_model
from modeling.distillation import choose_passages
from modeling.encoding import encoder as encoder_module
from modeling.encoding.adapters import Adapters, matrix_shapes
from modeling.encoding.encoder import Encoder
from modeling.encoding.precision import choose_hardware
from modeling.encoding.pretrained import Transformer, load_pretrained
from modeling.training import TRAINING
from tests.corpora import SAMPLE
from tests.modeling.weights import same_weights

REPORTS = read_documents(SAMPLE)
GOLD = REPORTS[:3]


class StoppedError(Exception):
    pass


@pytest.fixture
def train(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("EVENTX_HOME", str(tmp_path / "home"))

    def train_joint(documents=GOLD, progress=no_progress, **settings):
        usual = {"encoder": tiny_encoder, "hidden_width": 64, "epochs": 1, "min_steps": 8}
        return train_model("joint", documents, settings=usual | settings, progress=progress)

    return train_joint


def adapted(tiny_encoder, precision, how):
    tokenizer, transformer = load_pretrained(tiny_encoder, (0.5, 1))
    torch.manual_seed(0)
    adapters, hardware = Adapters(matrix_shapes(transformer), 4), choose_hardware(precision)
    for change in adapters.changes:
        torch.nn.init.normal_(change.up, std=0.05)
    how(adapters, transformer, hardware)
    return Encoder(tokenizer, transformer, hardware.device, 128), adapters


def gradient(encoder, adapters):
    states = torch.cat(encoder.read(encoder.tokenize(GOLD[0].text).windows)).float()
    (states * torch.linspace(-9, 9, states.numel()).sin().view_as(states)).sum().backward()
    return torch.cat([parameter.grad.flatten() for parameter in adapters.parameters()])


def test_the_encoder_learns(train):
    assert all(change.up.abs().max() > 0 for change in train().adapters.changes)


def test_merged_changes_give_the_states_that_training_saw(tiny_encoder):
    attached, merged, untouched = (
        next(adapted(tiny_encoder, "fp32", how)[0].encode([GOLD[0].text])).states
        for how in (Adapters.attach, Adapters.merge, lambda *_: None)
    )
    assert torch.allclose(attached, merged, atol=0.005)
    assert not torch.allclose(untouched, merged, atol=0.03)


@pytest.mark.parametrize("precision", ["int8", "bf16"])
def test_gradients_in_reduced_precision_point_the_way_of_exact_ones(tiny_encoder, precision):
    exact, reduced = (gradient(*adapted(tiny_encoder, name, Adapters.attach)) for name in ("fp32", precision))
    assert torch.cosine_similarity(exact, reduced, 0) > 0.99


def test_a_long_document_gets_the_same_gradients_from_recomputed_states(tiny_encoder, monkeypatch):
    kept = gradient(*adapted(tiny_encoder, "fp32", Adapters.attach))
    monkeypatch.setattr(encoder_module, "BATCHES_KEPT_FOR_GRADIENTS", 0)
    assert torch.allclose(kept, gradient(*adapted(tiny_encoder, "fp32", Adapters.attach)), atol=1e-4)


def test_a_stopped_training_resumes_and_ends_with_the_same_weights(train, tmp_path, monkeypatch):
    def stop(stage, done, total, **figures):
        if stage == TRAINING and done == 5:
            raise StoppedError

    unbroken, steps = train(), []
    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
    with pytest.raises(StoppedError):
        train(progress=stop)
    assert not same_weights(train(seed=1), unbroken)
    resumed = train(progress=lambda stage, done, _, **figures: stage == TRAINING and steps.append(done))
    assert steps == [6, 7, 8]
    assert same_weights(resumed, unbroken)
    assert list((tmp_path / "home/checkpoints").iterdir()) == []


@pytest.mark.parametrize(("tokens", "fits"), [(62, True), (1, False)])
def test_running_out_of_memory_shrinks_the_batch(train, monkeypatch, tokens, fits):
    forward, refusals = Transformer.forward, []

    def with_little_memory(self, ids, mask):
        if ids.numel() > tokens:
            refusals.append(ids.numel())
            raise torch.OutOfMemoryError
        return forward(self, ids, mask)

    monkeypatch.setattr(Transformer, "forward", with_little_memory)
    texts = ["发生地震，两人受伤。" * 30]
    if fits:
        model = train()
        in_training, cramped = len(refusals), model.annotate(texts)
        assert 0 < in_training < len(refusals)
        monkeypatch.setattr(Transformer, "forward", forward)
        assert cramped == model.annotate(texts)
    else:
        with pytest.raises(EventXError, match="ran out of memory even on one window"):
            train()


@pytest.mark.slow
def test_the_small_size_learns_what_its_teacher_makes_of_unlabelled_text(train, tmp_path):
    thorough = {"min_steps": 120, "learning_rate": 4e-3, "input_dropout": 0.1}
    teacher, pool = train(GOLD[:2], **thorough), [report.unlabelled() for report in REPORTS[3:6]]
    teacher.save(tmp_path / "teacher")
    taught = train(GOLD[:2] + pool, size="small", teacher=str(tmp_path / "teacher"), **thorough)
    alone = train(GOLD[:2], size="small", seed=1, **thorough)
    wanted = list(teacher.predict(pool))
    agreement = [score(wanted, own.predict(pool), load_preset("cec"))["trigger"].f1 for own in (taught, alone)]
    assert agreement[0] > agreement[1] + 10
    assert len(taught.adapters.changes) < len(teacher.adapters.changes)
    with pytest.raises(EventXError, match="trained on the same documents"):
        train(GOLD[2:] + pool, size="small", teacher=str(tmp_path / "teacher"))


def test_the_small_size_trains_its_own_teacher(train):
    starts = []
    pool = [Document(id="pool", text="仓库起火。")]
    train(
        GOLD + pool,
        size="small",
        progress=lambda stage, done, _, **figures: starts.append((stage, done) == (TRAINING, 1)),
    )
    assert sum(starts) == 2


def test_the_passages_most_like_the_gold_are_taught():
    pool = ["股市今日大涨。", "成都发生地震。", "球队赢得比赛。", " \n"]
    assert [passage.text for passage in choose_passages(pool, ["昨日发生地震。"], 10)] == ["成都发生地震。"]


def test_a_model_refuses_an_encoder_whose_weights_have_changed(train, tiny_encoder, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    train(encoder=str(folder)).save(tmp_path / "model")
    weights = {name: tensor + 0.01 for name, tensor in load_file(folder / "model.safetensors").items()}
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(EventXError, match="no longer the encoder"):
        load_model(tmp_path / "model").annotate(["地震"])
