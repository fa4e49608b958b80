import pytest

from modeling import train_model

SMALL = {
    "bigru-matt": {"gru_width": 24, "token_width": 32, "feature_width": 8},
    "cnn-bigru-crf": {"gru_width": 24, "passage_tokens": 60},
    "fb-lattice": {"embedding_width": 32, "lstm_width": 24},
    "tf-ere": {"width": 32, "attention_width": 16, "window_tokens": 64},
    "hre": {"width": 32, "n_layers": 1},
}


@pytest.fixture(scope="session")
def train_small(tiny_encoder):
    def train(name, documents, dev=(), *, schema=None, progress=lambda *_, **__: None, **settings):
        hasty = {"encoder": tiny_encoder, "epochs": 1, "min_steps": 2}
        return train_model(
            name, documents, dev, schema=schema, settings=hasty | SMALL[name] | settings, progress=progress
        )

    return train
