"""Models that learn from documents and annotate them. Importing this package does not load torch."""

import os

from modeling.registry import load_model, train_model

# Hugging Face's libraries read these when they are imported. They are to fetch an encoder's files, and tell nothing.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")

__all__ = ["load_model", "train_model"]
