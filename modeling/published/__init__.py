"""Models from published papers. Each has a package of its own, and docs/published-models.md describes it."""
