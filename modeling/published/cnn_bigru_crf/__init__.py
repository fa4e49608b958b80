"""Two-layer CNN-BiGRU-CRF: triggers, and which of them cause which."""
