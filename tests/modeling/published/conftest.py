import pytest

from modeling import train_model
from tests.tiny_models import SMALL


@pytest.fixture(scope="session")
def train_small(tiny_encoder):
    def train(name, documents, dev=(), *, schema=None, progress=lambda *_, **__: None, **settings):
        hasty = {"encoder": tiny_encoder, "epochs": 1, "min_steps": 2}
        return train_model(
            name, documents, dev, schema=schema, settings=hasty | SMALL[name] | settings, progress=progress
        )

    return train
