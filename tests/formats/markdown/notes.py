"""One card in each Markdown syntax, and helpers to read a vault."""

from pathlib import Path

from flashgen import Workspace

# By syntax: the text at the top of a file, and a card with placeholders for its sides.
SYNTAXES = {
    "callout": ("", "> [!question]- {q}\n> {a}\n"),
    "block": ("", "START\nBasic\n{q}\nBack: {a}\nTags: t\nEND\n"),
    "inline-block": ("", "STARTI [Basic] {q} Back: {a} ENDI\n"),
    "tag": ("", "{q} #card\n{a}\n"),
    "one-line": ("#flashcards\n\n", "{q}::{a} <!--SR:!2027-01-01,4,270-->\n"),
    "multi-line": ("#flashcards\n\n", "{q}\n?\n{a}\n<!--SR:!2027-01-01,4,270-->\n"),
    "hashcards": ("", "Q: {q}\nA: {a}\n"),
    "labelled": ("", "**Question:** {q}\n**Answer:** {a}\n"),
    "headings": ("---\ndeck: Questions\n---\n\n", "## {q}\n\n{a}\n"),
}


def format_note(syntax, *cards):
    header, template = SYNTAXES[syntax]
    return header + "\n".join(template.format(q=question, a=answer) for question, answer in cards)


def load_notes(*paths):
    files = Workspace(*paths).load_files()
    return [file.parse_note(index) for file in files for index in range(len(file.entries))]


def load_ids(*paths):
    """The id of each card, by its question."""
    return {
        file.parse_note(index).question.text.value: entry.id
        for file in Workspace(*paths).load_files()
        for index, entry in enumerate(file.entries)
    }


def replace_text(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))
