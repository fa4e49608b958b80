"""The job that keeps the index."""
