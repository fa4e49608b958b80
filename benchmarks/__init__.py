"""Figures, measured beside their targets."""
