import os
import subprocess
import sys
from itertools import combinations_with_replacement, pairwise
from types import SimpleNamespace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from eventx.document import Document
from eventx.schema import load_preset
from eventx.scoring import score
from modeling.layers import attention
from modeling.published.tf_ere.flash_sru import BiSru
from modeling.published.tf_ere.network import PairScorer
from modeling.published.tf_ere.windows import overlapping_windows
from tests.corpora import quake

MASK = torch.arange(7) < torch.tensor([[7], [3], [1]])


def gradients(output, *inputs):
    return torch.autograd.grad(output.sin().sum(), inputs)


@pytest.mark.filterwarnings("ignore:Running SRU on CPU")
def test_the_fused_stack_has_the_states_and_gradients_of_plain_sru():
    torch.manual_seed(0)
    fused, plain = (BiSru(16, 32, 0, fuses_attention=own, has_own_recurrence=own) for own in (True, False))
    for weight in fused.parameters():  # attention starts with no say at all
        torch.nn.init.normal_(weight, std=0.4)
    plain.load_state_dict(fused.state_dict())
    states = torch.randn(3, 7, 16, requires_grad=True)
    torch.testing.assert_close(fused(states, MASK), plain(states, MASK))
    ours, theirs = (gradients(own(states, MASK), states, *own.parameters()) for own in (fused, plain))
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-4)
    with torch.no_grad():
        torch.testing.assert_close(fused(states, MASK), plain(states, MASK))


def test_the_table_is_equation_2():
    torch.manual_seed(0)
    scorer, first, second = PairScorer(6, 5), *torch.randn(2, 2, 4, 6, requires_grad=True)
    spelt_out = ((scorer.first(first)[:, :, None] * scorer.second(second)[:, None]).relu() @ scorer.weight.T).movedim(
        3, 1
    )
    torch.testing.assert_close(scorer(first, second), spelt_out)
    inputs = first, second, *scorer.parameters()
    torch.testing.assert_close(gradients(scorer(first, second), *inputs), gradients(spelt_out, *inputs))


def test_rows_are_packed_for_flash_attn_as_it_documents(monkeypatch):
    def varlen(queries, keys, values, query_bounds, key_bounds, longest_query, longest_key):
        assert (query_bounds.dtype, longest_query, longest_key) == (torch.int32, 7, 7)
        rows = ([own[a:b].transpose(0, 1) for own in (queries, keys, values)] for a, b in pairwise(key_bounds))
        return torch.cat([torch.nn.functional.scaled_dot_product_attention(*own).transpose(0, 1) for own in rows])

    parts = torch.randn(3, 3, 7, 8).bfloat16()
    expected = attention.attend(*parts, MASK, 2)
    monkeypatch.setitem(sys.modules, "flash_attn", SimpleNamespace(flash_attn_varlen_func=varlen))
    monkeypatch.setattr(attention, "_can_flash", lambda device: True)
    torch.testing.assert_close(attention.attend(*parts, MASK, 2)[MASK].float(), expected[MASK], atol=0.03, rtol=0)


@given(st.integers(0, 60), st.integers(8, 20))
def test_each_cell_within_half_a_window_of_the_diagonal_is_read_in_exactly_one(length, size):
    windows = overlapping_windows(length, size)
    assert all(own.tokens.stop - own.tokens.start <= size for own in windows)
    for row, column in combinations_with_replacement(range(length), 2):
        [owner] = [own.tokens for own in windows if own.owns_from <= row + column < own.owns_to]
        assert column - row > size // 2 or owner.start <= row <= column < owner.stop


def test_it_learns_the_pairs_that_the_papers_table_cannot_hold(train_small):
    def pair(text, cause, effect):
        events = [
            {"id": id, "type": "Event", "trigger": {"start": a, "end": b}}
            for id, (a, b) in zip("ce", (cause, effect), strict=True)
        ]
        return Document(id=text, text=text, events=events, relations=[{"type": "Causal", "source": "c", "target": "e"}])

    gold = [
        pair("成都地震", (0, 2), (0, 4)),
        pair("工厂火灾", (2, 4), (0, 4)),
        pair("雨后水涨", (0, 1), (3, 4)),
        pair("多人受伤因车祸", (5, 7), (2, 4)),
    ]
    model = train_small("tf-ere", gold, min_steps=120, learning_rate=0.02, dropout=0, rounds=3)
    assert score(gold, model.predict(gold), load_preset("causality"))["causal"].f1 == 100


@pytest.mark.parametrize(
    "settings", [{"recurrence": "lstm", "rounds": 1}, {"recurrence": "gru", "encoder_learning_rate": 0.01}]
)
def test_each_ablation_learns(train_small, settings):
    model = train_small("tf-ere", [quake()], min_steps=60, learning_rate=0.03, dropout=0, **settings)
    assert score([quake()], model.predict([quake()]), load_preset("cec"))["causal"].f1 == 100


def test_with_no_compiler_it_says_what_to_install_even_after_a_killed_build(tmp_path):
    (tmp_path / "sru_cuda").mkdir()
    (tmp_path / "sru_cuda" / "lock").touch()
    environment = os.environ | {"CXX": "no-such-compiler", "TORCH_EXTENSIONS_DIR": str(tmp_path)}
    code = "from modeling.published.tf_ere.compiling import import_sru; import_sru()"
    failed = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, timeout=120)
    assert "EventXError: tf-ere needs a C++ compiler" in failed.stderr
