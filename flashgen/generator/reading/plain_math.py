"""Converts math that is typed as plain text to LaTeX.

A formula is printed from its expression tree. One that the tree can't hold whole is transliterated.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from flashgen.algebra.errors import ParseError
from flashgen.algebra.parser.formula import build_symbol_table, parse_clauses
from flashgen.algebra.parser.tokens import TEXT_PREFIX, SymbolTable
from flashgen.algebra.tex_printing import format_tex
from flashgen.analysis.prose import Run, find_runs
from flashgen.core.strings import splice
from flashgen.generator.reading.code_blocks import is_plain_formula, is_tex_formula
from flashgen.generator.reading.formula_fragments import join_fragments
from flashgen.generator.reading.masked_text import (
    CODE,
    INLINE,
    LIST_MARKER,
    MATH,
    FormulaTable,
    Line,
)
from flashgen.generator.reading.plain_spans import SUBSCRIPTS, SUPERSCRIPTS, find_formula_spans
from flashgen.generator.reading.plain_symbols import normalize_symbols
from flashgen.generator.reading.transliteration import transliterate_formula
from flashgen.tex.commands import GREEK_LETTERS

_GREEK_NAME = re.compile(rf"(?<![^\W\d])(?:{'|'.join(GREEK_LETTERS)})(?![^\W_]|-[a-z]{{2}})")
_DOT_PRODUCT = re.compile(r"(?<=[\w)|]) \. (?=[\w(|])")
_UNSPACED_DOT = re.compile(r"(?<== [a-z])\.(?=[a-z]\b(?!\.))|(?<=\b[a-z])\.(?=[a-z](?:\^| = ))")
# The parser would expand dots to a series, drop a set's notation and read `a[i]` as a product,
# so each is parsed as a letter.
_OPAQUE = re.compile(
    r"(?<=[-+,] )(?:\.\.\.|…)|\{([^{}:|]{1,30}) ?[:|] ([^{}]{1,80})\}"
    r"|(?<![a-zA-Z_])(?!(?:E|Var|Cov)\[)(?P<array>[a-zA-Z]{1,12})(?P<number>\d?)"
    r"(?P<indexes>(?:\[[^\[\]^{}%#&]{1,20}\])+)"
)
_OPAQUE_LETTERS = "ϘϙϚϛϞϟϠϡ"
_MATH_SYNTAX = re.compile(r"[=<>≤≥≠≈∈⊂⊆^_·√∑∫|∪∩α-ωΑ-Ωϵϕ²³Ϙ-ϡ]|\b[a-zA-Z]\(|\w [-+*/] \w|\)/")
# `a` and `A` are letters only where an article can't be.
_LETTER = re.compile(
    r"(?<![\w'’.\\/&-])(?:[b-zB-HJ-Zα-ωΑ-Ω]|(?<=[a-z,] )A|[aA](?=[,.;]| (?:and|or|is|be|in|of) "
    r"| [a-z]{3,}s (?:to )?[b-zB-Z]\b))"
    r"(?:_\w|(?<=[a-zα-ω])\d)?(?![\w'’/&(#]|\+\+|\.\w|\)(?<=\(.\)))"
)
# After an operator, `a` is a coefficient and no article.
_COEFFICIENT = re.compile(r"(?<=[=<>+] )a (?=[a-zA-Z]\(|[b-z]\b)|^a (?=[a-z]\d?\(\w\) [-+] [b-z] )")
# In a line whose phrases a dash separates, the dash after `of U` is no minus sign.
_PHRASE_DASH = re.compile(r"[\w)] - [A-Z][a-z]+ [a-z]")
_DASH_AFTER_OBJECT = re.compile(r"(\b(?:of|over|in|on) [A-Z]) - (?=[A-Z][(:])")
_DIVISIBILITY = re.compile(r"(?<![\S])([a-z])\|(?=[a-z(])(?![^ ]*\|)")
_LITERAL_SET = re.compile(r"(?<![\w_^\\])\{((?:[a-zA-Z]|\d+)(?:, ?(?:[a-zA-Z]|\d+|\.\.\.))+)\}")
# `xi` is `x_i` in notes that also write it so.
_INDEXED_LETTER = re.compile(r"\b[a-zA-Z]_[ijk]\b")
_JOINED_INDEX = re.compile(r"\b(?!pi|[Hh]i|[Oo]k|[Aa]i)[a-zA-Z][ijk]\b(?![.)])")
# After `p1`, `pi` is a term of the same sequence.
_NUMBERED_P = re.compile(r"\bp_?[12]\b.{0,80}(?:\.\.\.|…)")
# In `a +m b`, the letter may be a subscript of the operator or a factor.
_INDEXED_OPERATOR = re.compile(r"[\w)] [+*∙·][a-z] [a-z(](?![a-z])")
# In such notes, `*` is an operation of its own and no multiplication.
_ABSTRACT_OPERATOR = re.compile(r"\([A-Z], ?\*\)|binary operat")
_INFIX_STAR = re.compile(r"(?<=[\w)¹] )\*(?= [\w(])|(?<=[\w)])\*(?=[\w(])")
_UNION = re.compile(r"(?:(?<=\b[A-ZΑ-Ω])|(?<=[A-Z]\d)|(?<=[)}])) U (?=[A-ZΑ-Ω]\d?\b|[({])")
_INNER_PRODUCT = re.compile(r"<(\w{1,3}, ?\w{1,3})>")
# Without one of these, a span of letters and numbers may be prose.
_FORMULA_SYNTAX = re.compile(
    r"\{\w, [^{}]{1,40}\}"
    r"|[=<>≤≥≠≈≡∈∉⊂⊆→⇒∗^_∪∩×√∑∫⟨¬∧∨⊨⊢∘⊊⌊⌈]|[a-zA-Zα-ω][(\[]|[Α-ω]\*|\S [~|+] [\w(]|\{.*:|\|\w\|"
    r"|\b[a-z][-+]\d|\b[A-Z]-[A-Z]\b|\([^\W\d](?:, ?[^\W\d])+\)"
    rf"|(?<![^\W\d])[^\W\d][{SUBSCRIPTS}{SUPERSCRIPTS}]"
)
# In `deviation of v = v - m`, the left side is the whole phrase.
_OPERAND_OF_NAME = re.compile(r"(?<=[a-z] of )[a-zA-Z](?= = )")
_CALL_IN_EXPONENT = re.compile(r"\^([Α-ωϕfgh]\([^()]*\))")
_ROOT_EXPONENT = re.compile(r"\^(1/\d)")  # since nobody writes the power 1
_LONE_LETTER = re.compile(r"(?<![^\W\d_])[^\W\d_](?![^\W\d_])")
_ONLY_FORMULA = re.compile(rf"\s*({INLINE})\s*\|?([.,;]?)")
_WHOLE_FORMULAS = re.compile(rf"{INLINE}(?:,? (?:(?:for|all|in|and|or|if|iff|where) )*{INLINE})*")
_MARKER = re.compile(rf"\s*{LIST_MARKER}")
# The tree drops the brackets of `(x)`, which may be a label, and those of `E_key(m)`.
_DROPPED_BRACKETS = re.compile(
    r"(?:^|(?<=[=<>]) ?)\([^\W\d]\w*\)(?: |$)|[a-zA-Z]_[a-z]{2,}\("
    r"|^\(\d\) \w"
)
_OPERAND_GROUP = re.compile(r"(?<=[-+*·] )\((?!mod)|(?<![\w^])\([^()]*\)(?= [-+*·] )")
_MAX_LINE_LENGTH = 2_000


class PlainMathConverter:
    def __init__(self, formulas: FormulaTable) -> None:
        self._formulas = formulas
        self._letters: set[str] = set()  # the symbols of the formulas converted so far

    def convert_lines(self, lines: list[Line]) -> list[Line]:
        indexed = {it for line in lines for it in _INDEXED_LETTER.findall(line.text)}

        if any(_ABSTRACT_OPERATOR.search(it.text) for it in lines):
            lines = [it._replace(text=_INFIX_STAR.sub("∗", it.text)) for it in lines]

        def insert_underscore(match: re.Match[str]) -> str:
            return symbol if (symbol := "_".join(match[0])) in indexed else match[0]

        def convert_line(line: Line) -> Line:
            marker, text = _MARKER.match(line.text), _JOINED_INDEX.sub(insert_underscore, line.text)
            if marker:
                return line._replace(text=marker[0] + self._convert_formulas(text[marker.end() :]))
            converted = self._convert_formulas(text)
            is_changed = converted != text
            return line._replace(text=self._display_only_formula(converted) if is_changed else text)

        converted = list(map(convert_line, lines))
        return [self._complete_line(line) for line in converted]

    def _complete_line(self, line: Line) -> Line:
        """Convert the letters and code spans, which depends on the symbols of the whole text."""
        if _INDEXED_OPERATOR.search(line.text):
            return line
        text = re.sub(CODE, self._convert_code_span, self._convert_letters(line.text))
        if re.fullmatch(rf"\s*{CODE}\.?", line.text):
            text = self._display_only_formula(text)
        marker = _MARKER.match(text)
        start = marker.end() if marker else 0
        if len(text) <= _MAX_LINE_LENGTH:
            text = text[:start] + join_fragments(text[start:], self._formulas)
        return line._replace(text=text)

    def _display_only_formula(self, text: str) -> str:
        if not (match := _ONLY_FORMULA.fullmatch(text)):
            return text
        tex = self._formulas.get_tex(match[1])
        return self._formulas.add_formula(tex, is_display=True) + match[2]

    def _convert_code_span(self, placeholder: re.Match[str]) -> str:
        """Return the formula that a code span holds, unless a part of it would stay plain."""
        code = self._formulas.get_tex(placeholder[0]).strip("` ")
        if code in self._letters:
            return self._convert_letters(code) if code not in "aAI" else placeholder[0]
        if is_tex_formula(code):
            return self._formulas.add_formula(code)
        if not is_plain_formula(code):
            return placeholder[0]
        text = join_fragments(self._convert_letters(self._convert_formulas(code)), self._formulas)
        return text if _WHOLE_FORMULAS.fullmatch(text) else placeholder[0]

    def _convert_formulas(self, text: str) -> str:
        if len(text) > _MAX_LINE_LENGTH or _INDEXED_OPERATOR.search(text):
            return text
        if _NUMBERED_P.search(text):
            text = re.sub(r"\bpi\b", "p_i", text)
        if _PHRASE_DASH.search(text):
            text = _DASH_AFTER_OBJECT.sub(r"\1; ", text)
        text = _DIVISIBILITY.sub(r"\1 | ", _COEFFICIENT.sub("a*", normalize_symbols(text)))
        normalized = re.sub(r"\bXi\b", "X_i", text)  # which is seldom the Greek letter
        normalized = _DOT_PRODUCT.sub(" · ", _GREEK_NAME.sub(self._replace_greek_name, normalized))
        normalized = _UNSPACED_DOT.sub("·", normalized)
        normalized = _UNION.sub(" ∪ ", normalized).replace(" != ", " ≠ ")  # which is no factorial
        if not (_MATH_SYNTAX.search(normalized) or _FORMULA_SYNTAX.search(normalized)):
            return _LITERAL_SET.sub(self._convert_literal_set, text)
        normalized = _ROOT_EXPONENT.sub(r"^(\1)", normalized)
        normalized = _CALL_IN_EXPONENT.sub(r"^(\1)", normalized)
        normalized = _OPERAND_OF_NAME.sub(lambda it: self._formulas.add_formula(it[0]), normalized)
        # A tree's run may be longer than a span, as with a unit, so trees are printed by line.
        text = self._transliterate_spans(_INNER_PRODUCT.sub(r"⟨\1⟩", normalized), skips_trees=True)
        return self._transliterate_spans(self._print_trees(text), skips_trees=False)

    def _transliterate_spans(self, text: str, *, skips_trees: bool) -> str:
        edits = []
        is_table_row = text.lstrip().startswith("| ")
        for start, end in () if is_table_row else find_formula_spans(text):
            span = text[start:end]
            if not (_FORMULA_SYNTAX.search(span) and re.search(r"[^\W\d_]", span)):
                continue
            if not (skips_trees and re.fullmatch(rf"{INLINE}\|?", self._print_trees(span))):
                self._letters.update(_LONE_LETTER.findall(span))
                edits.append((start, end, self._formulas.add_formula(transliterate_formula(span))))
        return splice(text, edits)

    def _convert_literal_set(self, match: re.Match[str]) -> str:
        return self._formulas.add_formula(rf"\{{{match[1]}\}}")

    def _print_trees(self, text: str) -> str:
        """Replace each run of `text` that has an expression tree with that tree's formula."""
        atoms: dict[str, tuple[str, str]] = {}  # each opaque letter's source and TeX

        def replace_opaque(match: re.Match[str]) -> str:
            tex = self._convert_set(match[1], match[2]) if match[1] else r"\dots"
            tex = _format_array_element(match) if match["array"] else tex
            if not tex or len(atoms) == len(_OPAQUE_LETTERS):
                return match[0]
            letter = _OPAQUE_LETTERS[len(atoms)]
            atoms[letter] = match[0], tex
            return letter

        masked = _OPAQUE.sub(replace_opaque, _LITERAL_SET.sub(self._convert_literal_set, text))
        edits = list(self._find_formulas(masked, {it: tex for it, (_, tex) in atoms.items()}))
        masked = splice(masked, edits)
        for letter, (source, tex) in atoms.items():
            masked = masked.replace(
                letter, self._formulas.add_formula(tex) if "{" in source else source
            )
        return masked

    def _replace_greek_name(self, match: re.Match[str]) -> str:
        """A name is a word in `the gamma function`, and a symbol in a line that has math."""
        is_word = re.match(r" (?:function|distribution|rays?|method)", match.string[match.end() :])
        has_math = (
            re.search(r"[=<>^_]| [-+*/.] |[a-z]\(", match.string) or match[0] in self._letters
        )
        if is_word or not has_math:
            return match[0]
        self._letters.add(match[0])
        return GREEK_LETTERS[match[0]]

    def _convert_set(self, member: str, condition: str) -> str:
        parts = [[_format_run(run) for run in find_runs(f"({it})")] for it in (member, condition)]
        if re.fullmatch(r"\w ?", member):
            parts[0] = [member.strip()]
        if any(len(part) != 1 or not part[0] for part in parts):
            return ""
        return rf"\{{{parts[0][0]} : {parts[1][0]}\}}"

    def _find_formulas(self, text: str, atoms: dict[str, str]) -> Iterator[tuple[int, int, str]]:
        position, spans = 0, list(find_formula_spans(text)) if "+" in text else []
        for run in find_runs(re.sub(f"[«»]|{MATH}", ";", text)):
            tokens = run.tokens
            while tokens and (tokens[-1].text[0] == TEXT_PREFIX or tokens[-1].text in ("|", "+")):
                if tokens[-1].text == "|" and [it.text for it in tokens].count("|") % 2 == 0:
                    break
                tokens = tokens[:-1]
            start, end = (tokens[0].start, tokens[-1].end) if tokens else (0, 0)
            if start < position or not _MATH_SYNTAX.search(text, start, end):
                continue
            # The tree would drop the `+` of `sa + tb` if it took `sa` for a word.
            is_truncated = text[start] == "+" and any(first < start < last for first, last in spans)
            is_argument = text[start] == "(" and text[start - 1 : start].isalpha()
            is_lossy = is_truncated or is_argument or _DROPPED_BRACKETS.search(text[start:end])
            tex = "" if is_lossy else _format_run(run._replace(tokens=tokens))
            if tex and not _has_lost_grouping(text[start:end], tex):
                self._letters.update(_LONE_LETTER.findall(text[start:end]))
                position = end
                yield start, end, self._formulas.add_formula(tex.translate(str.maketrans(atoms)))

    def _convert_letters(self, text: str) -> str:
        def convert_letter(match: re.Match[str]) -> str:
            if not self._letters and match[0].isascii():
                return match[0]
            tex = _format_run(next(find_runs(f"({match[0]})"), Run([], True, True)))
            return self._formulas.add_formula(tex) if tex else match[0]

        return _LETTER.sub(convert_letter, text)


def _has_lost_grouping(source: str, tex: str) -> bool:
    """The tree drops the brackets of `(a + b) + c`, which the statement may be about."""
    group_count = len(_OPERAND_GROUP.findall(source))
    is_regrouped = "/" not in source and group_count > tex.count("(")
    sides = tex.split(" = ")
    return "∗" in source or is_regrouped or len(set(sides)) < len(sides)


def _format_array_element(match: re.Match[str]) -> str:
    name = rf"\mathrm{{{match['array']}}}" if match["array"][1:] else match["array"]
    return name + (match["number"] and f"_{match['number']}") + match["indexes"]


def _format_run(run: Run) -> str:
    """Return the TeX of `run`, or "" if it is not one formula that the tree represents fully."""
    tokens = run.tokens
    # As a call, `p(x)` keeps its brackets, whether it is a function's value or a product.
    functions = {a.text for a, b in pairwise(tokens) if a.text.isalpha() and b.text == "("}
    symbols = build_symbol_table([(tokens, True)])
    symbols = SymbolTable(symbols.names, symbols.functions | functions)
    clauses = parse_clauses(tokens, symbols, is_plain=True)
    try:
        return format_tex(clauses[0].expression) if len(clauses) == 1 else ""
    except ParseError:
        return ""
