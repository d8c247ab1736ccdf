"""Decides which syntaxes a live Markdown file is read in. Each file decides for itself."""

import re
from functools import partial

from flashgen.core.source_text import SourceText
from flashgen.formats.markdown import headings, spaced_repetition
from flashgen.formats.markdown.document import Document
from flashgen.formats.markdown.marked_source import MarkedSource
from flashgen.formats.yaml import YamlFormat
from flashgen.formats.yaml.card_file import read_raw_notes

# A project's documentation asks and answers questions too.
_DOCUMENTATION_NAME = re.compile(
    r"(?i)(?:readme|faq|contributing|changelog|license|how-?to)(?:[._-]\w+)?"
)
_MIN_SECTIONS_OUTSIDE_VAULT = 15  # fewer questions beside YAML files are likely documentation


def read_cards(source: MarkedSource) -> None:
    document = source.document
    if _DOCUMENTATION_NAME.fullmatch(document.path.stem) and not (
        document.deck or document.count_unread_ids() or spaced_repetition.is_declared(document)
    ):
        return
    source.read_marked()
    if not source.has_plugin_tag:
        likelihood = spaced_repetition.estimate_card_likelihood(document)
        has_ids = document.count_unread_ids() and not _is_heading_deck(document)
        if likelihood == "sure" or (likelihood and (document.deck or has_ids)):
            source.run_reader("spaced-repetition")
    if not source.formats and _is_heading_deck(document):
        source.run_reader("headings")
    elif document.count_unread_ids() and headings.has_identified_cards(document):
        source.run_reader("headings", partial(headings.read_notes, is_selective=True))


def is_yaml_card_file(document: Document) -> bool:
    """Return True if the text, outside code blocks, is YAML cards that have ids."""
    data = document.text.encode()
    if not YamlFormat().is_misnamed_source(document.masked.encode()):
        return False
    raw_notes = read_raw_notes(data, document.path, document.path.parent, [])
    keys = (key for raw_note in raw_notes for key in raw_note.node.items[::2])
    return any(isinstance(key, SourceText) and key.value.lower() == "id" for key in keys)


def _is_heading_deck(document: Document) -> bool:
    """An ordinary note with questions as headings has an introduction, or long sections."""
    if not headings.matches_document(document):
        return False
    min_section_count = 1 if document.vault.is_obsidian else _MIN_SECTIONS_OUTSIDE_VAULT
    return bool(document.deck) or (
        headings.count_short_sections(document) >= min_section_count
        and not headings.has_introduction(document)
    )
