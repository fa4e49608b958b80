"""The formats that are JSON: ours, other tools', and those of published corpora."""
