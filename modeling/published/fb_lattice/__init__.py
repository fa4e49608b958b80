"""FB-Lattice-BiLSTM-CRF: triggers, mentions and roles, from characters and a lattice of words."""
