"""Card text as HTML and as terminal text."""
