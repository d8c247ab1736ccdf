"""Parses Markdown, LaTeX and plain-text lecture notes into blocks of sentences."""
