"""Comparing a formula with an entry's variants, up to renaming and algebra."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import permutations
from random import Random
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.backends.numeric import get_precise_backend
from flashgen.algebra.budget import Budget
from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.environment import substitute
from flashgen.algebra.errors import (
    BudgetExceededError,
    EvaluationError,
    Reason,
    ShapeError,
)
from flashgen.algebra.evaluator import Evaluator
from flashgen.algebra.expression import Expression
from flashgen.algebra.linear import Value
from flashgen.checker.definitions.lowering import (
    DERIVATIVE_HEAD,
    INDEX_SEPARATOR,
    TERM_COUNT,
    collect_atoms,
    lower_formula,
    parse_clause,
    replace_logarithms,
)
from flashgen.checker.definitions.table import Entry
from flashgen.checker.definitions.terms import normalize_name

_MAX_RENAMED_COUNT = 5
_POINT_COUNT = 6
_NO_MATCH = Unknown(Reason.UNSUPPORTED, "it matches no known form of the named formula")
_DIRECTIONS = {"=": 0, "≈": 0, "≡": 0, "<": 1, "≤": 1, ">": -1, "≥": -1}


class Formula(Struct, frozen=True):
    """A lowered `head = body`, or an inequality if `direction` is 1 (≤) or -1 (≥)."""

    head: Expression | None
    body: Expression
    direction: int = 0

    @property
    def atoms(self) -> set[str]:
        return collect_atoms(self.body, self.head or self.body)

    @property
    def head_name(self) -> str:
        return min(collect_atoms(self.head), default="") if type(self.head) is nodes.Symbol else ""


def read_formulas(tex: str, entry: Entry, *, is_plain: bool = False) -> list[Formula]:
    """Return the first operand of `tex` related to each later one. Raise ParseError."""
    clause = parse_clause(tex, entry, is_plain=is_plain)
    operands = [replace_logarithms(lower_formula(it), "ln") for it in clause.operands]
    head, *others = operands if entry.arrays else map(_strip_transposes, operands)
    if not others:
        return [Formula(None, head)]
    if not set(clause.operators) <= _DIRECTIONS.keys():
        return []
    if nodes.contains_node(head, (nodes.Binder, nodes.Prime)):
        head = nodes.Symbol(f"{DERIVATIVE_HEAD}'")
    is_label = entry.is_update or nodes.contains_node(head, nodes.Unparsed)
    return [
        Formula(None if is_label else head, body, _DIRECTIONS[operator])
        for operator, body in zip(clause.operators, others, strict=True)
    ]


def _strip_transposes(root: Expression) -> Expression:
    return nodes.transform(root, lambda it: it.operand if type(it) is nodes.Transpose else it)


@lru_cache(maxsize=256)
def list_variants(entry: Entry) -> Sequence[Formula]:
    return [it for tex in entry.formulas for it in read_formulas(tex, entry)]


@lru_cache(maxsize=256)
def get_conventional_names(entry: Entry) -> Mapping[str, str]:
    """Map each conventional alias to the symbol that `entry` uses."""
    names = {name: name for variant in list_variants(entry) for name in variant.atoms}
    aliases = {alias: name for name, text in entry.symbols.items() for alias in text.split()}
    pairs = (aliases | names | {name: name for name in entry.symbols}).items()
    return {normalize_name(alias): normalize_name(name) for alias, name in pairs}


class Comparator:
    """Compares formulas with the variants of one entry, at seeded points.

    With `values`, only the variants that have all their symbols count, with the values substituted.
    """

    def __init__(self, entry: Entry, budget: Budget, values: Mapping[str, Expression] = {}) -> None:
        self._entry, self._budget = entry, budget
        self._names = get_conventional_names(entry)
        values = {self._names.get(name, name): it for name, it in values.items()}
        self._variants = [
            replace(it, body=substitute(it.body, values))
            for it in list_variants(entry)
            if values.keys() <= collect_atoms(it.body)
        ]

    def decide_formula(self, formula: Formula) -> Decision:
        """Verify `formula` if any parse of its slashes agrees: `1/2mv²` may be `(1/2)mv²`."""
        body = formula.body
        parses = body.operands if type(body) is nodes.Ambiguous and "/" in body.key else (body,)
        decisions = [self._decide_parse(replace(formula, body=it)) for it in parses]
        return next((it for it in decisions if isinstance(it, Verified)), decisions[0])

    def _decide_parse(self, formula: Formula) -> Decision:
        """Refute `formula` only if it has the symbols of a variant, or is a listed mistake."""
        refutation = Refuted(counterexample=f"the standard form is `{self._entry.formulas[0]}`")
        if self._is_listed_mistake(formula):
            return refutation
        is_comparable = False
        for variant in self._variants:
            for candidate, reference in self._list_pairs(formula, variant):
                for renaming in self._iterate_renamings(candidate, reference):
                    if self._decide_equivalence(candidate, reference, renaming):
                        return Verified("it agrees with the standard definition")
                is_comparable |= self._is_counterpart(candidate, reference)
        return refutation if is_comparable else _NO_MATCH

    def _is_listed_mistake(self, formula: Formula) -> bool:
        renaming = {it: self._names.get(it, it) for it in formula.atoms}
        body = Formula(None, formula.body)
        return any(
            mistake.head_name in ("", formula.head_name)
            and collect_atoms(mistake.body) == {renaming[it] for it in body.atoms}
            and self._decide_equivalence(body, Formula(None, mistake.body), renaming)
            for tex in self._entry.mistakes
            for mistake in read_formulas(tex, self._entry)
        )

    def _list_pairs(self, formula: Formula, variant: Formula) -> Iterator[tuple[Formula, Formula]]:
        """Yield the whole relations, and their right sides if the head is only a label."""
        is_derivative = variant.head_name in ("", DERIVATIVE_HEAD) or "'" in variant.head_name
        if formula.head_name.endswith("'") and not is_derivative:
            return
        head = self._names.get(formula.head_name)
        is_label = formula.head is None or (
            variant.head_name and formula.head_name and head in (None, variant.head_name)
        )
        if is_label or variant.head is None:
            direction = variant.direction if formula.direction else 0
            yield (
                Formula(None, formula.body, formula.direction),
                Formula(None, variant.body, direction),
            )
        if formula.head and variant.head:
            yield formula, variant

    def _is_counterpart(self, formula: Formula, variant: Formula) -> bool:
        if not formula.atoms or not formula.atoms <= self._names.keys():
            return False
        # Only a variant that is solved for a symbol can verify a rearrangement of itself.
        if not variant.head_name and type(formula.head) is not type(variant.head):
            return False
        renaming = {name: self._names[name] for name in formula.atoms}
        atoms = set(renaming.values())
        # An entry lists the symbols that are mistaken for its own with no alias.
        mistaken = {name for name in atoms if self._entry.symbols.get(name) == ""}
        is_same_set = atoms == variant.atoms or (mistaken and len(atoms) == len(variant.atoms))
        return (
            bool(is_same_set)
            and len(atoms) == len(renaming)
            and bool(formula.direction) == bool(variant.direction)
            and self._decide_equivalence(formula, variant, renaming) is False
        )

    def _iterate_renamings(self, formula: Formula, variant: Formula) -> Iterator[dict[str, str]]:
        conventional = {it: self._names[it] for it in formula.atoms if it in self._names}
        if formula.head_name and variant.head_name not in ("", *conventional.values()):
            conventional.setdefault(formula.head_name, variant.head_name)
        for fixed in (conventional, {}) if self._entry.is_generic else (conventional,):
            sources = sorted(formula.atoms - fixed.keys())
            targets = sorted(variant.atoms - set(fixed.values()))
            if len(sources) == len(targets) <= _MAX_RENAMED_COUNT:
                for order in permutations(targets):
                    yield fixed | dict(zip(sources, order, strict=True))

    def _decide_equivalence(
        self, formula: Formula, variant: Formula, renaming: Mapping[str, str]
    ) -> bool | None:
        """Return None if `formula` can't be evaluated."""
        is_solved = variant.head_name and variant.head_name not in collect_atoms(variant.body)
        try:
            for seed in range(_POINT_COUNT):
                expected = self._evaluate_at_point(variant.body, seed, {})
                solved = (
                    {variant.head_name: expected} if is_solved and not variant.direction else {}
                )
                actual = self._evaluate_at_point(formula.body, seed, renaming, solved)
                if not (formula.head and variant.head):
                    is_equal = _are_close(actual, expected)
                    is_equal &= formula.direction == variant.direction
                else:
                    head = self._evaluate_at_point(formula.head, seed, renaming, solved)
                    expected_head = self._evaluate_at_point(variant.head, seed, {}, solved)
                    is_equal = _are_same_relation(
                        (head, actual), (expected_head, expected), formula, variant
                    )
                if not is_equal:
                    return False
        except BudgetExceededError:
            raise
        except (EvaluationError, OverflowError):
            return None
        return True

    def _evaluate_at_point(
        self,
        root: Expression,
        seed: int,
        renaming: Mapping[str, str],
        solved: Mapping[str, Value] = {},
    ) -> Value:
        bindings = {}
        for symbol in (it for it in nodes.walk(root) if isinstance(it, nodes.Symbol)):
            name, _, index = symbol.name.partition(INDEX_SEPARATOR)
            if name not in ("π", "e"):
                name = renaming.get(name, name)
                value = self._sample_value(name, index, seed)
                bindings[symbol.name] = solved.get(name, value)
        backend = get_precise_backend(30)
        return Evaluator({}, backend, self._budget, bindings=bindings).evaluate(root)

    def _sample_value(self, name: str, index: str, seed: int) -> Value:
        """Scalars are probabilities, unless the formula has cases that they would not reach."""
        values, integer = _draw_numbers(f"{seed} {name} {index or 0}")
        if "x̄" in self._names and "x_i" in self._names and name in ("n", "x̄", "ȳ"):
            terms = [
                self._sample_value(f"{normalize('NFD', name)[0]}_i", str(it), seed)
                for it in range(TERM_COUNT)
            ]
            return TERM_COUNT if name == "n" else sum(terms) / TERM_COUNT
        if name in self._entry.arrays.split():
            values = tuple(map(Fraction, (1, 0, 0, 1))) if name == "I" else values
            is_matrix = name[0].isupper()
            return (
                linear.make_matrix([values[:2], values[2:]])
                if is_matrix
                else linear.make_vector(values[:2])
            )
        tex = self._entry.formulas[0]
        if "!" in tex or "binom" in tex:
            return integer + 7 * (name == "n")
        is_signed = "max(" in tex or (index and "|" in tex)
        return 6 * values[0] - 3 if is_signed and seed else values[0]


@lru_cache(maxsize=4096)
def _draw_numbers(key: str) -> tuple[tuple[Fraction, ...], int]:
    """Return four probabilities and a small integer, seeded by `key`."""
    random = Random(key)
    values = tuple(Fraction(random.randrange(50_000, 950_000), 999_983) for _ in range(4))
    return values, random.randrange(2, 7)


def _are_close(left: Value, right: Value) -> bool:
    try:
        pairs = linear.pair_entries(left, right)
    except ShapeError:
        return False
    return all(abs(complex(a) - complex(b)) <= 1e-9 * abs(complex(b)) + 1e-14 for a, b in pairs)


def _are_same_relation(
    actual: tuple[Value, Value], expected: tuple[Value, Value], formula: Formula, variant: Formula
) -> bool:
    """Return whether the sides have equal differences, with the sign that the directions imply."""
    if bool(formula.direction) != bool(variant.direction):
        return False
    if not variant.direction and _are_close(*expected):
        return _are_close(*actual)
    gap, expected_gap = (
        linear.combine(lambda a, b: complex(a) - complex(b), *sides) for sides in (actual, expected)
    )
    signs = (formula.direction * variant.direction,) if variant.direction else (1, -1)
    gaps = {1: gap, -1: linear.apply_elementwise(lambda entry: -entry, gap)}
    return any(_are_close(gaps[sign], expected_gap) for sign in signs)
