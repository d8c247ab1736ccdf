"""Tasks about physical quantities and their units."""
