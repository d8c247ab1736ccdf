"""Readers for cards in Markdown and plain text, one module per syntax."""
