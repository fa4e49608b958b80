"""TF-ChineseERE: relations between events, by filling a table of pairs of tokens."""
