r"""Inserts a formatted value into its formula, and simplifies signs and trivial coefficients.

Every change keeps the formula's value: `x+\val{a}y` becomes `x-2y`, `x+y`, or just `x`.
"""

import re
from typing import NamedTuple

from flashgen.algebra.tex_printing import add_parentheses
from flashgen.model.formula import CLOZE_OPENER
from flashgen.tex.commands import TEXT_COMMANDS
from flashgen.tex.macros import ends_with_command
from flashgen.tex.offsets import parse_ignoring_comments
from flashgen.tex.syntax import Group, walk_nodes

CONTEXT_CHARACTERS = 300  # the length of the context on each side of a value

_MASK_BRACES, _UNMASK_BRACES = str.maketrans("{}", "\1\2"), str.maketrans("\1\2", "{}")

_SPACE = r"(?:\s|\\[,;:! ])*"
# Not all of `GREEK_LETTERS`: another letter here would change the text of published variants.
_GREEK = "alpha|beta|gamma|delta|theta|lambda|mu|pi|rho|sigma|tau|phi|omega"
_FUNCTION = r"\\(?:(?:arc)?(?:sin|cos|tan)h?|cot|sec|csc|ln|log|exp)(?![a-zA-Z])"
_RELATION = (
    r"[=<>]|\\(?:approx|[lgn]eq?|[lg]t|equiv|sim|to|mapsto|in|Rightarrow|implies|iff)(?![a-zA-Z])"
)
_GROUP = r"\{[^{}]*\}"  # see `_mask_nested_braces`
_BRACKETS = r"(?:\\left)?\((?:[^()]|\([^()]*\))*\)"
_SCRIPT = rf"[_^](?:\w|{_GROUP}|\\val{_GROUP}|\\top)"
_VARIABLE = (
    rf"(?!d[a-z]\b)[a-zA-Z]|\\(?:{_GREEK})(?![a-zA-Z])|\\(?:mathbf|vec|boldsymbol|hat){_GROUP}"
)
# Brackets with only a value in them are arithmetic to be shown, as in `1(4)`.
_FACTOR = (
    rf"\s*(?:{_VARIABLE}|{_FUNCTION}|\\sqrt{_GROUP}|(?!\(\\val{_GROUP}\)){_BRACKETS})(?:{_SCRIPT})*"
)
_TERM_ENDS = (
    rf"(?={_SPACE}(?:[-+)\]}},;&]|\.(?!\d)|{_RELATION}|\\(?:\\|right|pm|q?quad|end)|d[a-z]\b|\Z))"
)

# Patterns for the text before a value.
_OPENING = re.compile(
    rf"(?:\A|{_RELATION}|[(\[{{,&:;]|\\\\|\\(?:q?quad|l[vV]ert|langle|lfloor|lceil|mid)"
    rf"|\\(?:begin|text){_GROUP}){_SPACE}\Z"
)
_CONTINUED_ROW = re.compile(rf"\\\\\s*&(?:{_SPACE}\\q?quad)*{_SPACE}\Z")
_SIGN = re.compile(rf"([-+])({_SPACE})\Z")
_CLOZE_OPENERS = re.compile(rf"(?:{CLOZE_OPENER}\s*)+\Z")
_TAKES_ONE_TOKEN = re.compile(r"(?:[\^_]|\\(?:sqrt|boxed|[dt]?frac))\s*\Z")
_DIVISION = re.compile(rf"(?:/|\\div){_SPACE}\Z")
_FUNCTION_CALL = re.compile(rf"{_FUNCTION}(?:{_SCRIPT})*{_SPACE}\Z")
_DIGIT = re.compile(rf"[\d.]{_SPACE}\Z")
_LETTER = r"(?<![\\a-zA-Z_^])[a-zA-Z]"
_OPERAND = re.compile(rf"(?:{_LETTER}|[)!])\s*\Z")
_SYMBOLIC_TERM = re.compile(
    rf"(?:(?:\A|[^\\a-zA-Z])[a-zA-Z]+|\\(?:{_GREEK}))(?:{_SCRIPT})*{_SPACE}\Z"
)
_EXPONENT = re.compile(rf"(?!e){_LETTER}(?:_\w|_{_GROUP})?(\^(\{{)?)\Z")
_COEFFICIENT = re.compile(rf"(?:(?<![_^\d])[\d.]+|\\frac{_GROUP}{_GROUP}|\\sqrt{_GROUP}|\\pi)\s*\Z")
_IN_TEXT = re.compile(rf"(\\(?:{'|'.join(sorted(TEXT_COMMANDS))})\{{)[^{{}}$]*\Z")

# Patterns for the text after a value.
_POSTFIX_OPERATOR = re.compile(r"\s*(?:\^(?!\{?\s*\\(?:circ|top))|!)")
_NUMBER = re.compile(rf"{_SPACE}(?:\d|\\[dt]?frac)")
_ONE_FACTOR = re.compile(_FACTOR)
_REST_OF_TERM = re.compile(rf"(?:{_FACTOR})++{_TERM_ENDS}")
_END_OF_TERM = re.compile(_TERM_ENDS)
_NEXT_SIGN = re.compile(rf"{_SPACE}(?:\+{_SPACE}|(?=-))")


class Replacement(NamedTuple):
    """`text` replaces the value, `before` characters before it and `after` characters after it."""

    text: str
    before: int = 0
    after: int = 0


def fit_value(value: str, before: str, after: str) -> Replacement:
    r"""`before` has its values filled in already, and `after` still has its `\val`s."""
    before, after = _mask_nested_braces(before), _mask_nested_braces(after)
    if text_opener := _IN_TEXT.search(before):
        return Replacement(
            f"}}{{{value}}}{text_opener[1]}" if "\\" in value or "-" in value else value
        )
    replacement = _simplify_value(value, before, after) or Replacement(
        _delimit_value(value, before, after)
    )
    kept, rest = before[: len(before) - replacement.before], after[replacement.after :]
    text = get_separator(kept, replacement.text) + replacement.text
    return replacement._replace(
        text=text.translate(_UNMASK_BRACES) + get_separator(kept + text, rest)
    )


def _mask_nested_braces(tex: str) -> str:
    """Replace the braces inside each closed group, so that `_GROUP` matches any group whole."""
    pieces, position = [], 0
    for node in walk_nodes(parse_ignoring_comments(tex)):
        is_group = isinstance(node, Group) and node.is_closed and tex[node.start] == "{"
        if is_group and node.start >= position:
            pieces.append(tex[position : node.start + 1])
            pieces.append(tex[node.start + 1 : node.end - 1].translate(_MASK_BRACES))
            position = node.end - 1
    return "".join(pieces) + tex[position:]


def get_separator(before: str, after: str) -> str:
    r"""Return a space where `\pi` and `x` would form one command, or `1,` and `5` a decimal."""
    if after[:1].isalpha():
        return " " if ends_with_command(before) else ""
    return " " if after[:1].isdigit() and re.fullmatch(r"\d,", before[-2:]) else ""


def _simplify_value(value: str, before: str, after: str) -> Replacement | None:
    """Return a replacement that omits a trivial term or merges two signs, if one applies."""
    if value in ("0", "1") and (power := _EXPONENT.search(before)):
        return _simplify_power(value, power, after)
    if _FUNCTION_CALL.search(before) and (term := _match_plain_term(after)):
        return _format_function_argument(value, term)
    if _is_sum(value) or _is_array(value) or _POSTFIX_OPERATOR.match(after) or _NUMBER.match(after):
        return None
    if sign := _SIGN.search(before):
        return _simplify_after_sign(value, sign, before[: sign.start()], after)
    if _starts_expression(before):
        return _simplify_leading_value(value, before, after)
    if any(kind.search(before) for kind in (_DIVISION, _DIGIT, _TAKES_ONE_TOKEN)):
        return None
    if value == "0" and (term := _match_removable_term(after)):
        return Replacement(_delimit_value(value, before, ""), 0, len(term))
    return Replacement("") if value == "1" and _ONE_FACTOR.match(after) else None


def _simplify_power(value: str, power: re.Match[str], after: str) -> Replacement | None:
    closer = "}" if power[2] else ""
    if not after.startswith(closer):
        return None
    if value == "1":
        return Replacement("", len(power[1]), len(closer))
    earlier, rest = power.string[: power.start()], after[len(closer) :]
    if not _END_OF_TERM.match(rest):
        return None
    if _starts_expression(earlier) or _SIGN.search(earlier):
        return Replacement("1", len(power[0]), len(closer))
    return Replacement("", len(power[0]), len(closer)) if _COEFFICIENT.search(earlier) else None


def _format_function_argument(value: str, term: str) -> Replacement:
    r"""Format the coefficient in `\sin 2x`, which is part of the function's argument."""
    if value == "0":
        return Replacement("(0)", 0, len(term))
    coefficient = add_parentheses(value) if _is_sum(value) else _format_coefficient(value, term)
    if _is_number(value):
        return Replacement(coefficient)
    return Replacement(
        add_parentheses(coefficient + get_separator(coefficient, term) + term), 0, len(term)
    )


def _simplify_leading_value(value: str, before: str, after: str) -> Replacement | None:
    if not _is_number(value) and _needs_brackets_in_cloze(before, after):
        return None
    if value != "0" or not (term := _match_removable_term(after)):
        return Replacement(_format_coefficient(value, after))
    following = _NEXT_SIGN.match(after, len(term))
    return Replacement("", 0, following.end()) if following else Replacement("0", 0, len(term))


def _simplify_after_sign(
    value: str, sign: re.Match[str], earlier: str, after: str
) -> Replacement | None:
    is_leading = _starts_expression(earlier) and not _CONTINUED_ROW.search(earlier)
    is_algebra = _ONE_FACTOR.match(after) or (not is_leading and _SYMBOLIC_TERM.search(earlier))
    if value == "0":
        return _simplify_zero_after_sign(len(sign[0]), earlier, after, is_leading=is_leading)
    value = _format_coefficient(value, after)
    if not value.startswith("-"):
        return Replacement(value)
    if sign[1] == "+":
        return Replacement(f"-{sign[2]}{value[1:]}", len(sign[0]))
    if is_algebra:
        return Replacement(value[1:] if is_leading else f"+{sign[2]}{value[1:]}", len(sign[0]))
    return None  # in arithmetic, `5-(-2)` shows what was put in


def _simplify_zero_after_sign(
    width: int, earlier: str, after: str, *, is_leading: bool
) -> Replacement | None:
    if is_leading:
        replacement = _simplify_leading_value("0", earlier, after)
        return replacement and replacement._replace(before=width)
    width += len(earlier) - len(earlier.rstrip(" "))
    if term := _match_removable_term(after):
        return Replacement("", width, len(term))
    is_alone = re.search(r"\(\s*\w\s*\Z", earlier) and after.lstrip().startswith(")")
    is_constant = _SYMBOLIC_TERM.search(earlier) and _END_OF_TERM.match(after)
    return Replacement("", width) if is_constant and not is_alone else None


def _delimit_value(value: str, before: str, after: str) -> str:
    """Return `value`, with the brackets or operator that separate it from its neighbours."""
    if _TAKES_ONE_TOKEN.search(before):
        return f"{{{value}}}"
    if _is_array(value):
        return value
    follows_letter = _SYMBOLIC_TERM.search(before) and not _FUNCTION_CALL.search(before)
    if follows_letter or _OPERAND.search(before):
        return r"\cdot " + _delimit_value(value, r"\cdot ", after)
    is_bare = (
        _is_sum_unambiguous(value, before, after)
        if _is_sum(value)
        else _is_unambiguous(value, before, after)
    )
    return value if is_bare else add_parentheses(value)


def _is_unambiguous(value: str, before: str, after: str) -> bool:
    if value[0] == "-" or _DIGIT.search(before) or _NUMBER.match(after):
        return False
    is_bound = _POSTFIX_OPERATOR.match(_skip_cloze_closer(before, after)) or _DIVISION.search(
        before
    )
    return _is_number(value) or not is_bound


def _is_sum_unambiguous(value: str, before: str, after: str) -> bool:
    is_added = before.rstrip().endswith("+") and value[0] != "-"
    if not (is_added or _starts_expression(before)) or _needs_brackets_in_cloze(before, after):
        return False
    return bool(_END_OF_TERM.match(after))


def _starts_expression(before: str) -> bool:
    """Return True if an expression starts after `before`. Alternate bars of `|x|` open one."""
    is_after_bar = before.rstrip().endswith("|")
    return before.count("|") % 2 == 1 if is_after_bar else bool(_OPENING.search(before))


def _needs_brackets_in_cloze(before: str, after: str) -> bool:
    """A cloze's braces are invisible, so they do not group a negative value or a sum."""
    opener = _CLOZE_OPENERS.search(before)
    if not opener:
        return False
    return not _starts_expression(before[: opener.start()]) or bool(
        _POSTFIX_OPERATOR.match(_skip_cloze_closer(before, after))
    )


def _skip_cloze_closer(before: str, after: str) -> str:
    return after.lstrip("} ") if _CLOZE_OPENERS.search(before) else after


def _format_coefficient(value: str, after: str) -> str:
    return value[:-1] if value in ("1", "-1") and _ONE_FACTOR.match(after) else value


def _match_removable_term(after: str) -> str:
    """Return the factors after a coefficient, if their end is certain and they have no cloze."""
    term = _REST_OF_TERM.match(after)
    is_cut_off = term and term.end() >= CONTEXT_CHARACTERS
    return term[0] if term and not is_cut_off and "::" not in term[0] else ""


def _match_plain_term(after: str) -> str:
    term = re.match(rf"(?:\s*(?:{_VARIABLE})(?:{_SCRIPT})*)+", after)
    return term[0] if term and "\\val" not in term[0] else ""


def _is_number(value: str) -> bool:
    return value.replace(".", "").isdigit()


def _is_array(value: str) -> bool:
    return value.startswith(("(", "\\left(", "\\begin"))


def _is_sum(value: str) -> bool:
    return not _is_array(value) and bool(
        re.search(r"[-+]", re.sub(_GROUP, "", _mask_nested_braces(value)[1:]))
    )
