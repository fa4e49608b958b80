"""HRE: a document's records, by rough reading for each event and elaborate reading for each of its roles."""
