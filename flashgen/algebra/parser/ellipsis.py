"""A sum with dots, such as `1 + 3 + 5 + … + (2n-1)`, as a series, where the pattern is evident."""

from fractions import Fraction
from itertools import pairwise

from flashgen.algebra.errors import ParseError
from flashgen.algebra.expression import (
    INFINITY,
    ONE,
    ZERO,
    Call,
    Expression,
    Negation,
    Number,
    Power,
    Product,
    Quotient,
    Series,
    Sum,
    Symbol,
    Unparsed,
    get_children,
    make_fraction,
    make_integer,
    replace_children,
    strip_negation,
    transform,
    walk,
)

ELLIPSIS = Unparsed("the dots continue no sum", is_blank=True)
_INDEX = Symbol("□k")
# A number's value in the last term before the dots, its step, and its value in the final term.
_Progression = tuple[int, int, Expression | None]


def expand_ellipsis(terms: list[Expression]) -> Expression:
    unsigned = list(map(strip_negation, terms))
    dots_index = unsigned.index(ELLIPSIS)
    if len(terms) == dots_index + 1 and (rest := _continue_geometrically(terms[:-1])):
        return Sum((*terms[:-1], rest))
    if terms[-2] == ELLIPSIS and (series := _sum_over_subscript(terms[:-2], terms[-1])):
        return series
    if terms[-2] == ELLIPSIS and dots_index:
        unsigned[dots_index - 1] = _restore_omitted_numbers(unsigned[dots_index - 1], unsigned[-1])
    run = _find_similar_terms(unsigned[:dots_index])
    if len(run) < 2 or ELLIPSIS in unsigned[dots_index + 1 :] or len(terms) > dots_index + 2:
        raise _make_pattern_error()
    progressions: list[_Progression] = []
    last = unsigned[dots_index + 1] if len(terms) > dots_index + 1 else None
    general = _generalize_terms(run, last, progressions)
    # Two terms show a pattern only if it counts up by one to a last term, or is a power series.
    has_factorial = any(isinstance(n, Call) and n.function == "factorial" for n in walk(general))
    is_counting = {step for _, step, _ in progressions} == {1} and not _may_double(progressions)
    is_evident = len(run) > 2 or is_counting or has_factorial
    if not progressions or not (is_evident or _ends_with_general_term(progressions)):
        raise _make_pattern_error()
    signs = [isinstance(term, Negation) for term in terms[dots_index - len(run) : dots_index]]
    if len(set(signs)) > 1:
        if last or any(earlier == later for earlier, later in pairwise(signs)):
            raise _make_pattern_error()
        general = Product((Power(make_integer(-1), _INDEX), general))
    start, step, end = progressions[0]
    count = Quotient(Sum((end, make_integer(-start))), make_integer(step)) if end else INFINITY
    series = Series(Negation(general) if signs[-1] else general, _INDEX.name, (ONE, count))
    return Sum((*terms[:dots_index], series))


def _sum_over_subscript(first_terms: list[Expression], last: Expression) -> Expression | None:
    """Return the series of `x_1 y_1 + … + x_n y_n`, whose terms differ in a subscript alone."""
    symbols = [it for it in walk(last) if isinstance(it, Symbol)]
    ends = {it.index for it in symbols if isinstance(it.index, Symbol)}
    if len(ends) != 1 or any(it.name == "i" or it.name.endswith("_i") for it in symbols):
        return None
    (end,) = ends
    general = _rename_subscript(last, end.name)
    terms = {_rename_subscript(it, str(count)) for count, it in enumerate(first_terms, 1)}
    return Series(general, "i", (ONE, end)) if terms == {general} else None


def _rename_subscript(term: Expression, subscript: str) -> Expression:
    def rename_symbol(node: Expression) -> Expression:
        if isinstance(node, Symbol) and node.name.endswith(f"_{subscript}"):
            return Symbol(node.name.removesuffix(subscript) + "i", Symbol("i"))
        return node

    return transform(term, rename_symbol)


def _read_fraction(node: Expression) -> Fraction:
    """Return 0 unless `node` is a short numeral, or a quotient of two, with any sign."""
    match node:
        case Negation():
            return -_read_fraction(node.operand)
        case Quotient() if denominator := _read_fraction(node.denominator):
            return _read_fraction(node.numerator) / denominator
        case Number() if len(node.digits) < 20 and node.digits.replace(".", "", 1).isdecimal():
            return Fraction(node.digits)
    return Fraction(0)


def _continue_geometrically(terms: list[Expression]) -> Expression | None:
    """Return the rest of the series, if three or more numbers shrink by a constant ratio."""
    values = list(map(_read_fraction, terms))
    ratios = {b / a for a, b in pairwise(values)} if len(values) > 2 and all(values) else set()
    if len(ratios) != 1 or abs(ratio := ratios.pop()) >= 1:
        return None
    general = Product((terms[-1], Power(make_fraction(ratio), _INDEX)))
    return Series(general, _INDEX.name, (ONE, INFINITY))


def _may_double(progressions: list[_Progression]) -> bool:
    """`1 + 2 + … + 64`, and `1/2 + 1/3 + …` with no end, may follow another pattern."""
    end = progressions[0][2]
    if isinstance(end, Number):
        return end.digits.isdecimal() and int(end.digits[:99]).bit_count() == 1
    return end is None or any(isinstance(it, Power | Call) for _, _, it in progressions)


def _ends_with_general_term(progressions: list[_Progression]) -> bool:
    """In `1 + 3 + … + (2n-1)`, the coefficient of the last term confirms the step."""
    _, step, end = progressions[0]
    match end.operands[0] if isinstance(end, Sum) else end:
        case Product(operands=(Number(digits=digits), Symbol())):
            return digits == str(step)
    return False


def _make_pattern_error() -> ParseError:
    return ParseError("the pattern behind the dots is not evident. A `\\sum` would state it")


def _erase_numbers(node: Expression) -> Expression:
    return transform(node, lambda part: ONE if isinstance(part, Number) else part)


def _find_similar_terms(terms: list[Expression]) -> list[Expression]:
    """Return the last terms, as far as they differ only in their numbers."""
    run = terms[-1:]
    for term in reversed(terms[:-1]):
        restored = _restore_omitted_numbers(term, run[0])
        if _erase_numbers(restored) != _erase_numbers(run[0]):
            break
        if restored != term and not _is_progression([restored, *run]):
            break
        run.insert(0, restored)
    return run


def _restore_omitted_numbers(term: Expression, following: Expression) -> Expression:
    """Write `x` as `x^1/1` if `x^2/2` follows it, and `1` as `x^0` if `x^1` does."""
    match following:
        case Quotient(denominator=Number()) if not isinstance(term, Quotient):
            return Quotient(_restore_omitted_numbers(term, following.numerator), ONE)
        case Power(base=Symbol()) if term in (following.base, ONE):
            return Power(following.base, ZERO if term == ONE else ONE)
        case Product(operands=(Symbol() as factor, Power(base=Symbol() as base))):
            exponents: dict[Expression, Expression] = {factor: ZERO, Product((factor, base)): ONE}
            if term in exponents:
                return Product((factor, Power(base, exponents[term])))
    return term


def _is_progression(run: list[Expression]) -> bool:
    try:
        _generalize_terms(run, None, [])
    except ParseError:
        return False
    return True


def _generalize_terms(
    run: list[Expression], last: Expression | None, progressions: list[_Progression]
) -> Expression:
    """Return the term `_INDEX` places after `run`, and record each number that changes."""
    first = run[0]
    if len(set(run)) == 1:
        if last not in (None, first):
            raise _make_pattern_error()
        return first
    if isinstance(first, Number):
        digits = [node.digits for node in run if isinstance(node, Number)]
        values = [int(text) for text in digits if text.isdecimal() and len(text) < 10]
        steps = {later - earlier for earlier, later in pairwise(values)}
        if len(values) < len(run) or len(steps) > 1:
            raise _make_pattern_error()
        progressions.append((values[-1], step := steps.pop(), last))
        return Sum((make_integer(values[-1]), Product((make_integer(step), _INDEX))))
    columns = list(zip(*map(get_children, run), strict=True))
    if last and (type(last), len(get_children(last))) != (type(first), len(columns)):
        raise _make_pattern_error()
    ends = get_children(last) if last else [None] * len(columns)
    children = (
        _generalize_terms(list(c), end, progressions) for c, end in zip(columns, ends, strict=True)
    )
    return replace_children(first, tuple(children))
