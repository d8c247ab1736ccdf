"""A formula's tokens split into clauses, and each clause into operands at its relations."""

import re
from collections.abc import Sequence

from msgspec import Struct

from flashgen.algebra.parser.tokens import (
    COMPARISONS,
    DEPTH_CHANGES,
    RELATIONS,
    ROW_BREAK,
    STATISTICS,
    TEXT_PREFIX,
    WIDE_SPACE,
    Token,
    find_closer,
    get_texts,
    split_tokens,
)

_BREAKS = frozenset((",", ";", "⇒", "⇔", ":", "∧", "∨", "&", ROW_BREAK, WIDE_SPACE))
_SIGNS = frozenset("+-·×/÷±")
_LAYOUT = re.compile(r'"(?:align|flalign|eqnarray|equation|gather|multline|split)')
_REMARK = re.compile(
    r"\W*(?:and|or|so|if|for|when|where|then|as|with|since|because|thus|hence|but|i\.e|implies"
    r"|gives|which|such|by|is|are|therefore|at|on|in the|from|iff|oder|und|für|mit|ou|et|pour"
    r"|para|con)\b|\W*$|\(|[或和且]",
    re.IGNORECASE,
)
_MAX_ROW_LENGTH = 200


class RawClause(Struct):
    """`separator` holds the signs or words between the previous clause and this one."""

    separator: str
    operands: list[list[Token]]
    relations: list[str] = []
    moduli: list[Sequence[Token]] = []


def split_clauses(tokens: Sequence[Token]) -> list[RawClause]:
    return _Splitter(tokens).split()


def _is_propositional(texts: list[str]) -> bool:
    has_connective = not set(texts).isdisjoint("¬∧∨⊕")
    return (
        has_connective
        and set(texts).isdisjoint(COMPARISONS - {"≡", "="})
        and not any(text[0].isdigit() for text in texts)
    )


class _Splitter:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = tokens
        self._texts = get_texts(tokens)
        self._clauses: list[RawClause] = []
        self._clause = RawClause("", [[]])
        self._skipped_indexes: set[int] = set()
        self._connectives = ("⇒", "⇔", "∧", "∨", "→") if _is_propositional(self._texts) else ()

    def split(self) -> list[RawClause]:
        index = depth = 0
        while index < len(self._tokens):
            text = self._texts[index]
            if index in self._skipped_indexes:
                self._end_clause(ROW_BREAK if text == r"\end" else "", is_optional=text == "}")
                index += 1
            elif depth == 0 and (next_index := self._take_structure(index)):
                index = next_index
            else:
                depth = max(depth + DEPTH_CHANGES.get(text, 0), 0)
                self._clause.operands[-1].append(self._tokens[index])
                index += 1
        self._end_clause("")
        return self._clauses

    def _end_clause(self, separator: str, *, is_optional: bool = False) -> None:
        if is_optional:
            return
        if self._clause.operands[0] or self._clause.relations:
            self._clauses.append(self._clause)
        else:
            separator = f"{self._clause.separator} {separator}".strip()
        self._clause = RawClause(separator, [[]])

    def _take_structure(self, index: int) -> int:
        """Take a relation, a separator or layout at `index`. Return the next index, or else 0."""
        text = self._texts[index]
        if text in self._connectives:
            return 0
        if text in RELATIONS:
            self._clause.relations.append(text)
            self._clause.operands.append([])
        elif text in _BREAKS:
            if not self._is_only_layout(index):
                self._end_clause(text)
        elif text[0] == TEXT_PREFIX and self._is_remark(index):
            self._end_clause(text[1:])
        elif text in (r"\begin", r"\boxed", "(", "\\{"):
            return self._take_modulus(index) or self._unwrap(index)
        else:
            return self._take_modulus(index) if text.endswith("mod") else 0
        return index + 1

    def _is_only_layout(self, index: int) -> bool:
        """Return whether the end of a column or a row is inside one clause."""
        texts, text, clause = self._texts, self._texts[index], self._clause
        if text not in ("&", ROW_BREAK, WIDE_SPACE):
            return False
        previous = clause.operands[-1][-1].text if clause.operands[-1] else ""
        fillers = ("&", WIDE_SPACE, *[ROW_BREAK] * (text == ROW_BREAK))
        following = next((it for it in texts[index + 1 : index + 8] if it not in fillers), "")
        is_joined = following in RELATIONS or previous in _SIGNS
        if is_joined or (text == "&" and following == ROW_BREAK):  # then the row break decides
            return True
        rest = self._tokens[index + 1 : index + _MAX_ROW_LENGTH]
        row = get_texts(split_tokens(rest, ROW_BREAK)[0])
        if text == "&":
            is_inside_number = (previous[:1] + following[:1]).isdigit() and RELATIONS.isdisjoint(
                row
            )
            is_attached = following in _SIGNS or following in (r"\pmod", "(") or is_inside_number
            return is_attached or not (previous and clause.relations)
        if (clause.relations and not previous) or following == r"\pmod":
            return True
        starts_equation = row[:1] in (["-"], ["&"], [WIDE_SPACE]) and not RELATIONS.isdisjoint(row)
        return following in _SIGNS and not starts_equation

    def _is_remark(self, index: int) -> bool:
        r"""Return True for words between clauses, and False for a unit or `\text{odds}`."""
        return bool(_REMARK.match(self._texts[index], 1))

    def _unwrap(self, index: int) -> int:
        """Drop a bracket that holds whole clauses: layout, a system, a box or a side condition."""
        texts, text = self._texts, self._texts[index]
        opener_index = index + (text == r"\boxed")
        closer_index = find_closer(texts, opener_index)
        inner = self._tokens[opener_index + 1 : closer_index]
        has_relation = len(split_tokens(inner, *COMPARISONS, "∈")) > 1
        operand = self._clause.operands[-1]
        if text == r"\begin":
            is_system = texts[index + 1] in ('"array', '"cases') and has_relation
            if not (_LAYOUT.match(texts[index + 1]) or (is_system and self._is_between_clauses)):
                return 0
            self._end_clause(ROW_BREAK)
        elif text == r"\boxed":
            if texts[opener_index : opener_index + 1] != ["{"]:
                return 0
            if not has_relation and len(split_tokens(inner, ",")) == 1:
                return 0
        elif text == "\\{":  # `\left\{ \begin{array} … \right.`
            return index + 1 if closer_index == len(texts) and self._is_between_clauses else 0
        else:
            previous = operand[-1] if operand else None
            is_applied = previous and (previous.end == self._tokens[index].start)
            if (
                not has_relation
                or is_applied
                or (previous and previous.text.lstrip('"') in STATISTICS)
            ):
                return 0
            if set(texts[closer_index + 1 : closer_index + 2]) - _BREAKS - {".", r"\end"}:
                return 0
            self._end_clause("(")
        self._skipped_indexes.add(closer_index)
        return opener_index + 1 + (text == r"\begin")

    @property
    def _is_between_clauses(self) -> bool:
        return not (self._clause.relations or self._clause.operands[0])

    def _take_modulus(self, index: int) -> int:
        r"""Take `\pmod n`, `(mod n)`, or `\mod n` after `≡`."""
        texts, text = self._texts, self._texts[index]
        if text == "(" and texts[index + 1 : index + 2] in ([r"\bmod"], [r"\mod"]):
            end_index = find_closer(texts, index)
            self._clause.moduli.append(self._tokens[index + 2 : end_index])
        elif text == r"\pmod" or (text.endswith("mod") and "≡" in self._clause.relations):
            end_index = find_closer(texts, index + 1)
            self._clause.moduli.append(self._tokens[index + 1 : end_index + 1])
        else:
            return 0
        return end_index + 1
