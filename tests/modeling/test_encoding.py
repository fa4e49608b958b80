import json
import shutil

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from eventx.messages import EventXError, no_progress
from modeling.encoding import frozen
from modeling.encoding.frozen import FrozenEncoder
from modeling.encoding.pretrained import load_pretrained
from modeling.encoding.windows import split_windows
from modeling.settings import HeadSettings


@pytest.fixture
def encode(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("EVENTX_HOME", str(tmp_path))

    def encode_texts(*texts, is_gold=False, progress=no_progress, **settings):
        encoder = FrozenEncoder(HeadSettings(**{"encoder": tiny_encoder} | settings))
        return list(encoder.encode(texts, progress, is_gold=is_gold))

    return encode_texts


@given(st.text("地震。\n", max_size=80), st.integers(1, 20))
def test_windows_cover_every_token_once(text, limit):
    offsets = [(index, index + 1) for index, char in enumerate(text) if char != "\n"]
    windows = [offsets[window] for window in split_windows(text, offsets, limit)]
    assert [offset for window in windows for offset in window] == offsets
    assert all(0 < len(window) <= limit for window in windows)


def test_tokens_point_back_at_their_characters(encode):
    text = "😀𠮷 FIREMEN　３人"
    [encoded] = encode(text)
    assert [text[start:end] for start, end in encoded.offsets.tolist()] == ["😀", "𠮷", "FIRE", "MEN", "３", "人"]


def test_a_text_longer_than_the_encoders_window_is_not_cut_off(encode):
    [encoded] = encode("发生地震。" * 200)
    assert len(encoded.states) == 1000
    assert torch.allclose(encoded.states[:60], encoded.states[60:120], atol=0.02)


def test_sentences_see_each_other_only_within_the_context(encode):
    def sees_the_next(context_tokens):
        alone, followed = encode("发生地震。", "发生地震。两人受伤。", context_tokens=context_tokens, precision="fp32")
        return not torch.equal(alone.states, followed.states[:5])

    assert [sees_the_next(tokens) for tokens in (9, 10)] == [False, True]


def test_a_batch_equals_its_texts_run_alone(encode, monkeypatch):
    monkeypatch.setenv("EVENTX_CACHE_GB", "0")
    texts = ["发生地震，两人受伤。" * 2, "发生火灾，两人死亡。" * 2 + "。"]
    for together, text in zip(encode(*texts, precision="fp32"), texts, strict=True):
        assert torch.allclose(together.states, encode(text, precision="fp32")[0].states, atol=0.005)


@pytest.mark.parametrize("precision", ["int8", "bf16"])
def test_reduced_precision_stays_close_to_fp32(encode, precision):
    exact, reduced = (encode("发生地震，两人受伤。", precision=name)[0].states.float() for name in ("fp32", precision))
    assert torch.cosine_similarity(exact, reduced).min() > 0.99


def test_cached_texts_need_no_encoder(encode):
    [first] = encode("发生地震")
    frozen._last_loaded.clear()
    [again] = encode("发生地震", progress=lambda *stage: pytest.fail(f"it got to {stage}"))
    assert torch.equal(first.states, again.states)


def test_a_damaged_cache_file_is_made_again(encode, tmp_path):
    first = encode("发生地震")[0].states.clone()
    [file] = tmp_path.rglob("cache/*/*")
    file.write_bytes(b"damaged")
    assert torch.equal(first, encode("发生地震")[0].states)


def test_the_cache_keeps_its_limit_and_the_pool_does_not_push_gold_out(encode, tmp_path, monkeypatch):
    monkeypatch.setenv("EVENTX_CACHE_GB", str(20_000 / 1024**3))
    encode(*(f"发生地震{number}" for number in range(30)), is_gold=True)
    gold = set(tmp_path.rglob("cache/*/*"))
    encode(*(f"发生火灾{number}" for number in range(30)))
    assert gold
    assert gold <= set(tmp_path.rglob("cache/*/*"))
    assert sum(file.stat().st_size for file in tmp_path.rglob("cache/*/*")) < 20_500


def test_a_folder_with_no_encoder_says_what_to_set(encode, tmp_path):
    with pytest.raises(EventXError, match=r"HF_ENDPOINT.*EVENTX_ENCODER"):
        encode("地震", encoder=str(tmp_path))


def test_an_encoders_folder_cannot_make_its_code_run(tiny_encoder, tmp_path):
    folder, mark = shutil.copytree(tiny_encoder, tmp_path / "encoder"), tmp_path / "ran"
    (folder / "own.py").write_text(f"open({str(mark)!r}, 'w')")
    naming_code = {
        "auto_map": {"AutoModel": "own.Model", "AutoConfig": "own.Config"},
        "attn_implementation": "a/kernel",
    }
    (folder / "config.json").write_text(json.dumps(json.loads((folder / "config.json").read_text()) | naming_code))
    assert load_pretrained(str(folder), (1,))[1].network.config._attn_implementation == "sdpa"

    class Payload:
        def __reduce__(self):
            return open, (str(mark), "w")

    (folder / "model.safetensors").unlink()
    torch.save({"weight": Payload()}, folder / "pytorch_model.bin")
    with pytest.raises(EventXError):
        load_pretrained(str(folder), (1,))
    assert not mark.exists()
