"""Dimensions and shapes: rank–nullity, sums of subspaces, and the standard vector spaces."""

import re
from collections.abc import Iterator

from flashgen.algebra import expression as nodes
from flashgen.algebra.environment import substitute
from flashgen.algebra.parser.formula import parse_expression
from flashgen.analysis.model import NoteModel
from flashgen.checker.claim import Claim
from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.discrete.problems import make_count_claims, make_text_claim
from flashgen.checker.toolkit.discrete.wording import (
    COMMON_WORDS,
    normalize_passage,
    remove_match,
)
from flashgen.checker.toolkit.numerals import find_number_word
from flashgen.checker.toolkit.verdicts import make_verdict_claims
from flashgen.checker.toolkit.wording import read_text

_SIZE = r"(?:\d{1,3}|\b[mnkrp])(?!\w)"
_SHAPE = r"(?<![\w^])(\d{1,3}|[mnkp]) ?(?:×|x|by|-by-) ?(\d{1,3}|[mnkp])(?!\w)"
_MAP = r"[rcℝℂ]\^(\d\d?|[mn]) ?(?:→|->|to|into) ?[rcℝℂ]\^(\d\d?|[mn])"
_OF = r"(?: of (?:\w\b|it|the matrix)| ?\(\w\)| ?[at]\b)?"
_DIMENSION_OF = r"(?:dim\w*(?: of| des| du| del)? ?(?:the |its )?\(?\\?)?"
# Each quantity's names, and its value for a matrix with m rows, n columns and rank r.
_QUANTITIES = (
    (r"left null ?space|cokernel", "m - r"),
    (r"nullity|null ?space|kernel|kerns?|noyau|núcleo|ker|nul|free variables|solution space"
     r"|defekt", "n - r"),
    (r"rank|rang|rango|pivots?(?: columns| positions)?|image|range|im|col|(?:column|row) space"
     r"|bild(?:es)?", "r"),
)  # fmt: skip
_FULL_RANKS = {
    r"onto|surjective|full row rank": "m",
    r"one-to-one|injective|full column rank|(?:linearly )?independent columns": "n",
    r"(?:largest|maximum|greatest) possible|(?:max\w*|largest)(?= rank)|full rank"
    r"|(?:smallest|minimum|least)(?: possible)?(?= (?:dim|null))": "min(m, n)",
}
# fmt: off
_SPACES = (
    (r"(?:skew|anti)-?symmetric|strictly (?:upper|lower).triangular", "n (n - 1)/2"),
    (r"symmetric|(?:upper|lower).triangular", "n (n + 1)/2"),
    (r"trace (?:zero|0)|zero trace|trace-?less|trace-zero", "n^2 - 1"),
    (r"diagonal", "n"),
    (r"matrices", "m n"),
)
# fmt: on
_POLYNOMIALS = (
    rf"poly(?:nomial)?s? (?:of|with) degree (?:at most|≤|(?P<open>less than|<)) ?({_SIZE})"
)
_COMPLEMENT = r"orthogonal complement|\w\^\(?⊥\)?"
_VOCABULARY = (
    r"linear\w*|maps?|transformation|matri\w+|dimension\w*|dim|real|vector|spaces?|subspaces?"
    r"|whose|suppose|theorem|rank|nullity|system|coefficients|homogeneous|ax|size|shape|product"
    r"|then|consistent|coefficient"
    r"|abbildung|application|linéaire|wie|groß|quelle|une|su|sein\w*|\w"
)


def _read_rank_problem(text: str) -> tuple[str, str, str]:
    """Return the goal, the rank, and the words that are left. An unknown formula is ""."""
    rank = ""
    text = re.sub(r"rank.nullity|ax ?= ?0", " ", text)
    for pattern, formula in _FULL_RANKS.items():
        match, text = remove_match(rf"\b(?:{pattern})", text)
        rank = formula if match else rank
    for names, formula in _QUANTITIES:
        named = rf"{_DIMENSION_OF}(?<![a-z])(?:{names})(?![a-z]){_OF}\)?"
        link = r"(?: ?=| is| of| has)?(?: dimension)? ?"
        match, rest = remove_match(
            rf"{named}{link}({_SIZE})|({_SIZE})(?:-dimensional)? {named}", text
        )
        if match and not rank:  # each formula is its own inverse in r
            rank, text = formula.replace("r", match[1] or match[2]), rest
    for names, formula in _QUANTITIES:
        match, text = remove_match(rf"(?<![a-z])(?:{names})(?![a-z])", text)
        if match:
            return formula * bool(rank), rank, text
    return "", "", text


def _read_goal(text: str) -> tuple[str, dict[str, str], str]:
    """Return a formula, the values of its letters, and the words that are left."""
    polynomials, rest = remove_match(
        _POLYNOMIALS, re.sub(r"(?:\b|(?<=dim))p_?(?:\d|n)\b", " ", text)
    )
    if polynomials:
        return "n" if polynomials["open"] else "n + 1", {"n": polynomials[2]}, rest
    if named := re.fullmatch(
        r"(?:\\?dim\w*(?: of)? ?)m_?\(?(\d) ?[×x] ?(\d)\)?(?:\([rℝ]\))?\W*", text
    ):
        return "m n", {"m": named[1], "n": named[2]}, ""
    complement, rest = remove_match(_COMPLEMENT, text)
    subspace, rest = remove_match(rf"({_SIZE})-dimensional|dim\w* ?\(?\w?\)? ?=? ?({_SIZE})", rest)
    space, rest = remove_match(r"[rℝ]\^(\d\d?|n)", rest)
    if complement and subspace and space:
        return "n - k", {"n": space[1], "k": subspace[1] or subspace[2]}, rest
    size = rf"dim ?(?:(\([uvw]\)|[uvw])|\([uvw] ?([+∩]) ?[uvw]\))(?: ?= ?({_SIZE}))?"
    terms = re.findall(size, text)
    given = [f"{'-' if sign else '+'} {value}" for _, sign, value in terms if value]
    signs = sorted(sign for _, sign, _ in terms)
    if len(given) == 3 and len(terms) == 4 and signs[:3] == ["", "", "+"] and signs[3] != "+":
        return f"abs(0 {' '.join(given)})", {}, re.sub(size, " ", text)
    shape, text = remove_match(
        _SHAPE,
        re.sub(
            r"(\d+) (?:linear )?equations(?: and| in|,) (\d+) (?:unknowns|variables)",
            r"\1×\2",
            text,
        ),
    )
    if not shape and "free variables" in text:  # the number of equations does not matter
        shape, text = remove_match(r"((\d+)) (?:unknowns|variables)", text)
    spaces, text = remove_match(_MAP, text)
    if not (shape or spaces):
        return "", {}, text
    sizes = shape.groups() if shape else spaces.groups()[::-1] if spaces else ()
    values = dict(zip("mn", sizes, strict=True))
    if "matrices" in text and "dim" in text:
        for pattern, formula in _SPACES:
            match, rest = remove_match(pattern, text)
            if match:
                return formula, values, rest
    formula, rank, rest = _read_rank_problem(text)
    return formula.replace("r", f"({rank})") if "r" not in sizes else "", values, rest


def _check_product_shape(model: NoteModel, text: str) -> Iterator[Claim]:
    """The factors are `A` and `B` in the order of their product, or else in that of the text."""
    shapes = re.findall(_SHAPE, text)
    product, rest = remove_match(
        r"\b([ab])([ab])\b(?![\^'])(?:\)\^ ?t)?", re.sub(_SHAPE, " ", text)
    )
    names = re.findall(rf"\b([ab]) (?:is|be|has size|has shape) (?:an? )?{_SHAPE}", text)
    if (
        len(shapes) != 2
        or "^" in rest
        or COMMON_WORDS.list_unknown_words(rest, f"{_VOCABULARY}|order|defined|state")
    ):
        return
    if product and {it[0] for it in names} == {"a", "b"}:
        shapes = [next(it[1:] for it in names if it[0] == name) for name in product.groups()]
    elif product or names or "product" not in rest:
        return
    (rows, inner), (other, columns) = shapes
    stated = re.findall(_SHAPE, normalize_passage(model.answer))
    if "defined" in rest and inner.isdigit() and other.isdigit():
        yield from make_verdict_claims(model, lambda _: inner == other)
    is_transposed = re.search(r"\)(?:ᵀ|\^[T⊤])", read_text(model.question))
    if (
        inner == other
        and len(stated) == 1
        and not re.search(r"[²³⁻']|(?<!\))ᵀ", model.question.text)
    ):
        expected = (columns, rows) if is_transposed else (rows, columns)
        yield make_text_claim(model, lambda _: "×".join(expected) * (stated[0] != expected))


def _check_possibility(model: NoteModel, text: str) -> Iterator[Claim]:
    """Check whether k vectors of ℝⁿ, or a map from ℝᵏ to ℝⁿ, can be independent or spanning."""
    spaces, rest = remove_match(rf"{_MAP}|\b(\w+) vectors\b(?=.*[rℝ]\^(\d+))", text)
    goal, rest = remove_match(r"(independent|injective|one-to-one)|span\b|surjective|onto", rest)
    if (
        not spaces
        or not goal
        or COMMON_WORDS.list_unknown_words(
            re.sub(r"[rℝ]\^\d+|t ?:", "", rest), f"{_VOCABULARY}|can|set"
        )
    ):
        return
    count, size = (
        int(it) if it.isdigit() else find_number_word(it) for it in filter(None, spaces.groups())
    )
    if count and size and text.startswith("can "):
        yield from make_verdict_claims(model, lambda _: count <= size if goal[1] else count >= size)


def generate_claims(model: NoteModel) -> Iterator[Claim]:
    if len(model.question.words) > 200:
        return
    text = re.sub(r"\^ ", "^", normalize_passage(model.question))
    yield from _check_product_shape(model, text)
    yield from _check_possibility(model, text)
    formula, values, rest = _read_goal(text)
    has_other_goal = re.search(r"[\d^=]|nullity|rank|kernel", rest)
    if not formula or has_other_goal or COMMON_WORDS.list_unknown_words(rest, _VOCABULARY):
        return
    goal = substitute(
        parse_expression(formula), {k: parse_expression(v) for k, v in values.items()}
    )
    symbols = {it.name for it in nodes.walk(goal) if isinstance(it, nodes.Symbol)}
    yield from make_count_claims(model, lambda _: goal, symbols)


TASK = Task(
    "dimension",
    "A rank, a nullity, the shape of a product, or the dimension of a standard space.",
    {
        "mul": r"\\?dim\w*|nullity|rank|rang|rango|free variables|size|shape|order of|defined"
        r"|can(?=.*(?:vectors|linear))"
    },
    generate_claims,
    [
        Example(r"A $3\times6$ matrix has rank 2. What is its nullity?", ["4"], ["1"]),
        Example(r"A $3\times6$ matrix has nullity 4. What is its rank?", ["2"], ["1"]),
        Example("T: R^3 → R^7 is injective. Dimension of its image?", ["3"], ["7"]),
        Example(r"Dimension of the space of skew-symmetric $3\times3$ matrices", ["3"], ["6"]),
        Example("Dimension of the space of polynomials of degree ≤ n", ["$n+1$"], ["$n$"]),
        Example("Can three vectors span R^4?", ["No"], ["Yes"]),
        Example("A is 4×2 and B is 2×5. What is the size of AB?", ["4×5"], ["2×2"]),
    ],
)
