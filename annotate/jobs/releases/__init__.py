"""Freezing the gold as a release, and writing one out."""
