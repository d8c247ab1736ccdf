"""The cloze patterns of obsidian-spaced-repetition, such as `==[123;;]answer[;;hint]==`."""

import re
from collections.abc import Sequence
from itertools import count

from flashgen.core.strings import splice
from flashgen.formats.markdown.fields import format_cloze, has_cloze
from flashgen.formats.markdown.masking import mask_field

DEFAULT_PATTERN = "==[123;;]answer[;;hint]=="

_PATTERN_TOKEN = re.compile(r"\\.|123|answer|hint|.")
_PATTERN = re.compile(r"(?:\\.|[^\\\[\]]|\[(?:\\.|[^\\\[\]])*\])*")
_TOKENS = {
    "[": "(?:",
    "]": ")?",
    "123": r"(?P<number>\d{1,3}|[ash]{1,30})",
    "answer": r"(?P<answer>[^\s=][^\n]{0,2000}?)(?<!\s)",
    "hint": r"(?P<hint>[^\n]{1,200}?)",
}
# Older versions put the hint and the number after the deletion, whatever its delimiters.
_SUFFIX = re.compile(r"(?:\^\[(?P<hint>[^\[\]\n]+)\])?(?:\[\^(?P<number>\d{1,3}|[ash]+)\])?")


class ClozeSyntax:
    def __init__(self, patterns: Sequence[object]) -> None:
        self._patterns = [
            _compile_pattern(text) for text in map(str, patterns) if _is_pattern(text)
        ]

    def convert_text(self, text: str) -> str:
        """Return `text` with its deletions in `{{c1::…}}` syntax."""
        if has_cloze(text):
            return text
        masked = mask_field(text)
        matches = [match for pattern in self._patterns for match in pattern.finditer(masked)]
        deletions: list[tuple[int, int, dict[str, str]]] = []
        for match in sorted(matches, key=lambda match: match.start()):
            if not deletions or deletions[-1][1] <= match.start():
                suffix = _SUFFIX.match(masked, match.end())
                assert suffix  # it may be empty
                groups = _get_named_groups(suffix, text) | _get_named_groups(match, text)
                deletions.append((match.start(), suffix.end(), groups))
        used = {number for *_, groups in deletions for number in _parse_card_numbers(groups)}
        free = (number for number in count(1) if number not in used)
        edits = []
        for start, end, groups in deletions:
            hidden = groups["answer"]
            for number in _parse_card_numbers(groups) or [next(free)]:
                hidden = format_cloze(number, hidden, groups.get("hint", ""))
            edits.append((start, end, hidden))
        return splice(text, edits)


def _is_pattern(text: str) -> bool:
    required = re.sub(r"\\.|\[(?:\\.|[^\\\]])*\]", "", text)
    has_unique_names = all(text.count(name) <= 1 for name in ("123", "answer", "hint"))
    return has_unique_names and bool(_PATTERN.fullmatch(text)) and "answer" in required[1:-1]


def _compile_pattern(pattern: str) -> re.Pattern[str]:
    tokens = _PATTERN_TOKEN.findall(pattern)
    return re.compile("".join(_TOKENS.get(token, re.escape(token[-1])) for token in tokens))


def _get_named_groups(match: re.Match[str], text: str) -> dict[str, str]:
    return {name: text[slice(*match.span(name))] for name, it in match.groupdict().items() if it}


def _parse_card_numbers(groups: dict[str, str]) -> list[int]:
    """Parse a card number, or one letter per card, where `a` means that the card asks."""
    number = groups.get("number", "")
    if number.isdigit():
        return [int(number)]
    return [index for index, action in enumerate(number, 1) if action == "a"]
