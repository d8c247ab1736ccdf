"""Expressions: parsing, evaluation and the decision procedure. Independent of cards."""
