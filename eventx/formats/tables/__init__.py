"""Spreadsheets: a document a row on the way in, and an event a row on the way out."""
