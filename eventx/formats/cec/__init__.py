"""The XML of the Chinese Emergency Corpus: one document a file."""
