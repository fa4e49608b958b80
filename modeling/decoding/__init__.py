"""Turn the heads' scores into suggestions that obey the schema."""
