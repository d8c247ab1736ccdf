"""Parsing and validating a card's `plot`."""
