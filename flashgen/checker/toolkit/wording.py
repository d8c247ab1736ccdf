"""The words and the plain text of a question, as the tasks of several subjects read them."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from flashgen.algebra.expression import Unparsed
from flashgen.algebra.parser.tokens import Token, format_tokens
from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.passage import Passage
from flashgen.analysis.phrase import Phrase
from flashgen.analysis.plain_text import flatten_field
from flashgen.analysis.statement import Statement

# Words that state a request or connect its parts, and never change its goal.
REQUEST_WORDS = (
    r"an?|the|of|is|are|it|its|this|that|these|s|to|at|on|in|for|if|when|and|by|with|as|be|has"
    r"|have|does|do|what|which|find|compute|calculate|evaluate|determine|give|given|state|obtain"
    r"|get|write|down|identify|list|let|suppose|consider|then|hence|here|where|following|formula"
    r"|form|values?|exact(?:ly)?|answer|quick(?:ly)?|all|real|point|decimals?|places?|round\w*"
    r"|nearest|radians?"
    r"|der|die|das|de[nms]|eine?[rnms]?|von|und|ist|sind|für|mit|zu[rm]?|sie|sei|was|wie|lautet"
    r"|hat|bestimmen?|berechnen?|gib|welchen?|l[ea]s?|une?|d[eu]|et|est|sont|pour|soit"
    r"|quel(?:le)?s?|calcul\w+|détermine[rz]|donne[rz]|trouve[rz]|el|los|una|del|es|son|para"
    r"|cuál(?:es)?|hallar?|encuentra"
)
_MAX_TEXT_LENGTH = 600
get_phrase = cache(Phrase)


class Vocabulary(NamedTuple):
    """`pattern` matches each word that does not change a goal."""

    pattern: str

    def list_unknown_words(self, text: str, extra_words: str = "the") -> list[str]:
        known = compile_pattern(f"{self.pattern}|{extra_words}")
        return [it for it in re.findall(r"[^\W\d_]+", text) if not known.fullmatch(it)]


def contains_words(pattern: str, words: str) -> bool:
    """Return whether `words` has whole words that match the lowercase `pattern`."""
    return get_phrase(pattern).is_in(words)


@lru_cache(maxsize=4)
def read_text(passage: Passage) -> str:
    """Return the start of `passage` as plain text, in which TeX commands are Unicode signs."""
    return flatten_field(passage.field, is_spaced=False).text[:_MAX_TEXT_LENGTH]


def format_token_texts(texts: Sequence[str]) -> str:
    return format_tokens([Token(text, 0, 0) for text in texts])


def format_head(statement: Statement) -> str:
    """Return the tokens of the first operand, which are the same however its TeX is spelled."""
    return format_token_texts(statement.clause.tokens[0])


def format_passage(passage: Passage) -> str:
    """Return the words, followed by each operand's tokens. Unlike `read_text`, it keeps `ℝ`."""
    operands = (it for statement in passage.statements for it in statement.clause.tokens)
    return " ".join([passage.words, *map(format_token_texts, operands)])


def is_bare_request(statement: Statement) -> bool:
    """Return True for `f'(2)` and for `f'(2) = ?`."""
    return all(isinstance(it, Unparsed) for it in statement.operands[1:])
