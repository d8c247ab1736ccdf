"""The error that every template module raises."""

from flashgen.core.diagnostic import Diagnostic, make_diagnostic
from flashgen.core.source_text import SourceText


class VaryError(Exception):
    def __init__(self, message: str, text: SourceText, start: int = 0, end: int = -1) -> None:
        super().__init__(message)
        self.diagnostic: Diagnostic = make_diagnostic("bad-vary", message, text, start, end)
