"""The first stage: every formula of a note, and all math in its prose, as statements."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from flashgen.algebra.parser.formula import build_symbol_table, parse_clauses
from flashgen.algebra.parser.tokenizer import tokenize
from flashgen.algebra.parser.tokens import SymbolTable, Token
from flashgen.analysis.prose import find_runs
from flashgen.analysis.statement import FieldName, Statement
from flashgen.model.note import Note
from flashgen.model.parts import Field, Math, Prose, flatten_clozes

_OPERATOR_BEFORE = re.compile(
    r"(?:(?:[\w)$] ?[-+*/×÷·^]|(?:[\d$]|\A) x|\A ?[-+*/×÷·]|\b(?:times|plus|minus)) ?|[\d.])\Z"
)
_LIST_MARKER = re.compile(r"^ *\d+[.)] ", re.MULTILINE)
_OPERATOR_AFTER = re.compile(r" ?(?:[-+*/×÷·^x] ?(?:[\d$(]|\Z)|%|percent)|\d")


class _Segment(NamedTuple):
    """A formula or a stretch of prose. Both map their offsets to the field through `source`."""

    source: Math
    is_prose: bool


class _Fragment(NamedTuple):
    """The tokens of one formula or one run of plain-text math."""

    field_name: FieldName
    field: Field
    source: Math
    tokens: Sequence[Token]
    has_plain_syntax: bool
    is_prose: bool = False
    is_start_complete: bool = True
    is_end_complete: bool = True


def extract_statements(note: Note) -> tuple[list[Statement], SymbolTable]:
    """Return the statements in reading order, with `given` first and `verify` last."""
    fields: list[tuple[FieldName, Field]] = [("given", field) for field in note.given]
    fields += [("question", note.question), ("answer", note.answer), ("extra", note.extra)]
    fields += [("verify", field) for field in note.verify]
    fields = [(name, field) for name, field in fields if field.parts]
    defined_letters = frozenset(
        re.findall(r"\b([a-zA-Z]) ?=", f"{note.question.text.value} {note.answer.text.value}")
    )
    fragments = [
        it for name, field in fields for it in _find_fragments(name, field, defined_letters)
    ]
    symbols = build_symbol_table((it.tokens, it.has_plain_syntax) for it in fragments)
    return [it for fragment in fragments for it in _parse_fragment(fragment, symbols)], symbols


def _parse_fragment(fragment: _Fragment, symbols: SymbolTable) -> Iterator[Statement]:
    clauses = parse_clauses(fragment.tokens, symbols, is_plain=fragment.has_plain_syntax)
    for clause in clauses:
        span = clause.operands[0].span.start, clause.operands[-1].span.end
        yield Statement(
            clause,
            fragment.field_name,
            fragment.field,
            fragment.source,
            *fragment.source.get_source_span(*span),
            fragment.is_prose,
            fragment.is_start_complete or clause is not clauses[0],
            fragment.is_end_complete or clause is not clauses[-1],
        )


def _find_fragments(name: FieldName, field: Field, letters: frozenset[str]) -> Iterator[_Fragment]:
    segments = [None, *_list_segments(field), None]
    for previous, segment, following in zip(segments, segments[1:], segments[2:], strict=False):
        if segment is None:
            continue
        source = segment.source
        if segment.is_prose:
            text = source.tex
            first, last = len(text) - len(text.lstrip(" $")), len(text.rstrip(" "))
            for tokens, has_start, has_end in find_runs(text, letters):
                if _is_list_marker(field, *source.get_source_span(tokens[0].start, tokens[-1].end)):
                    continue
                has_start &= not (previous and tokens[0].start <= first)
                has_end &= not (following and tokens[-1].end >= last)
                yield _Fragment(name, field, source, tokens, True, True, has_start, has_end)
        else:
            is_hidden = name in ("given", "verify")
            has_start = source.display or not _continues_into(previous, source)
            has_end = source.display or not _continues_after(source, following)
            formula_tokens = tokenize(source.tex, is_plain=is_hidden)
            yield _Fragment(
                name, field, source, formula_tokens, is_hidden, False, has_start, has_end
            )


def _is_list_marker(field: Field, start: int, end: int) -> bool:
    """Return True for the number that starts an item of an ordered list."""
    text = field.text.value
    is_first_on_line = not text[text.rfind("\n", 0, start) + 1 : start].strip()
    is_numbered = text[start:end].isdecimal() and text[end : end + 2] in (". ", ") ")
    return is_first_on_line and is_numbered and len(_LIST_MARKER.findall(text)) > 1


def _list_segments(field: Field) -> Iterator[_Segment | None]:
    """Yield the parts with their clozes filled in. None stands for code and media."""
    runs = groupby(flatten_clozes(field.parts), lambda it: type(it) is Prose and not it.code)
    for is_prose, parts in runs:
        if not is_prose:
            yield from (_Segment(part, False) if type(part) is Math else None for part in parts)
            continue
        pieces = [part for part in parts if type(part) is Prose]
        offsets = (at for it in pieces for at in range(it.start, it.start + len(it.text)))
        text = "".join(piece.text for piece in pieces)
        yield _Segment(
            Math(text, pieces[0].start, origin=tuple(offsets) if pieces[1:] else ()), True
        )


def _continues_into(previous: _Segment | None, formula: Math) -> bool:
    if previous is None or not previous.is_prose:
        return previous is not None
    words = previous.source.tex
    if not words.strip(" "):
        return formula.tex.lstrip().startswith(("+", "-"))
    is_list_marker = previous.source.start == 0 and len(words) < 3
    return not is_list_marker and bool(_OPERATOR_BEFORE.search(words, max(len(words) - 8, 0)))


def _continues_after(formula: Math, following: _Segment | None) -> bool:
    if following is None or not following.is_prose:
        return following is not None
    is_sentence_end = formula.tex.endswith((".", ","))
    return not is_sentence_end and bool(_OPERATOR_AFTER.match(following.source.tex))
