"""A question as one line of plain text, with a record of which numbers a task has read."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache

from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.literals import list_required_literals
from flashgen.analysis.plain_text import flatten_tex
from flashgen.analysis.statement import Statement
from flashgen.checker.toolkit.numerals import NUMBER_VALUES
from flashgen.model.parts import Field, Math, Prose, flatten_clozes

# A Chinese numeral is also a part of many other words.
NUMBER_WORDS = {word: value for word, value in NUMBER_VALUES.items() if len(word) > 1}
NUMBER_WORDS |= {"两": 2, "neuf": 9, "thirty": 30, "fifty": 50}
_DIGITS = r"(?<![a-zα-ω\u0300-\u036f^\d.])-?(?:\d+(?:\.\d+)?|\.\d+)(?:/[1-9]\d*)?(?!\.?\d)%?+"
NUMBER = rf"(?:{_DIGITS}|\b(?:{'|'.join(NUMBER_WORDS)})\b(?!-(?:sid|tail|way|samp|prop)))"
# What may stand between the name of a quantity and its value.
_LINK = r"(?: ?(?:[=≈:为是(]|\b(?:is|of|was|are|equals?|about|to|be|known|es|de|ist|von|est)\b))* ?"
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿˣᶜᵏᵗ]+")
_SUBSCRIPTS = re.compile("[₀-₎ₐ-ₜᵢⱼ]+")
_REPLACEMENTS = (
    (r"[−–]", "-"), ("∼", "~"), ("[′’]", "'"), ("∣", "|"), ("⁄", "/"), ("、", ","),
    ("<=", "≤"), (">=", "≥"), ("!=", "≠"), (r"\*\*|\\?[$€£]", ""),
    (r" ?(?:%|\bper ?cent\b(?<=[\d ]percent))", "%"),
    (r"(?<![\d,.])[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)", lambda match: match[0].replace(",", "")),
    (r"(?<![\d,.(\[{])(\d+),(\d+)(?![,.]?\d)", r"\1.\2"),
    (r"χ_(?:\(([^()]+)\)|(\w+))\^2|χ\^2_(?:\(([^()]+)\)|(\w+))", r"χ^2(\1\2\3\4)"),
    (r"(?<![A-Za-z])E ?([XYZ]{1,2}(?:\^\d)?)(?![A-Za-z(^_])", r"E[\1]"),
    (r"(?<![A-Za-z])E ?(\|[^|]{1,12}\|)", r"E[\1]"),
    (r"(?<![A-Za-z])(Var|SD) +([XYZ])(?![A-Za-z(])", r"\1(\2)"),
    (r"[ \t]+", " "),
)  # fmt: skip
_MAX_QUESTION_LENGTH = 700


@lru_cache(maxsize=64)
def normalize_text(text: str) -> str:
    """Return `text` with ASCII signs and decimal points, and scripts written as `^2` and `_1`."""
    for pattern, sign in ((_SUPERSCRIPTS, "^"), (_SUBSCRIPTS, "_")):
        pieces, scripts = pattern.split(text), pattern.findall(text)
        marked = [sign + (f"({it})" if it[1:] and not it.isdigit() else it) for it in scripts]
        text = "".join(map("".join, zip(pieces, [*marked, ""], strict=True)))
    text = unicodedata.normalize("NFKC", text)
    for source, replacement in _REPLACEMENTS:
        text = compile_pattern(source).sub(replacement, text)
    return text.strip()


def _flatten_formula(tex: str) -> str:
    """A comma of a list has a space after it, so that any other one is a decimal comma."""
    return re.sub(r"(?<=\d),(?=\d)(?!\d{3})|(?<=\b0),(?=\d)", ".", flatten_tex(tex))


def flatten_source(statement: Statement, source: str) -> str:
    """Return `source`, which is a part of `statement`, as normalized plain text."""
    return normalize_text(source if statement.is_plain else _flatten_formula(source))


@lru_cache(maxsize=8)
def _normalize_pieces(pieces: tuple[tuple[str, bool], ...]) -> str:
    return normalize_text("".join(_flatten_formula(it) if is_tex else it for it, is_tex in pieces))


def _normalize_field(field: Field) -> str:
    parts = [it for it in flatten_clozes(field.parts) if isinstance(it, Math | Prose)]
    return _normalize_pieces(
        tuple((it.tex, True) if isinstance(it, Math) else (it.text, False) for it in parts)
    )


def parse_number(text: str) -> Fraction:
    """Return the value of a match of `NUMBER`."""
    if text in NUMBER_WORDS:
        return Fraction(NUMBER_WORDS[text])
    numerator, _, denominator = text.removesuffix("%").partition("/")
    return Fraction(numerator) / int(denominator or 1) / (100 if text.endswith("%") else 1)


def has_only_words(words: str, vocabulary: str) -> bool:
    """Return whether every word in `words` is a part of a match of the pattern `vocabulary`."""
    remainder = re.sub(rf"(?<![^\W\d])(?:{vocabulary})(?![^\W\d])", "", words)
    return not re.search(r"[^\W\d]", remainder)


def list_numbers(words: str) -> list[Fraction]:
    return list(map(parse_number, compile_template("#").findall(words)))


@cache
def compile_template(template: str, number: str = NUMBER) -> re.Pattern[str]:
    """In `template`, `#` captures a number, `#*` a list of numbers, and `@` links name to value."""
    items = rf"({number}(?:(?:[,;] ?| ?\| ?|,? (?:and|und|et|y) | ?和 ?| ){number})+)"
    source = template.replace("@", _LINK).replace("#*", items).replace("#", f"({number})")
    return re.compile(rf"(?:(?<![a-zß-ÿ])|(?![a-zß-ÿ]))(?:{source})")


@cache
def _list_literals(template: str) -> list[str]:
    return list_required_literals(re.sub(r"#\*?|@", ".", template))


def _search_template(template: str, words: str) -> re.Match[str] | None:
    """Most templates never match, so a template is compiled only if its literals are present."""
    if not any(map(words.__contains__, _list_literals(template))):
        return None
    number = _get_number_pattern(words) if "#" in template else ""
    return compile_template(template, number).search(words)


@lru_cache(maxsize=64)
def _get_number_pattern(words: str) -> str:
    """Return the part of `NUMBER` that `words` needs. The number words are slow to compile."""
    if not NUMBER_WORDS.keys().isdisjoint(re.findall(r"\w+", words)):
        return NUMBER
    return f"(?:{_DIGITS})"


class QuestionText:
    """`text` keeps the letter case. `words` is lowercase, without `_`, and loses what is taken.

    Both are empty for a question that is too long to be a standard exercise.
    """

    def __init__(self, field: Field) -> None:
        text = _normalize_field(field) if len(field.text.value) <= 3 * _MAX_QUESTION_LENGTH else ""
        self.text = text if len(text) <= _MAX_QUESTION_LENGTH else ""
        self.all_words = self.words = " ".join(self.text.lower().replace("_", "").split())

    def has(self, template: str) -> bool:
        """Return whether the whole question matches, including the parts that were taken."""
        return bool(_search_template(template, self.all_words))

    def find(self, template: str) -> re.Match[str] | None:
        return _search_template(template, self.words)

    def take_match(self, template: str) -> re.Match[str] | None:
        if match := self.find(template):
            self.words = f"{self.words[: match.start()]}¦{self.words[match.end() :]}"
        return match

    def take(self, template: str) -> list[Fraction]:
        """Remove the first match, and return the numbers in its groups."""
        match = self.take_match(template)
        return list_numbers(" ".join(filter(None, match.groups()))) if match else []

    def take_all(self, template: str) -> Iterator[list[Fraction]]:
        while numbers := self.take(template):
            yield numbers

    def discard(self, text: str) -> None:
        """Remove `text`, which is a part of `self.text`, however it is spaced."""
        pattern = "[ _]?".join(map(re.escape, re.sub(r"[\s_]", "", text)))
        self.text = re.sub(pattern, "¦", self.text, count=1)
        self.words = re.sub(pattern.lower(), "¦", self.words, count=1)

    def discard_statement(self, statement: Statement) -> None:
        self.discard(flatten_source(statement, statement.text))

    def find_ambiguity(self) -> str:
        """Return why the question may ask for something other than what was read, or ""."""
        words = re.sub(PRECISION, "", self.words)
        if unread := re.search(_DIGITS, words):
            return f"the question's `{unread[0]}` was not accounted for"
        return "the question may not ask for the value" if self.has(_CONCEPTUAL) else ""


PRECISION = (
    r"(?:\d+|two|three|four) (?:decimal|significant|places|[ds]\.?[pf]\b)"
    r"|nearest [\d.]+|\A\W*\d+[.)] |50/50"
)
_CONCEPTUAL = (
    r"(?:why|(?<!and )interpret\w*|(?<![a-z] )explain|true or false|wrong|mistake|flaw|meaning"
    r"|tell (?:you|us)|(?:semi|half).(?:interquartile|range)"
    r"|does .{1,60} mean\?|what happens|how does|code|python|command|warum|pourquoi|por qué)\b"
)
