"""Patterns over the words of a passage, in which each amount is one placeholder character."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from flashgen.analysis.literals import list_required_literals

FIRST_PLACEHOLDER = 0xE000
MAX_AMOUNT_COUNT = 128
_AMOUNTS = f"{chr(FIRST_PLACEHOLDER)}-{chr(FIRST_PLACEHOLDER + MAX_AMOUNT_COUNT - 1)}"
_CAPTURE = re.compile(r"(?<!\(\?P)<(\w+)>")


class Template:
    """`#` matches an amount, also at the end of a character class, and `<name>` captures one.

    It matches lowercase text, and is compiled only if it may match.
    """

    def __init__(self, source: str, prefix: str) -> None:
        self._source, self._prefix = source, prefix
        literals = list_required_literals(_CAPTURE.sub(".", source).replace("#", "."))
        self._literals = set(literals)

    def search(self, text: str) -> re.Match[str] | None:
        return next(iter(self.find_all(text)), None)

    def find_all(self, text: str, offset: int = 0) -> Iterable[re.Match[str]]:
        may_match = any(map(text.__contains__, self._literals))
        return self._pattern.finditer(text, offset) if may_match else ()

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        source = _CAPTURE.sub(r"(?P<\1>#)", self._source)
        source = source.replace("#]", f"{_AMOUNTS}]").replace("#", f"[{_AMOUNTS}]")
        return re.compile(f"{self._prefix}(?:{source})")


@cache
def get_template(source: str) -> Template:
    return Template(source, "")


@cache
def get_word_template(source: str) -> Template:
    """Return a template that matches only from the start of a word."""
    return Template(source, r"(?:(?<![a-zß-ÿ])|(?![a-z]))")
