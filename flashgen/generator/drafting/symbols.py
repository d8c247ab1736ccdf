"""Names the symbols that a card uses and that the notes introduced before it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from flashgen.generator.drafting.context import is_dependent
from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.formula_clozes import split_formula
from flashgen.generator.drafting.formula_symbols import (
    FormulaSymbols,
    list_bound_symbols,
    parse_symbols,
)
from flashgen.generator.drafting.generality import starts_example
from flashgen.generator.drafting.grammar import (
    FUNCTION_WORD,
    VERB,
    add_indefinite_article,
    is_adjective,
    list_stems,
)
from flashgen.generator.drafting.wording import (
    count_words,
    has_reference,
    is_assumption,
    remove_connectives,
)
from flashgen.generator.reading.blocks import Block
from flashgen.generator.reading.masked_text import (
    DISPLAY,
    INLINE,
    LIST_MARKER,
    MATH,
    FormulaTable,
    capitalize_text,
    normalize_text,
    remove_emphasis,
)
from flashgen.generator.reading.sentences import Sentence, flatten_sentences

_NOUN_WORD = (
    rf"(?!{FUNCTION_WORD}|(?:following|same|form|case|equation|formula|expression|value|above"
    r"|like|implies|say|write|define|denote|call|get|obtain|know|see|means|using|iff|only|just"
    r"|plus|times|whether|unique|single|particular|(?:an)?other|containing)\b)[a-z][\w'’-]*"
)
_NOUN = (
    rf"(?:{INLINE}[ -])?{_NOUN_WORD}(?: {_NOUN_WORD}){{0,3}}(?<![a-z]{{3}}ing)(?<![a-z]ed)"
    r"(?<!ly)(?<![^su]s)"
)
_EXPLICIT_DECLARATION = re.compile(
    rf"(?:Let|let|where|Here,?|and|Suppose(?: that)?|Throughout[\w ]*,?) (?P<symbol>{INLINE})"
    r" (?:will )?(?:be|is|denotes?) "
    rf"(?P<noun>(?:an?|the) {_NOUN}(?: (?:of|on|over|in) (?:{_NOUN}|{INLINE}))?)"
    r"(?=[.,;]| and| with| then)"
)
_DECLARATIONS = (
    _EXPLICIT_DECLARATION,
    re.compile(rf"\b(?P<noun>(?:[Aa]n?|[Ee]very|[Aa]ny) {_NOUN}) (?P<symbol>{INLINE})(?![-\w])"),
    re.compile(rf"(?P<symbol>{INLINE}) is called (?P<noun>an? {_NOUN})(?=\.)"),
    re.compile(
        rf"^(?P<noun>An? {_NOUN}) is an? (?:ordered )?(?:pair|triple|tuple) (?P<symbol>{INLINE})"
    ),
)
# `cost function: A function f …` declares a cost function.
_SPECIALIZING_ENTRY = re.compile(r"^([\w -]+ (\w+)): (An? )\2\b")
_ABBREVIATIONS = re.compile(
    rf"(?:[Ww]rite|[Dd]efine|[Ll]et|[Ss]et|[Pp]ut):? ((?:{MATH},? ?(?:and )?)+)(?!be |denote )"
)
# A formula introduces its symbols after a quantifier or a noun, and before `is a`.
_INTRODUCTION = re.compile(
    r"(?:\b(?:(?i:let|suppose|assume|given|fix|consider|for|where|write|denoted(?: by)?|written)"
    rf"|all|any|every|each|some|exists?|an?|two|{_NOUN_WORD})) "
    rf"({MATH}(?:(?:,| and|, and) {MATH}(?= [a-z]|,))*)"
    rf"|((?:{INLINE} and )?{INLINE}) (?:is an?|is the|are|be|an?) "
)
_DESCRIPTION = re.compile(r" (?:as|to be|by|(?:such )?that|which|whose)\b")
_LABEL = re.compile(r"[A-Z][\w'’ ,–-]{2,60}: ")
_NOT_A_LABEL = re.compile(rf"(?:If|For|Let|Given|Suppose|When|In|Then|We)\b|.* {VERB} ")
_NAMED_SYMBOL = re.compile(rf"The \w+ {INLINE} is called")
_STANDING_ASSUMPTION = re.compile(
    r"Throughout|In (?:this|the re\w+ of this) (?:section|chapter|lecture)|From now on"
)
_OWN_ASSUMPTION = re.compile(r"Let|Suppose|Assume")
_HYPOTHESIS = re.compile(r"\bSuppose ")
_VAGUE_NOUN = re.compile(
    r"an? (?:non-?empty )?(?:set|subset|number|function|map|mapping|element|point|pair|triple"
    r"|space)$"
)
_MAX_DISTANCE, _NEAR_DISTANCE = 45, 14  # in lines
_MAX_DECLARATION_COUNT = 3
_MAX_FORMULA_LENGTH = 90
_MAX_SETTING_WORD_COUNT = 30


class _Declaration(NamedTuple):
    line: int
    block: Block
    formula: str = ""  # a placeholder: the symbol, or a formula that starts with it
    noun: str = ""
    sentence: str = ""  # an assumption in prose, which is quoted whole
    is_explicit: bool = True  # False for a mention in passing, such as `a vector x`


class SymbolDeclarations:
    def __init__(self, blocks: list[Block], formulas: FormulaTable) -> None:
        self._formulas = formulas
        self._declarations: dict[str, list[_Declaration]] = defaultdict(list)
        for block in blocks:
            is_local = block.kind in ("example", "solution", "proof") or block.is_after_example
            is_local = is_local or starts_example(block.sentences[0].text)
            for sentence in (
                flatten_sentences(block.sentences) if not is_local or block.kind == "prose" else ()
            ):
                for symbol, declaration in self._find_declarations(block, sentence):
                    is_general = not (is_local or starts_example(sentence.text))
                    if is_general or (declaration.noun and not declaration.is_explicit):
                        self._declarations[symbol].append(declaration)

    def add_declarations(self, draft: Draft) -> Draft:
        """Only the question's own symbols are named on the front, since others may be hints."""
        front, back = list[_Declaration](), list[_Declaration]()
        card = remove_emphasis(f"{draft.question} {draft.answer}")
        known = self._find_introduced_symbols(_NAMED_SYMBOL.sub("", card))
        declared_symbols = self._find_introduced_symbols("".join(re.findall(r"\bLet [^.]*", card)))
        for text, used in ((draft.question, front), (draft.answer, back)):
            parts = list(map(self._parse_placeholder, re.findall(MATH, text)))
            standalone = {it.all[0] for it in parts if len(it.all) == 1}
            symbols = [symbol for it in parts for symbol in it.all]
            for symbol in symbols:
                if symbol in known or len(front) + len(back) == _MAX_DECLARATION_COUNT:
                    continue
                known.add(symbol)
                found = self._select_declaration(symbol, draft, is_standalone=symbol in standalone)
                is_redeclared = found and declared_symbols & self._find_introduced_symbols(
                    found.sentence
                )
                if found and not (is_redeclared or (found.sentence and found.sentence in card)):
                    used += [found] * (found not in front + back)
                    known |= self._find_introduced_symbols(_format_declarations([found]))
                    symbols += self._parse_placeholder(found.formula).all if found.formula else ()
        return draft._replace(
            question=_prepend_text(_format_declarations(front), draft.question),
            answer=_prepend_text(_format_declarations(back), draft.answer),
        )

    def _select_declaration(
        self, symbol: str, draft: Draft, *, is_standalone: bool
    ) -> _Declaration | None:
        declarations = self._declarations.get(symbol, [])
        end = bisect_left(declarations, draft.line, key=lambda it: it.line)
        earlier = [it for it in declarations[max(end - 8, 0) : end] if _is_neutral(it, draft)]
        candidates = [it for it in earlier if _is_in_scope(it, draft)]
        is_prominent = is_standalone or symbol.rstrip("_")[-1].isupper()
        text = f"{draft.question} {draft.answer}"
        if draft.kind != "definition" and _HYPOTHESIS.search(draft.question):
            candidates = [it for it in candidates if draft.line - it.line <= _NEAR_DISTANCE]
            earlier = candidates
        if any(f"wo {it.noun.split()[-1]}s" in text for it in earlier if it.noun):
            return None  # as in `two events`
        if not candidates:
            has_own = _OWN_ASSUMPTION.match(draft.block.sentences[0].text)
            is_subject = is_standalone and symbol[-1].isupper()
            if has_own and draft.block.kind != "prose" and not is_subject:
                return None  # a statement that lists its assumptions is taken to list them all
            return self._generalize_declarations(earlier, draft) if is_prominent else None
        last = candidates[-1]
        if not last.noun and last.formula and not self._has_left_side(text, last.formula):
            return None
        if _VAGUE_NOUN.match(last.noun) and not is_standalone:
            return None
        if last.noun and not (
            symbol.rstrip("_")[-1].isupper() or (is_standalone and last.is_explicit)
        ):
            is_near = draft.block.kind == "prose" and draft.line - last.line <= _NEAR_DISTANCE
            return last if is_near and (last.is_explicit or is_standalone) else None
        # `H = {…}` and `H is called a hyperplane` complete each other.
        for other in candidates[-2:-1]:
            is_equation = other.formula and not other.noun
            if last.noun and is_equation and last.line - other.line <= _NEAR_DISTANCE:
                return last._replace(formula=other.formula)
        return last

    def _has_left_side(self, text: str, equation: str) -> bool:
        """Return True if `text` has what `equation` defines, and not only the same letter."""
        left_side = (split_formula(self._formulas.get_tex(equation)) or [""])[0]
        name = normalize_text(re.sub(r"(?<=_).*", "", left_side))
        return name in normalize_text(self._formulas.restore_text(text))

    def _generalize_declarations(
        self, declarations: list[_Declaration], draft: Draft
    ) -> _Declaration | None:
        """Return the end of the noun that `declarations` share, such as `a vector space`."""
        named = [it for it in declarations if it.noun and not it.noun.startswith("the ")]
        blocks = [it.block for it in named]
        is_local = blocks and blocks[0].section_line == draft.block.section_line
        if not (blocks[1:] or (is_local and blocks[0].kind != "theorem")):
            return None
        nouns = (re.split(r" (?:of|on|over|in) ", it.noun)[0].split()[:0:-1] for it in named)
        shared = takewhile(lambda words: len(set(words)) == 1, zip(*nouns, strict=False))
        noun = " ".join(reversed([words[0] for words in shared]))
        is_whole = named[-1].noun.partition(" ")[2] == noun
        noun = named[-1].noun if is_whole else add_indefinite_article(noun)
        tex = self._formulas.get_tex(named[-1].formula)
        parsed = parse_symbols(tex)
        is_plain = len(parsed.all) == 1 or parsed.is_typing or re.search(r"(?:^|= ?)\(", tex)
        is_specific = " " in noun.strip() and not _VAGUE_NOUN.match(noun)
        return named[-1]._replace(noun=noun) if is_plain and is_specific else None

    def _parse_placeholder(self, placeholder: str) -> FormulaSymbols:
        return parse_symbols(self._formulas.get_tex(placeholder).replace("{{c1::", "{{"))

    def _find_introduced_symbols(self, text: str) -> set[str]:
        symbols: set[str] = set()
        introduced = "".join(a or b for a, b in _INTRODUCTION.findall(remove_emphasis(text)))
        for placeholder in re.findall(MATH, text):
            parsed = self._parse_placeholder(placeholder)
            symbols.update(list_bound_symbols(self._formulas.get_tex(placeholder)))
            is_tuple = placeholder in introduced and re.search(
                r"= ?\(", self._formulas.get_tex(placeholder)
            )
            if is_tuple or parsed.relation in (":", r"\colon"):
                symbols.update(parsed.all)
            elif (
                placeholder in introduced
                or parsed.is_typing
                or (parsed.relation == "=" and len(parsed.head) == 1)
            ):
                symbols.update(parsed.head)
        return symbols

    def _find_declarations(
        self, block: Block, sentence: Sentence
    ) -> Iterator[tuple[str, _Declaration]]:
        text = _SPECIALIZING_ENTRY.sub(r"\3\1", remove_emphasis(sentence.text))
        yield from self._find_equations(block, sentence.line, text)
        for match in (it for pattern in _DECLARATIONS for it in pattern.finditer(text)):
            parsed = self._parse_placeholder(match["symbol"])
            noun = match["noun"]
            if is_adjective(noun) and text.startswith((", or ", ", and "), match.end()):
                continue  # the noun comes after further adjectives
            is_unfinished = _DESCRIPTION.match(text, match.end()) and count_words(noun) == 2
            if is_unfinished or re.search(r" ordered (?:pair|triple)$|tuple$", noun):
                continue  # the noun alone does not say what the symbol is
            if quantifier := re.match(r"(?:[Ee]very|[Aa]ny) ", noun):
                noun = add_indefinite_article(noun[quantifier.end() :])
            # `a line y = mx + c` also introduces `m` and `c`.
            is_equation = parsed.relation == "="
            if parsed.relation == r"\in" and "(" in self._formulas.get_tex(match["symbol"]):
                continue  # `an element f(a) ∈ B` does not say what `f` is
            if parsed.relation == ":" and not re.search(r"(?:function|map\w*|ism|ion|or)$", noun):
                continue  # in `a map on a set f : X → Y`, the noun belongs to another symbol
            is_call = "(" in self._formulas.get_tex(match["symbol"])
            is_explicit = is_equation or is_call or match.re is _EXPLICIT_DECLARATION
            noun = noun[0].lower() + noun[1:]
            declaration = _Declaration(sentence.line, block, match["symbol"], noun, "", is_explicit)
            is_definition = is_equation and len(parsed.head) == 1
            has_parameters = is_definition and re.match(r"Given|Let|Consider", text)
            for symbol in parsed.all if has_parameters else parsed.head[:1] * (not is_equation):
                yield symbol, declaration
        text = remove_connectives(text)
        # The assumptions of a labelled remark end with it.
        if block.kind == "prose" and not block.label and _is_setting(text):
            declaration = _Declaration(sentence.line, block, sentence=text)
            displayed = (self._parse_placeholder(it).all for it in re.findall(DISPLAY, text))
            # The other symbols of `Let x denote …` are only part of its description.
            subject = re.sub(rf"^(Let {INLINE}) denote .*", r"\1", text)
            for symbol in self._find_introduced_symbols(subject).union(*displayed):
                yield symbol, declaration

    def _find_equations(
        self, block: Block, line: int, text: str
    ) -> Iterator[tuple[str, _Declaration]]:
        """Yield the equations that define a set, an abbreviation, or a symbol with an index."""
        abbreviations = re.findall(MATH, "".join(_ABBREVIATIONS.findall(text)))
        for placeholder in dict.fromkeys([*re.findall(DISPLAY, text), *abbreviations]):
            tex, parsed = self._formulas.get_tex(placeholder), self._parse_placeholder(placeholder)
            sides = split_formula(tex) if len(tex) <= _MAX_FORMULA_LENGTH else None
            if not sides or parsed.relation != "=" or len(parsed.head) != 1:
                continue
            if parsed.head[0] in parse_symbols(sides[1]).all:
                continue
            is_abbreviation = placeholder in abbreviations and block.kind != "theorem"
            is_indexed = parsed.head[0].endswith("_") and block.kind == "definition"
            if (
                (is_abbreviation and len(parsed.all) > 1)
                or is_indexed
                or re.match(r"(?:\\left)?\\\{.*(?:[:|]|\\mid|\\colon|\\vert|dots)", sides[1])
            ):
                yield parsed.head[0], _Declaration(line, block, self._formulas.add_formula(tex))


def _is_setting(text: str) -> bool:
    """Return True for an assumption in prose that can be quoted on a card."""
    return (
        is_assumption(Sentence(0, text))
        and bool(re.match(r"(?:Let|Suppose|Assume|Consider|Fix)\b", text))
        and count_words(text) <= _MAX_SETTING_WORD_COUNT
        and not (has_reference(text) or is_dependent(text) or re.search(r"\n|\bwe\b|:$", text))
    )


def _prepend_text(prefix: str, text: str) -> str:
    """Put `prefix` before `text`, but after a label such as `Properties:` that starts it."""
    label = _LABEL.match(text)
    if prefix and label and not _NOT_A_LABEL.match(label[0]):
        return label[0] + _prepend_text(prefix, capitalize_text(text[label.end() :]))
    separator = "\n" if re.match(LIST_MARKER, text) else " "
    return f"{prefix}{separator}{text}".strip()


def _format_declarations(declarations: list[_Declaration]) -> str:
    ordered = sorted(declarations, key=lambda it: it.line)
    clauses = [
        f"{it.formula} be {it.noun}" if it.noun else it.formula for it in ordered if it.formula
    ]
    sentences = [it.sentence for it in ordered if it.sentence]
    return " ".join(sentences + [f"Let {' and '.join(clauses)}."] * bool(clauses))


def _is_neutral(declaration: _Declaration, draft: Draft) -> bool:
    """A passing mention such as `a closed set A` must not restrict or reveal a definition."""
    if declaration.block is draft.block and draft.kind == "theorem" and not declaration.is_explicit:
        return False  # it belongs to another part
    if not declaration.noun:
        return True
    if draft.kind != "definition":
        return declaration.is_explicit or not re.search(
            r" \w+ (?:element|point)$", declaration.noun
        )
    *modifiers, noun = declaration.noun.split()[1:]
    is_restricted = any(map(is_adjective, modifiers)) and noun not in ("space", "variable")
    is_revealing = list_stems(draft.term) and list_stems(draft.term) <= list_stems(declaration.noun)
    return not is_revealing and (declaration.is_explicit or not is_restricted)


def _is_in_scope(declaration: _Declaration, draft: Draft) -> bool:
    """An assumption that is added to a labelled statement must not change its meaning."""
    origin, distance = declaration.block, draft.line - declaration.line
    if origin.kind == "prose" and _STANDING_ASSUMPTION.match(origin.sentences[0].text):
        return True
    is_equation = not (declaration.noun or declaration.sentence)
    if distance > _MAX_DISTANCE or (origin.kind == "theorem" and origin is not draft.block):
        return False
    if origin.section_line != draft.block.section_line:
        return is_equation and origin.kind == "prose"
    if declaration.sentence:
        return distance <= _NEAR_DISTANCE or origin.is_first
    if draft.block.kind == "prose" or is_equation:
        return True
    return origin.kind in ("prose", "aside") and not _VAGUE_NOUN.match(declaration.noun)
