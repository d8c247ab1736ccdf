"""Building a `Note` from a `RawNote`, with no I/O."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from flashgen.core import limits
from flashgen.core.diagnostic import IGNORABLE_RULES, Diagnostic, make_diagnostic, suggest_spelling
from flashgen.core.hashing import compute_digest
from flashgen.core.patterns import compile_lazily
from flashgen.core.source_text import SourceText
from flashgen.model.cards import get_deletions
from flashgen.model.data_nodes import DataNode, SequenceNode
from flashgen.model.data_values import (
    make_bad_value_diagnostic,
    read_flag,
    read_keys,
    read_named,
    read_tags,
    read_text,
    read_texts,
)
from flashgen.model.field_parser import parse_field
from flashgen.model.formula import read_formula
from flashgen.model.keys import CARD_KEYS, get_spellings
from flashgen.model.note import Note
from flashgen.model.parts import EMPTY_FIELD, Field, Math, Media, flatten_clozes
from flashgen.model.raw_note import Header, RawNote
from flashgen.tex.macros import Macros, add_optional_macros, find_command_names

_CARD_SPELLINGS = get_spellings(CARD_KEYS)
_DELIMITED = compile_lazily(r"\s*(\$\$?|\\[(\[])([^$]*?)(\$\$?|\\[)\]])\s*")
_MARKUP = compile_lazily(r"\\[a-zA-Z]+|\{\{c\d+::|['’]")
_WORD = compile_lazily(r"[^\W_]+")
_STOP_WORDS = frozenset(
    ["a", "an", "and", "are", "do", "does", "for", "how", "in", "is", "of", "the", "to", "what"]
)


def read_note(raw_note: RawNote, diagnostics: list[Diagnostic]) -> Note:
    """Return as much of the note as can be read, adding each problem to `diagnostics`."""
    header, node = raw_note.header, raw_note.node
    values = read_keys(node, _CARD_SPELLINGS, diagnostics)
    ignore = tuple(_read_ignored_rules(values["ignore"], diagnostics)) if "ignore" in values else ()
    has_own_commands = any(rule.value == "unknown-command" for rule in ignore)
    macros = header.macros if has_own_commands else add_optional_macros(header.macros)
    is_cloze = "cloze" in values
    question = _read_field(values, "cloze" if is_cloze else "question", macros, diagnostics)
    answer = _read_field(values, "answer", macros, diagnostics)
    extra = _read_field(values, "extra", macros, diagnostics)
    id_text = read_text(values.get("id"), "id", diagnostics)
    own_tags = read_tags(values.get("tags"), diagnostics)
    source = read_text(values.get("source"), "source", diagnostics)
    default_id = "" if id_text or header.is_prose else derive_id(question.text.value)
    note = Note(
        id=" ".join(id_text.value.split()) if id_text else default_id,
        has_id=id_text is not None,
        line=node.line,
        column=node.column,
        deck=header.deck,
        tags=tuple(dict.fromkeys(header.tags + own_tags)) if own_tags else header.tags,
        is_cloze=is_cloze,
        reverse=read_flag(values.get("reverse"), "reverse", diagnostics),
        question=question,
        answer=answer,
        extra=extra,
        macros=macros,
        given=_read_formulas(values, "given", macros, diagnostics, header.given),
        verify=_read_formulas(values, "verify", macros, diagnostics),
        where=_read_formulas(values, "where", macros, diagnostics),
        vary=tuple(read_named(values.get("vary"), "z: -3 to 3", diagnostics)),
        plot=values.get("plot"),
        definitions=header.definitions,
        task=read_text(values.get("task"), "task", diagnostics),
        is_draft=read_flag(values.get("draft"), "draft", diagnostics),
        source=source.value.strip() if source else "",
        ignore=ignore,
    )
    if is_cloze:
        diagnostics += _check_clozes(note, values, diagnostics)
    elif not header.is_prose:
        diagnostics += _check_required_fields(note, values)
    return note


def build_description_note(header: Header, text: SourceText, diagnostics: list[Diagnostic]) -> Note:
    """Return a note whose only field is the deck description `text`, for the checker."""
    macros = add_optional_macros(header.macros)
    return Note(
        id="", has_id=False, line=text.line, column=text.column, deck=header.deck, tags=(),
        is_cloze=False, reverse=False, question=EMPTY_FIELD, extra=EMPTY_FIELD,
        answer=parse_field(text, macros, diagnostics), macros=macros,
        given=_read_formulas({}, "given", macros, diagnostics, header.given),
    )  # fmt: skip


def derive_id(question: str) -> str:
    """Return a slug and a short hash of `question`."""
    words = _WORD.findall(_MARKUP.sub("", question[:300]).lower())
    slug = "-".join([word for word in words if word not in _STOP_WORDS][:4])[:32].rstrip("-")
    return f"{slug or 'card'}-{compute_digest(question.strip())[:4]}"


def parse_formula_field(text: SourceText, macros: Macros, diagnostics: list[Diagnostic]) -> Field:
    """Parse `text` as one formula, with or without delimiters."""
    delimited = _DELIMITED.fullmatch(text.value)
    start, end = delimited.span(2) if delimited else (0, len(text.value))
    math = read_formula(Math(text.value[start:end], start), text, macros, diagnostics)
    return Field(text, (math,), find_command_names(text.value))


def _read_field(
    values: dict[str, DataNode], key: str, macros: Macros, diagnostics: list[Diagnostic]
) -> Field:
    text = read_text(values[key], key, diagnostics) if key in values else None
    return parse_field(text, macros, diagnostics, clozes=key == "cloze") if text else EMPTY_FIELD


def _read_formulas(
    values: dict[str, DataNode],
    key: str,
    macros: Macros,
    diagnostics: list[Diagnostic],
    header_texts: tuple[SourceText, ...] = (),
) -> tuple[Field, ...]:
    texts = (*header_texts, *read_texts(values.get(key), key, diagnostics))
    return tuple([parse_formula_field(text, macros, diagnostics) for text in texts])


def find_media_parts(fields: tuple[Field, ...]) -> list[tuple[Field, Media]]:
    return [
        (field, part)
        for field in fields
        if "[" in field.text.value
        for part in flatten_clozes(field.parts, hints=True)
        if isinstance(part, Media)
    ]


def _read_ignored_rules(node: DataNode, diagnostics: list[Diagnostic]) -> Iterator[SourceText]:
    """Read `rule: reason` as a mapping or as text, alone or in a list."""
    example = "wrong-value: the mistake is the lesson"
    for item in node.items if isinstance(node, SequenceNode) else [node]:
        if isinstance(item, SourceText):
            name, reason, *_ = *re.split(r"[\s:,]+", item.value.strip(), maxsplit=1), ""
            reasons = [(replace(item, value=name), reason)]
        else:
            pairs = read_named(item, example, diagnostics)
            reasons = [
                (key, value.value if isinstance(value, SourceText) else "") for key, value in pairs
            ]
        for rule, reason in reasons:
            if rule.value.lower() not in IGNORABLE_RULES:
                hint = (
                    suggest_spelling(rule.value, IGNORABLE_RULES)
                    or f" Those are {', '.join(IGNORABLE_RULES)}."
                )
                diagnostics.append(
                    make_bad_value_diagnostic(rule, f"this is no rule that can be ignored.{hint}")
                )
            elif not reason.strip():
                diagnostics.append(
                    make_bad_value_diagnostic(rule, f"give the reason too, as in `{example}`")
                )
            else:
                yield replace(rule, value=rule.value.lower())


def _check_required_fields(note: Note, values: dict[str, DataNode]) -> list[Diagnostic]:
    missing_keys = [
        key
        for key, field in (("question", note.question), ("answer", note.answer))
        if field is EMPTY_FIELD and isinstance(values.get(key), SourceText | None)
    ]
    if not missing_keys:
        return []
    message = (
        f"this card has no {' and no '.join(missing_keys)}. Add `{missing_keys[0]}:` with its text"
    )
    return [Diagnostic("incomplete-card", message, note.line, note.column)]


def _check_clozes(
    note: Note, values: dict[str, DataNode], earlier_diagnostics: list[Diagnostic]
) -> list[Diagnostic]:
    problems = [
        make_bad_value_diagnostic(
            values[key], f"a cloze card has no `{key}`. Text for its back goes in `extra`"
        )
        for key in ("question", "answer", "reverse")
        if key in values and (key != "reverse" or note.reverse)
    ]
    cloze, deletions = values["cloze"], get_deletions(note.question.parts)
    if not isinstance(cloze, SourceText) or any(
        diagnostic.rule == "bad-cloze" for diagnostic in earlier_diagnostics
    ):
        return problems
    if not deletions:
        message = "nothing is hidden here. Mark what to hide as `{{c1::this}}`"
    elif min(deletions) < 1 or max(deletions) > limits.MAX_CLOZE_NUMBER:
        message = f"Anki numbers clozes from 1 to {limits.MAX_CLOZE_NUMBER}"
    elif not all(text.strip("{} \0") for text in deletions.values()):
        message = "a cloze here hides nothing. Fill it or delete it"
    else:
        return problems
    return [*problems, make_diagnostic("bad-cloze", message, cloze)]
