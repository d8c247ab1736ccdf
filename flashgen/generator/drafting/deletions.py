"""Finds the deletions in the text of a cloze draft."""

import re

DELETION = re.compile(r"\{\{c1::(.*?)\}\}(?!\})")


def get_hidden_text(cloze: str) -> str:
    return " ".join(DELETION.findall(cloze))


def get_visible_text(cloze: str) -> str:
    return DELETION.sub("", cloze)


def has_stray_delimiter(cloze: str) -> bool:
    """Return True if masked `cloze` has the notes' own `::` or `}}`, which a card would misread."""
    count = cloze.count("{{c1::")
    return (cloze.count("::"), cloze.count("}}")) != (count, count)
