"""The tables of physical constants and laws."""

import math
from fractions import Fraction

import pytest
from scipy import constants as reference

from flashgen.algebra import units
from flashgen.algebra.evaluator import Evaluator
from flashgen.checker.tasks.quantities._constants import CONSTANTS
from flashgen.checker.tasks.quantities._laws import PHYSICS
from flashgen.checker.toolkit.quantities.solver import list_names, solve_equation

CODATA_NAMES = {
    "c": "speed of light in vacuum",
    "h": "Planck constant",
    "hbar": "reduced Planck constant",
    "G": "Newtonian constant of gravitation",
    "g": "standard acceleration of gravity",
    "qe": "elementary charge",
    "me": "electron mass",
    "mp": "proton mass",
    "mn": "neutron mass",
    "amu": "atomic mass constant",
    "kB": "Boltzmann constant",
    "NA": "Avogadro constant",
    "Rgas": "molar gas constant",
    "Faraday": "Faraday constant",
    "sigma": "Stefan-Boltzmann constant",
    "eps": "vacuum electric permittivity",
    "muzero": "vacuum mag. permeability",
    "wien": "Wien wavelength displacement law constant",
    "rydberg": "Rydberg constant",
    "bohr": "Bohr radius",
    "alpha": "fine-structure constant",
    "atm": "standard atmosphere",
}
EQUATIONS = sorted({equation for equation, _ in PHYSICS.laws})


@pytest.mark.parametrize("name", CODATA_NAMES)
def test_a_constant_agrees_with_codata(name):
    value, unit, _ = reference.physical_constants[CODATA_NAMES[name]]
    assert CONSTANTS[name].value == pytest.approx(value, rel=1e-8, abs=0)
    assert units.find_unit(CONSTANTS[name].unit) == units.find_unit(unit)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("hc", reference.h * reference.c),
        ("ke", 1 / (4 * math.pi * reference.epsilon_0)),
        ("au", reference.au),
        ("Mearth", 3.986004e14 / reference.G),
        ("Msun", 1.3271244e20 / reference.G),
    ],
)
def test_a_derived_constant_agrees_with_its_definition(name, expected):
    assert CONSTANTS[name].value == pytest.approx(expected, rel=1e-4, abs=0)


def get_scale(name, base_dimension):
    """Return the factor by which a variable's value changes if one base unit is halved."""
    text = PHYSICS.get_variable(name).unit or CONSTANTS[name].unit
    unit = units.find_unit(text) if text not in ("n", "1", "X") else None
    return Fraction(2) ** dict(unit.dimension if unit else ()).get(base_dimension, 0)


def evaluate(equation, goal, values):
    return Evaluator(bindings=values).evaluate(solve_equation(equation, goal))


def make_values(equation):
    return {name: Fraction(n + 3, 17) for n, name in enumerate(list_names(equation)[1:])}


@pytest.mark.parametrize("equation", EQUATIONS)
def test_a_law_is_dimensionally_consistent(equation):
    subject, values = list_names(equation)[0], make_values(equation)
    for dimension in "[length]", "[mass]", "[time]", "[current]", "[temperature]", "[substance]":
        scaled = {name: value * get_scale(name, dimension) for name, value in values.items()}
        expected = complex(evaluate(equation, subject, values)) * get_scale(subject, dimension)
        assert complex(evaluate(equation, subject, scaled)) == pytest.approx(expected)


@pytest.mark.parametrize(
    "equation",
    ["K = m*v^2/2", "T = 2*pi*sqrt(L/g)", "V = V_1*exp(-t/(R*C))", "left = Z/2^(t/half)",
     "F = q*v*B*sin(theta)", "K = h*c/lam - phi"],
)  # fmt: skip
def test_solving_for_any_variable_returns_its_value(equation):
    subject, values = list_names(equation)[0], make_values(equation)
    known = {**values, subject: evaluate(equation, subject, values)}
    for goal, expected in values.items():
        others = {name: value for name, value in known.items() if name != goal}
        assert float(evaluate(equation, goal, others)) == pytest.approx(float(expected))
