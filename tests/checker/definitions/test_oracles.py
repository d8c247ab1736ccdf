"""Each entry against an oracle: scipy, sympy, a derivation, another entry, or its dimensions.

A line of `oracles/*.txt` has the key of an entry and Python statements. Each symbol of the entry's
first formula is a variable with a random value, which the statements may replace. The last
statement is the expected value of the formula's right side. `f'(a)` is the variable `f1_a`.
"""

import ast
import itertools
import math
import re
import unicodedata
from functools import cache, partial
from pathlib import Path

import numpy as np
import pint
import pytest
import sympy.combinatorics
from scipy import constants, integrate, linalg, optimize, signal, spatial, special, stats

from flashgen.algebra import expression as nodes
from flashgen.algebra import linear
from flashgen.algebra.evaluator import Evaluator
from flashgen.checker.definitions.lowering import INDEX_SEPARATOR, collect_atoms
from flashgen.checker.definitions.matching import list_variants
from flashgen.checker.definitions.table import load_entries

ORACLES = dict(
    line.split(": ", 1)
    for path in (Path(__file__).parent / "oracles").glob("*.txt")
    for line in path.read_text(encoding="utf-8").splitlines()
)
get_unit_registry = cache(pint.UnitRegistry)


def get_identifier(atom):
    name = re.sub("'+", lambda primes: str(len(primes[0])), atom)
    return unicodedata.normalize("NFKC", re.sub(r"[(),|∩+]+", "_", name).strip("_"))


def convert_array(value):
    value = np.asarray(value)
    if value.ndim == 0:
        return int(value) if value % 1 == 0 else float(value)
    return (linear.make_vector, linear.make_matrix)[value.ndim - 1](value.astype(float).tolist())


def evaluate_entry(key, /, **values):
    body, bindings = list_variants(load_entries()[key])[0].body, {}
    for symbol in (it for it in nodes.walk(body) if isinstance(it, nodes.Symbol)):
        atom, _, index = symbol.name.partition(INDEX_SEPARATOR)
        if atom not in ("π", "e"):
            value = values[get_identifier(atom)]
            bindings[symbol.name] = convert_array(value[int(index)] if index else value)
    entries = linear.get_entries(Evaluator(bindings=bindings).evaluate(body))
    return np.array(list(map(float, entries))).squeeze()[()]


def rescale_units(key, values, result_unit, /, **units):
    """Evaluate the entry in other base units. Only a dimensionally consistent one is unchanged."""

    def get_scale(unit):
        powers = get_unit_registry().Unit(unit).dimensionality
        return math.prod((1 + sum(name.encode()) / 2000) ** it for name, it in powers.items())

    scaled = values | {name: values[name] * get_scale(unit) for name, unit in units.items()}
    return evaluate_entry(key, **scaled) / get_scale(result_unit)


def differentiate(function, x, step=1e-4):
    return (function(x + step) - function(x - step)) / (2 * step)


def compute_gradient(function, x):
    return optimize.approx_fprime(np.ravel(x), function, 1e-7)


def compute_integral(function, low, high):
    return integrate.quad(function, low, high)[0]


def find_root(function, low=1e-6, high=100):
    return optimize.brentq(function, low, high)


def find_minimizer(function, start):
    return optimize.minimize(function, start, method="Nelder-Mead", tol=1e-9).x


def solve_ode(derivative, start, time):
    solution = integrate.solve_ivp(
        lambda _, y: derivative(y), (0, time), np.atleast_1d(start), rtol=1e-9, atol=1e-12
    )
    return solution.y[:, -1].squeeze()


def compute_information(log_density, distribution, parameter):
    """Return the variance of the score, which is the Fisher information."""
    return distribution.expect(lambda x: differentiate(partial(log_density, x), parameter) ** 2)


def make_labels(TP, FP, FN, TN):
    """Return the true and the predicted labels of a confusion matrix."""
    return np.repeat([[True, False, True, False], [True, True, False, False]], [TP, FP, FN, TN], 1)


def count_items(items):
    return sum(1 for _ in items)


NAMESPACE = {
    **vars(np),
    **globals(),
    **{it.__name__.rpartition(".")[2]: it for it in (constants, linalg, signal, spatial, special)},
    **{"stats": stats, "sympy": sympy, "itertools": itertools},
}


def test_every_oracle_has_an_entry():
    assert ORACLES.keys() <= load_entries().keys()


@pytest.mark.parametrize("key", load_entries())
def test_an_entry_agrees_with_its_oracle(key):
    assert key in ORACLES, f"add a line for `{key}` to a file in oracles/"
    entry, random, values = load_entries()[key], np.random.default_rng(14), {}
    for atom in sorted(collect_atoms(list_variants(entry)[0].body)):
        is_array = atom in entry.arrays.split()
        shape = (2,) * (1 + atom[0].isupper()) if is_array else (3,) * atom.endswith("_i")
        values[get_identifier(atom)] = random.uniform(0.2, 0.8, shape or None)
    variables = NAMESPACE | values
    variables["rescale_units"] = partial(rescale_units, key, variables)
    *statements, last = ast.parse(ORACLES[key]).body
    exec(ast.unparse(statements), variables)
    expected = np.array(eval(ast.unparse(last), variables), dtype=float).ravel()
    assert np.ravel(evaluate_entry(key, **variables)) == pytest.approx(expected, rel=1e-4)
