"""The literal text that a regular expression requires.

Compiling a pattern costs as much as a hundred searches, and most patterns match no card of a run.
"""

import re
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    r"((?:(?:[^\\\[(){|.?*+^$]|\\\W)(?![?*{]))+)"  # literal text, without an optional character
    r"|(\(\?[:=]|\)(?:[?*]|\{\d*,?\d*\})?|\\[ux][\da-f]+|\\."
    r"|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\d*,?\d*\}|.)",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(.)")


class Alternative(NamedTuple):
    """A text that `source` matches contains one of `literals`. "" stands for any text."""

    source: str
    literals: list[str]


def list_required_literals(pattern: str) -> list[str]:
    """Return strings of which every text that `pattern` matches contains one."""
    return [literal for it in split_alternatives(pattern) for literal in it.literals]


@lru_cache(maxsize=4096)
def split_alternatives(pattern: str) -> list[Alternative]:
    """Split `pattern` at each `|` that is outside all groups, or in a group that is all of one."""
    alternatives = []
    # For each open group: its opener and offset, its finished alternatives' literals, and `best`.
    groups: list[tuple[str, int, list[str], list[str]]] = []
    best, best_length = [""], 0  # the literals of the current alternative, and the shortest length
    start = offset = 0
    group_span = None  # of the last group that is neither optional nor a lookaround
    for literal, sign in _TOKEN.findall(f"{pattern}|"):
        token_start, offset = offset, offset + len(literal or sign)
        if "\\" in literal:
            literal = "".join(_ESCAPE.split(literal))
        if len(literal) > best_length:
            best, best_length = [literal], len(literal)
        elif sign.startswith(")"):
            opener, group_start, inner, outer = groups.pop()
            if opener != "(" and sign == ")":
                outer = max(outer, inner + best, key=_get_min_length)
                group_span = (group_start, offset) if opener == "(?:" else None
            best, best_length = outer, _get_min_length(outer)
        elif sign.startswith(("(", "|")):
            if sign != "|":
                groups.append((sign, token_start, [], best))
            elif groups:
                groups[-1][2].extend(best)
            else:
                source = pattern[start:token_start]
                is_group = group_span == (start, token_start)
                found = (
                    split_alternatives(source[3:-1]) if is_group else [Alternative(source, best)]
                )
                alternatives += found
                start = offset
            best, best_length = [""], 0
    return alternatives


def _get_min_length(literals: list[str]) -> int:
    return min(map(len, literals))
