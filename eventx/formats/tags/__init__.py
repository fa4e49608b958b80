"""The formats that have a row for each character or token."""
