"""Bi-GRU-MATT: the roles of given mentions in given events."""
