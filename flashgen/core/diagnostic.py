"""Diagnostics, and the table of the rules that produce them."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal, NamedTuple

from msgspec import Struct

from flashgen.core.source_text import SourceText

Severity = Literal["error", "warning"]


class Rule(Struct, frozen=True):
    severity: Severity
    # A rule is ignorable only if a card that violates it can still be displayed.
    ignorable: bool = False


RULES = {
    "bad-yaml": Rule("error"),
    "bad-encoding": Rule("error"),
    "altered-text": Rule("error"),
    "trailing-comment": Rule("warning"),
    "unknown-key": Rule("error"),
    "repeated-key": Rule("error"),
    "bad-value": Rule("error"),
    "incomplete-card": Rule("error"),
    "no-cards": Rule("error"),
    "empty-file": Rule("warning"),
    "skipped-file": Rule("warning"),
    "unread-card": Rule("warning"),
    "imported-copy": Rule("warning"),
    "missing-media": Rule("warning"),
    "altered-tag": Rule("warning", ignorable=True),
    "stale-lock": Rule("error"),
    "unmapped-edit": Rule("warning"),
    "skipped-note": Rule("warning"),
    "internal-error": Rule("error"),
    "too-large": Rule("error"),
    "duplicate-id": Rule("error"),
    "conflicting-answers": Rule("warning", ignorable=True),
    "bad-cloze": Rule("error"),
    "bad-macro": Rule("error"),
    "bad-media": Rule("error"),
    "bad-vary": Rule("error"),
    "bad-plot": Rule("error"),
    "unclosed-math": Rule("error", ignorable=True),
    "broken-math": Rule("error", ignorable=True),
    "unknown-command": Rule("error", ignorable=True),
    "refused-command": Rule("error"),
    "stray-markup": Rule("warning", ignorable=True),
    "wrong-value": Rule("error", ignorable=True),
    "wrong-formula": Rule("error", ignorable=True),
    "wrong-solution": Rule("error", ignorable=True),
    "running-total": Rule("warning", ignorable=True),
    "unverifiable": Rule("error"),
    "unused-ignore": Rule("warning"),
}
IGNORABLE_RULES = [name for name, rule in RULES.items() if rule.ignorable]


class Diagnostic(NamedTuple):
    rule: str
    message: str
    line: int
    column: int
    width: int = 1
    card: str = ""
    # For a span of several lines: the number of line breaks in it, and its exclusive end column.
    multiline_end: tuple[int, int] | None = None
    is_in_draft: bool = False

    @property
    def end(self) -> tuple[int, int]:
        """The line and the exclusive column at which the span ends."""
        break_count, column = self.multiline_end or (0, self.column + self.width)
        return self.line + break_count, column

    @property
    def severity(self) -> Severity:
        return RULES[self.rule].severity


def make_diagnostic(
    rule: str, message: str, text: SourceText, start: int = 0, end: int = -1
) -> Diagnostic:
    """Return a diagnostic for `text.value[start:end]`, by default the whole text."""
    end = len(text.value) if end < 0 else end
    line, column = text.get_position(start)
    last_line, last_column = text.get_position(max(start, end - 1))
    width = last_column - column + 1 if last_line == line else end - start
    multiline_end = (last_line - line, last_column + 1) if last_line > line else None
    return Diagnostic(rule, message, line, column, max(width, 1), multiline_end=multiline_end)


def has_error(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(diagnostic.severity == "error" for diagnostic in diagnostics)


def suggest_spelling(
    word: str, known: Iterable[str], *, min_similarity: float = 0.6, prefix: str = ""
) -> str:
    """Return a sentence that suggests `prefix` and the closest of `known`, or an empty string."""
    nearest = get_close_matches(word[:100], list(known), n=1, cutoff=min_similarity)
    return f" Did you mean `{prefix}{nearest[0]}`?" if nearest else ""
