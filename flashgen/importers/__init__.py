"""Converts other tools' notes to card files. Each format yields `ImportedNote`s to one writer."""
