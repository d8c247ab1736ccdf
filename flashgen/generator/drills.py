"""Generalizes a worked example to a `vary` drill, by replacing its inputs with variables.

A numeral in the working need not be the input that it equals. So several generalizations are
tried, and one is kept only if the checker verifies each variant's answer against its question.
"""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import islice

from flashgen.generator.drafting.formula_clozes import split_formula
from flashgen.generator.verification import check_notes
from flashgen.model.imported_note import ImportedNote
from flashgen.model.spans import find_spans

# An exponent and a subscript are part of the problem's form, but the bound of an integral is not.
_NUMERAL = re.compile(
    r"(?P<bound>\\(?:int|sum|prod)_(?:\w|\{[^{}]*\})\^)(?P<limit>\d)|[_^](?:\d|\{-?\d+\})"
    r"|(?<![\d.])(?P<value>\d+(?:\.\d+)?)"
)
_UNIT_IN_FORMULA = re.compile(r"(?:\s|\\[,; ])*\\(?:text|mathrm)\{.*|(?<=\d) ?[a-zA-Z]{1,2}$")
_UNIT_AFTER_FORMULA = re.compile(r"\A(?: [^\s.,]{1,12}){1,3}(?=\.?\Z)")
_MAX_VARIABLE_COUNT = 4
_MAX_ATTEMPT_COUNT = 5


def make_drill(example: ImportedNote) -> ImportedNote | None:
    for drill in islice(_generate_candidates(example), _MAX_ATTEMPT_COUNT):
        [result] = check_notes([drill])
        if result.is_verified and not result.problems:
            return drill
    return None


def _generate_candidates(example: ImportedNote) -> Iterator[ImportedNote]:
    spans = [span for span in find_spans(example.answer) if span.kind in ("inline", "display")]
    if not spans:
        return
    *operands, result = _split_chain(example.answer[spans[-1].inner_start : spans[-1].inner_end])
    result, inner_unit = _UNIT_IN_FORMULA.sub("", result), "".join(_UNIT_IN_FORMULA.findall(result))
    outer_unit = "".join(_UNIT_AFTER_FORMULA.findall(example.answer[spans[-1].end :]))
    decimals = re.fullmatch(r"-?\d+\.(\d+)", result)
    value_command = rf"\val[{len(decimals[1])}]" if decimals else r"\val"
    names = [it for it in "abckmnpqrsuvw" if not re.search(rf"\b{it}\b", "".join(operands))]
    inputs = [it for it in _find_numerals(example.question) if it not in ("0", "1")]
    steps = [it for it in operands if set(_find_numerals(it)) & set(inputs)]
    for step in steps[1:2] + steps[:1]:
        values = sorted(set(_find_numerals(step)) & set(inputs), key=Decimal)[:_MAX_VARIABLE_COUNT]
        for subset in [values, *([it] for it in values if values[1:])][:3]:
            variables = dict(zip(subset, names, strict=False))
            chain = " = ".join(
                _substitute_variables(it, variables, r"\val{{{}}}")
                for it in dict.fromkeys([operands[0], step])
            )
            value = (
                rf"\boxed{{{value_command}{{{_substitute_variables(step, variables, '({})')}}}}}"
            )
            relation = r"\approx" if decimals else "="
            yield example._replace(
                question=_substitute_variables(example.question, variables, r"\val{{{}}}"),
                answer=f"${chain} {relation} {value}{inner_unit}${outer_unit}",
                vary=tuple(_choose_ranges(variables)),
                origin=f"drill {example.origin}",
            )


def _split_chain(tex: str) -> list[str]:
    operands = []
    while sides := split_formula(tex):
        operands.append(sides[0])
        tex = sides[1]
    return [*operands, tex]


def _find_numerals(text: str) -> list[str]:
    return [it for match in _NUMERAL.finditer(text) if (it := match["limit"] or match["value"])]


def _substitute_variables(text: str, variables: Mapping[str, str], template: str) -> str:
    def replace_numeral(match: re.Match[str]) -> str:
        name = variables.get(match["limit"] or match["value"] or "")
        if not name:
            return match[0]
        return (
            f"{match['bound']}{{{template.format(name)}}}"
            if match["bound"]
            else template.format(name)
        )

    return _NUMERAL.sub(replace_numeral, text)


def _choose_ranges(variables: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yield a range around each value. Integers keep their order, and a probability stays one."""
    previous_name, previous_value = "", Decimal(0)
    for text, name in variables.items():
        value = Decimal(text)
        if "." in text:
            unit = Decimal(1).scaleb(-len(text.partition(".")[2]))
            low, high = (
                max((value / 2).quantize(unit), unit),
                (value * 3 / 2).quantize(unit) + 2 * unit,
            )
            yield name, f"{low} to {min(high, 1 - unit) if value < 1 else high}"
            continue
        gap = int(value - previous_value)
        prefix = f"{previous_name} + " if previous_name else ""
        yield (
            name,
            f"{prefix}{max(gap // 2, 1 if prefix else 2)} to {prefix}{gap + max(gap // 2, 4)}",
        )
        previous_name, previous_value = name, value
