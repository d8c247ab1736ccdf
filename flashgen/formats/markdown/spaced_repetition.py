"""obsidian-spaced-repetition: `q::a`, `q:::a`, a line of `?` or `??`, and `==clozes==`."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import product
from typing import Any, Literal

from flashgen.core.strings import splice, substitute
from flashgen.formats.markdown import dataview
from flashgen.formats.markdown.document import Document, Segment
from flashgen.formats.markdown.fields import has_cloze
from flashgen.formats.markdown.highlights import DEFAULT_PATTERN, ClozeSyntax
from flashgen.formats.markdown.masking import (
    CACHED_TEXT_COUNT,
    COMMENT,
    mask_field,
    replace_unmasked,
)
from flashgen.formats.markdown.normalization import get_quote_depth, remove_quote_markers
from flashgen.formats.markdown.vault import SPACED_REPETITION_PLUGIN, Vault
from flashgen.model.formula import CLOZE_OPENER
from flashgen.model.imported_note import (
    ImportDiagnostic,
    ImportedNote,
    ImportItem,
    make_notice,
    make_syntax_error,
)

_SCHEDULE = re.compile(r"(?:> ?\[!sr\|[^\n]*\n> ?)?<!--SR:([^<>]*)-->")
# Dataview's `[key:: value]`, and Anki's clozes.
_OTHER_COLONS = re.compile(
    rf"\[[\w -]+::[^\[\]]*\]|\([\w -]+:: [^()]*\)|{CLOZE_OPENER}(?:(?!\}}\}}).)*"
)
# The text around a separator, most reliable first. `std::vector` matches only the last.
_SEPARATOR_CONTEXTS = (("?", ""), ("？", ""), (" ", " "), ("", ""))
# A tag that only a block id may follow. `#fff` is a color.
_TRAILING_TAG = re.compile(
    r"(?<=\S)\s+#(?!(?:[0-9a-fA-F]{3}){1,2}\b)([^\W\d][\w/-]*)(?=(?: \^[\w-]+)?\s*\Z)"
)
_LIST_MARKER = re.compile(r"\A\s*(?:[-*+>]|\d+[.)]|#{1,6}) +")
_MAX_TAG_CHARACTERS = 200
_LEGACY_CLOZE_SETTINGS = {
    "convertHighlightsToClozes": DEFAULT_PATTERN,
    "convertBoldTextToClozes": DEFAULT_PATTERN.replace("==", "**"),
    "convertCurlyBracketsToClozes": "{{[123;;]answer[;;hint]}}",
}


class _Syntax:
    def __init__(self, vault: Vault) -> None:
        get_setting: Any = partial(vault.get_setting, SPACED_REPETITION_PLUGIN, "settings")
        one_way = get_setting("singleLineCardSeparator", default="") or "::"
        two_way = get_setting("singleLineReversedCardSeparator", default="") or ":::"
        self.inline = tuple(sorted([(one_way, False), (two_way, True)], key=lambda s: -len(s[0])))
        self.dividers = {
            get_setting("multilineCardSeparator", default="") or "?": False,
            get_setting("multilineReversedCardSeparator", default="") or "??": True,
        }
        self.end_marker = get_setting("multilineCardEndMarker", default="")
        self.uses_directory_decks = get_setting("convertFoldersToDecks", default=False)
        tags = get_setting("flashcardTags", default=[]) or ["#flashcards"]
        names = "|".join(re.escape(str(tag).lstrip("#")) for tag in tags)
        self.tag = re.compile(rf"(?i)#(?<!\S#)({names})((?:/[^\s#]+)?)(?!\S)[ \t]*")
        enabled_patterns = [
            pattern
            for name, pattern in _LEGACY_CLOZE_SETTINGS.items()
            if get_setting(name, default=pattern == DEFAULT_PATTERN)
        ]
        self.clozes = ClozeSyntax(get_setting("clozePatterns", default=enabled_patterns))

    def get_deck(self, tag: re.Match[str]) -> str:
        """`#flashcards/a/b` is the deck `a::b`. A tag of the user's own is its top level."""
        top = "" if tag[1].casefold() == "flashcards" else tag[1]
        return (top + tag[2]).strip("/").replace("/", "::")

    def remove_tags(self, text: str) -> str:
        return replace_unmasked(self.tag, text, lambda *_: "")

    def find_separator(self, masked: str) -> tuple[int, int, bool] | None:
        """Return the range of a one-line card's separator, and True if it is the two-way one."""
        return _find_separator(masked, self.inline)


@lru_cache(maxsize=CACHED_TEXT_COUNT)
def _find_separator(
    masked: str, separators: tuple[tuple[str, bool], ...]
) -> tuple[int, int, bool] | None:
    if not any(separator in masked for separator, _ in separators):
        return None
    masked = _OTHER_COLONS.sub(lambda other: COMMENT * len(other[0]), masked)
    for (separator, reverse), (before, after) in product(separators, _SEPARATOR_CONTEXTS):
        if (offset := masked.find(before + separator + after)) >= 0:
            separator_start = offset + len(before)
            return separator_start, separator_start + len(separator), reverse
    return None


@lru_cache(maxsize=1)
def _get_syntax(vault: Vault) -> _Syntax:
    return _Syntax(vault)


def is_declared(document: Document) -> bool:
    """Return True if the file has the plugin's tag or schedules."""
    tags = " ".join(f"#{tag}" for tag in document.get_list("tags"))
    return "<!--SR:" in document.masked or bool(
        _get_syntax(document.vault).tag.search(f"{tags}\n{document.masked}")
    )


def estimate_card_likelihood(document: Document) -> Literal["sure", "likely"] | None:
    """For a file without the tag: `sure` for unambiguous syntax, `likely` for many separators.

    `std::vector` and `due:: today` count as neither.
    """
    syntax = _get_syntax(document.vault)
    segments = document.nonblank_lines
    lines = [line.masked.strip() for line in segments]
    if syntax.uses_directory_decks or any(line in syntax.dividers for line in lines[1:-1]):
        return "sure"
    fronts = [line[: span[0]].rstrip() for line in lines if (span := syntax.find_separator(line))]
    if any(front.endswith(("?", "？")) for front in fronts):
        return "sure"
    if not fronts or document.vault.load_settings(SPACED_REPETITION_PLUGIN):
        return None
    line_count = sum(line.start not in document.headings for line in segments)
    field_count = sum(dataview.has_field_syntax(document, line) for line in segments)
    is_word_list = 10 * field_count >= 9 * line_count and not dataview.find_field_offsets(document)
    has_many_separators = 3 * (len(fronts) - field_count) > line_count - field_count
    return "likely" if is_word_list or has_many_separators else None


def read_notes(document: Document) -> Iterator[ImportItem]:
    syntax = _get_syntax(document.vault)
    front_tag = syntax.tag.search(" ".join(f"#{tag}" for tag in document.get_list("tags")))
    first_tag = front_tag or syntax.tag.search(document.masked)
    deck = syntax.get_deck(first_tag) if first_tag else ""
    fields = dataview.find_field_offsets(document)
    tag_lines: dict[str, int] = {}
    for card in _split_cards(document, syntax):
        start, end = card[0].start, card[-1].end
        own_tag = syntax.tag.match(card[0].masked.lstrip())
        if _is_tag_line(document, card[0], syntax):
            deck = syntax.get_deck(next(syntax.tag.finditer(card[0].masked)))
        elif start in fields and len(card) == 1:
            yield ImportDiagnostic(document.consume_range(start, end), dataview.SKIP_MESSAGE)
        elif note := _parse_card(document, card, syntax):
            document.consume_range(start, end)
            if isinstance(note, ImportedNote):
                if any("#" in text for text in note.texts):
                    note = _extract_trailing_tags(note.with_text(syntax.remove_tags))
                tag_lines |= {tag: note.line for tag in note.tags if tag not in tag_lines}
                schedule = _SCHEDULE.search(document.masked, start, end)
                card_deck = syntax.get_deck(own_tag) if own_tag else deck
                note = note._replace(deck=card_deck, schedule=schedule[1] if schedule else "")
            yield note
    for tag, line in tag_lines.items():
        yield make_notice(
            line, f"`#{tag}` became a tag. If it is part of the text, put it in backticks"
        )


def _extract_trailing_tags(note: ImportedNote) -> ImportedNote:
    text = (note.question if note.is_cloze else note.answer).strip()
    masked = mask_field(text)
    tags: tuple[str, ...] = ()
    while tag := _TRAILING_TAG.search(masked, max(len(masked) - _MAX_TAG_CHARACTERS, 0)):
        text, masked, tags = text[: tag.start()], masked[: tag.start()], (tag[1], *tags)
    if not tags:
        return note
    note = note._replace(question=text) if note.is_cloze else note._replace(answer=text)
    return note._replace(tags=tags)


def _remove_schedules(text: str) -> str:
    return substitute(_SCHEDULE, "", text) if "<!--SR:" in text else text


def _is_tag_line(document: Document, line: Segment, syntax: _Syntax) -> bool:
    if not syntax.tag.search(line.masked):
        return False
    words = line.masked.split()
    only_tags = all(word[0] == "#" for word in words) or line.masked.lower().startswith("tags:")
    is_heading = line.start in document.headings and not syntax.find_separator(line.masked)
    return only_tags or is_heading


def _split_cards(document: Document, syntax: _Syntax) -> Iterator[list[Segment]]:
    """Yield groups of lines, each of which is at most one card."""
    card_lines: list[Segment] = []
    has_divider = one_line = False
    for line in document.iter_lines():
        text = line.masked.strip()
        is_schedule = text.startswith(("<!--SR:", "> [!sr|", "> <!--SR:"))
        if not text and has_divider and card_lines[-1].masked.strip() in syntax.dividers:
            continue  # the answer follows the blank line
        ends = text == syntax.end_marker or (not text and not has_divider)
        is_standalone = not has_divider and (
            _is_tag_line(document, line, syntax) or bool(syntax.find_separator(line.masked))
        )
        if card_lines and (ends or is_standalone or (one_line and not is_schedule)):
            yield card_lines
            card_lines, has_divider, one_line = [], False, False
        if not ends:
            card_lines.append(line)
            has_divider = has_divider or text in syntax.dividers
            one_line = one_line or is_standalone or "<!--SR:" in text
    if card_lines:
        yield card_lines


def _parse_card(document: Document, card: list[Segment], syntax: _Syntax) -> ImportItem | None:
    start, end = card[0].start, card[-1].end
    line = document.get_line_number(start)
    if tag := syntax.tag.match(card[0].masked):
        start += tag.end()
    dividers = [segment for segment in card if segment.masked.strip() in syntax.dividers]
    if dividers:
        separator_start, separator_end, divider = dividers[0]
        reverse = syntax.dividers[divider.strip()]
        if len(dividers) > 1 and not syntax.end_marker:
            return make_syntax_error(
                line, "these cards run together. Put a blank line between them"
            )
    elif inline := syntax.find_separator(card[0].masked):
        separator_start, separator_end = (card[0].start + offset for offset in inline[:2])
        reverse = inline[2]
    else:
        text = _remove_schedules(document.text[start:end])
        hidden = syntax.clozes.convert_text(text)
        return ImportedNote(line, hidden, is_cloze=True) if has_cloze(hidden) else None
    headings = [document.headings[it.start] for it in card if it.start in document.headings]
    edits = [
        (it.start - start, it.end - start, "**" + document.get_text(it.title).strip() + "**")
        for it in headings
        if start <= it.start < it.end < separator_start
    ]
    question = document.text[start:separator_start].strip()
    answer = _remove_schedules(document.text[separator_end:end])
    if not dividers:  # a formula in a quoted one-line card may span several lines
        depth = get_quote_depth(question)
        question, answer = (remove_quote_markers(it, depth) for it in (question, answer))
    elif not syntax.end_marker and "<!--SR:" not in card[-1].masked:
        document.report_if_truncated(line, end)
    if "\n" not in question:
        question = substitute(_LIST_MARKER, "", question)
    elif edits:
        question = splice(document.text[start:separator_start], edits).strip()
    return ImportedNote(line, question, answer, reverse=reverse)
