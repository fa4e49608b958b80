import os

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from tests.corpora import SAMPLE

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")

# Playwright keeps an event loop in the main thread, which Django takes for asynchronous code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A real BERT with random weights, small enough to train on in seconds. Its windows hold 60 tokens."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    characters = sorted(
        {c for c in SAMPLE.read_text("utf-8").lower() + "abcdefghijklmnopqrstuvwxyz" if not c.isspace()}
    )
    pieces = [f"##{c}" for c in characters if c.isascii() and c.isalnum()]
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *pieces, "fire", "##men"]
    BertTokenizer(vocab={token: n for n, token in enumerate(vocabulary)}, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(vocabulary), max_position_embeddings=64, **sizes)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as instance:
        yield instance
