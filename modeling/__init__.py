"""Models that learn from documents and annotate them. Importing this package does not load torch."""

from modeling.registry import load_model, train_model

__all__ = ["load_model", "train_model"]
