"""Multiple integrals with NumPy, to a few digits. Nested scalar quadrature is too slow for them."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, reduce
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra import expression as nodes
from flashgen.algebra.budget import Budget
from flashgen.algebra.environment import collect_names
from flashgen.algebra.errors import EvaluationError
from flashgen.algebra.expression import Expression
from flashgen.checker.toolkit.identities import compute_real
from flashgen.checker.toolkit.multivariable.regions import Region

Values = Any  # a float or an array of floats
Bindings = Mapping[str, Values]
_FUNCTIONS: dict[str, Callable[[Values], Values]] = {
    "sin": np.sin, "cos": np.cos, "tan": np.tan, "exp": np.exp, "ln": np.log, "sqrt": np.sqrt,
    "abs": np.abs, "arctan": np.arctan, "arcsin": np.arcsin, "arccos": np.arccos,
    "sec": lambda x: 1 / np.cos(x), "csc": lambda x: 1 / np.sin(x),
}  # fmt: skip
_CONSTANTS = {"π": math.pi, "e": math.e}
_STEP = 1e-5
_MAX_DEPTH = 3
_GAUSS_ORDERS = (24, 36)
_SEARCH_RADII = (1, 3, 9, 27, 81)
_SEARCH_POINT_COUNT = 2**13
_POINT_COUNT = 2**17
_MAX_COORDINATE = 2_000
_MAX_CELL_COUNT = 6
_POINTS_PER_STEP = 500
_BISECTION_COUNT = 34
_BOX_ORDERS = (14, 20)
# The error of Gauss–Legendre quadrature that is allowed for, relative to that of sampling.
QUADRATURE_ERROR_RATIO = 0.1


class _ArrayEvaluator(Struct, frozen=True):
    """Evaluates a tree at many points at once. `order` is that of Gauss–Legendre quadrature."""

    budget: Budget
    order: int = 0
    depth: int = 0

    def evaluate_tree(self, node: Expression, bindings: Bindings) -> Values:
        with np.errstate(all="ignore"):
            value = self._evaluate_node(node, bindings)
        self.budget.spend(1 + np.size(value) // _POINTS_PER_STEP)
        return value

    def _evaluate_node(self, node: Expression, bindings: Bindings) -> Values:
        match node:
            case nodes.Number(digits):
                return np.float64(digits)
            case nodes.Symbol(name) if name in bindings or name in _CONSTANTS:
                return np.float64(_CONSTANTS[name]) if name in _CONSTANTS else bindings[name]
            case nodes.Ambiguous():
                return self.evaluate_tree(node.operands[0], bindings)
            case nodes.Derivative(body, name) if name in bindings:
                shifted = ({**bindings, name: bindings[name] + it} for it in (_STEP, -_STEP))
                above, below = (self.evaluate_tree(body, it) for it in shifted)
                return (above - below) / (2 * _STEP)
            case nodes.Substitution(body, name, (value,)):
                return self.evaluate_tree(
                    body, {**bindings, name: self.evaluate_tree(value, bindings)}
                )
            case nodes.Integral(bounds=(_, _)) if self.order and self.depth < _MAX_DEPTH:
                return self._integrate_node(node, bindings)
            case nodes.Binder():
                raise EvaluationError("the integrand is not elementary")
        operands = [self.evaluate_tree(it, bindings) for it in nodes.get_children(node)]
        match node:
            case nodes.Sum():
                return reduce(np.add, operands)
            case nodes.Product():
                return reduce(np.multiply, operands)
            case nodes.Negation():
                return -operands[0]
            case nodes.Quotient():
                return operands[0] / operands[1]
            case nodes.Power():
                return operands[0] ** operands[1]
            case nodes.Call(name, (_,), 0) if name in _FUNCTIONS:
                return _FUNCTIONS[name](operands[0])
        if collect_names(node):
            raise EvaluationError("the integrand is not elementary")
        return np.float64(compute_real(node, self.budget))

    def _integrate_node(self, node: nodes.Integral, bindings: Bindings) -> Values:
        """A cosine substitution removes the singularity of a square root at a bound."""
        low, high = (np.asarray(self.evaluate_tree(it, bindings))[..., None] for it in node.bounds)
        points, weights = np.polynomial.legendre.leggauss(self.order)
        angles = (points + 1) * math.pi / 2
        inner = {name: np.asarray(it)[..., None] for name, it in bindings.items()}
        inner[node.variable] = low + (high - low) * (1 - np.cos(angles)) / 2
        body = replace(self, depth=self.depth + 1).evaluate_tree(node.body, inner)
        return np.sum(body * (high - low) * np.sin(angles) * weights, axis=-1) * math.pi / 4


def integrate_iterated(node: Expression, parameters: Mapping[str, float], budget: Budget) -> float:
    """Return the value of a tree with definite integrals, on which two orders must agree."""
    bindings = {name: np.float64(it) for name, it in parameters.items()}
    coarse, fine = (
        float(_ArrayEvaluator(budget, it).evaluate_tree(node, bindings)) for it in _GAUSS_ORDERS
    )
    if not abs(coarse - fine) <= 1e-4 * abs(fine) + 1e-8:
        raise EvaluationError("two quadrature rules disagree")
    return fine


@cache
def _generate_points(dimension: int) -> Values:
    """Return the Halton sequence in the unit cube, with one row per coordinate."""
    rows = []
    for base in (2, 3, 5)[:dimension]:
        row = np.zeros(1)
        while len(row) <= _POINT_COUNT:
            row = (np.add.outer(row, np.arange(base)) / base).ravel()
        rows.append(row[1 : _POINT_COUNT + 1])
    return np.array(rows)


def _label_points(region: Region, bindings: Bindings, budget: Budget) -> tuple[Values, Values]:
    """Return the side of each surface as a bit, and whether the inequalities hold."""
    evaluator, size = _ArrayEvaluator(budget), len(bindings["x"])
    labels, is_feasible = np.zeros(size, int), np.ones(size, bool)
    for index, surface in enumerate(region.surfaces):
        values = evaluator.evaluate_tree(surface, bindings)
        labels |= (values > 0) << index
        is_feasible &= np.isfinite(values)
    for residual in region.inequalities:
        is_feasible &= evaluator.evaluate_tree(residual, bindings) < 0
    return labels, is_feasible


def _scan_box(
    region: Region,
    label: int,
    hits: Values,
    margin: float,
    count: int,
    parameters: Bindings,
    budget: Budget,
) -> tuple[Values, Values, float]:
    """Sample the bounding box of `hits` with a relative `margin`.

    Return the points in the cell `label`, their indexes in the sequence, and the box's volume.
    """
    low, high = hits.min(axis=1, keepdims=True), hits.max(axis=1, keepdims=True)
    unit = _generate_points(len(region.names))[:, :count]
    points = low + (high - low) * ((1 + 2 * margin) * unit - margin)
    bindings = {**parameters, **dict(zip(region.names, points, strict=True))}
    labels, is_feasible = _label_points(region, bindings, budget)
    indexes = np.flatnonzero(is_feasible & (labels == label))
    return points[:, indexes], indexes, float(np.prod((high - low) * (1 + 2 * margin)))


def _grow_cell(
    region: Region, label: int, hits: Values, parameters: Bindings, budget: Budget
) -> Values | None:
    """Return points that span the cell, or None if it is unbounded."""
    while np.abs(hits).max() < _MAX_COORDINATE:
        extent = np.ptp(hits, axis=1)
        found = _scan_box(region, label, hits, 1, _SEARCH_POINT_COUNT, parameters, budget)[0]
        hits = np.hstack([hits, found])
        if np.all(np.ptp(hits, axis=1) <= 1.3 * extent):
            return hits
    return None


def _find_cells(region: Region, parameters: Bindings, budget: Budget) -> dict[int, Values]:
    """Return some points of each bounded cell by its label, preferring those on every surface."""
    unit = 2 * _generate_points(len(region.names))[:, :_SEARCH_POINT_COUNT] - 1
    points = np.hstack([unit * radius for radius in _SEARCH_RADII])
    bindings = {**parameters, **dict(zip(region.names, points, strict=True))}
    labels, is_feasible = _label_points(region, bindings, budget)
    present = set(np.unique(labels).tolist())
    bounded = {
        label: hits
        for label in np.unique(labels[is_feasible]).tolist()
        if (
            hits := _grow_cell(
                region, label, points[:, is_feasible & (labels == label)], parameters, budget
            )
        )
        is not None
    }
    bits = [1 << index for index in range(len(region.surfaces))]
    chosen = {
        k: it for k, it in bounded.items() if all(k ^ bit in present for bit in bits)
    } or bounded
    if not 0 < len(chosen) <= _MAX_CELL_COUNT:
        raise EvaluationError("can't tell which region is meant")
    return chosen


def _convert_to_cartesian(points: Values, angle_count: int) -> tuple[Values, Values]:
    """Also return the Jacobian. One angle means polar or cylindrical points, two spherical ones."""
    rows, jacobian = list(points), 1
    if angle_count == 2:
        jacobian = rows[0]
        rows[0], rows[2] = rows[0] * np.sin(rows[2]), rows[0] * np.cos(rows[2])
    if angle_count:
        jacobian = jacobian * rows[0]
        rows[:2] = rows[0] * np.cos(rows[1]), rows[0] * np.sin(rows[1])
    return np.array(rows), jacobian


def _find_extents(hits: Values, angle_count: int) -> tuple[Values, Values]:
    """Return each coordinate's range in `hits`, and a wider one that is within its domain."""
    rows, domain = list(hits), [(-np.inf, np.inf)] * len(hits)
    if angle_count:
        planar = rows[0] + 1j * rows[1]
        center = np.angle(planar.mean())
        rows[:2] = np.abs(planar), center + np.angle(planar * np.exp(-1j * center))
        domain[:2] = (0, np.inf), (center - np.pi, center + np.pi)
    if angle_count == 2:
        rows[0], rows[2] = np.hypot(rows[0], rows[2]), np.arctan2(rows[0], rows[2])
        domain[2] = 0, np.pi
    extents = np.stack([np.min(rows, axis=1), np.max(rows, axis=1)], axis=1)
    widened = extents + np.ptp(extents, axis=1, keepdims=True) * [-0.2, 0.2]
    return extents, np.clip(widened, *np.hsplit(np.array(domain), 2))


class _Cell(Struct, frozen=True):
    region: Region
    label: int
    parameters: Bindings
    budget: Budget

    def integrate_box(self, hits: Values, integrands: Sequence[Expression]) -> Values | None:
        """Return None unless the cell is a box in Cartesian, polar or spherical coordinates."""
        for angle_count in range(len(hits)):
            if (box := self._find_box(hits, angle_count)) is not None:
                coarse, fine = (
                    self._apply_rule(box, angle_count, it, integrands) for it in _BOX_ORDERS
                )
                return fine if np.allclose(coarse, fine, rtol=1e-5, atol=1e-10) else None
        return None

    def _bind_points(self, points: Values) -> Bindings:
        return {**self.parameters, **dict(zip(self.region.names, points, strict=True))}

    def _contains_points(self, points: Values, angle_count: int) -> Values:
        bindings = self._bind_points(_convert_to_cartesian(points, angle_count)[0])
        labels, is_feasible = _label_points(self.region, bindings, self.budget)
        return is_feasible & (labels == self.label)

    def _find_box(self, hits: Values, angle_count: int) -> Values | None:
        """Bisect from the middle towards each face. The box must hold `hits` and fit the cell."""
        extents, outer = _find_extents(hits, angle_count)
        middle = extents.mean(axis=1, keepdims=True)
        inner = np.hstack([middle, middle])
        is_moved = np.repeat(np.eye(len(hits), dtype=bool), 2, axis=1)
        for _ in range(_BISECTION_COUNT):
            ends = (inner + outer) / 2
            points = np.where(is_moved, ends.ravel(), middle)
            is_inside = self._contains_points(points, angle_count).reshape(-1, 2)
            inner, outer = np.where(is_inside, ends, inner), np.where(is_inside, outer, ends)
        unit = _generate_points(len(hits))[:, :_SEARCH_POINT_COUNT]
        samples = inner[:, :1] + np.ptp(inner, axis=1, keepdims=True) * unit
        has_hits = np.all((inner - extents) * [1, -1] < 1e-8)
        return inner if has_hits and self._contains_points(samples, angle_count).all() else None

    def _apply_rule(
        self, box: Values, angle_count: int, order: int, integrands: Sequence[Expression]
    ) -> Values:
        abscissas, weights = np.polynomial.legendre.leggauss(order)
        indexes = np.indices((order,) * len(box)).reshape(len(box), -1)
        radii = np.ptp(box, axis=1, keepdims=True) / 2
        grid = box[:, :1] + radii * (1 + abscissas[indexes])
        points, jacobian = _convert_to_cartesian(grid, angle_count)
        measure = jacobian * np.prod(radii * weights[indexes], axis=0)
        evaluator, bindings = _ArrayEvaluator(self.budget), self._bind_points(points)
        return np.array(
            [np.sum(measure * evaluator.evaluate_tree(it, bindings)) for it in integrands]
        )


def integrate_over(
    region: Region,
    integrands: Sequence[Expression],
    parameters: Mapping[str, float],
    budget: Budget,
) -> list[list[tuple[float, float]]]:
    """For each region that may be meant, return each integral and that of its absolute value.

    The two halves of the point sequence must give the same integrals.
    """
    scalars, results = {name: np.float64(it) for name, it in parameters.items()}, []
    for label, hits in _find_cells(region, scalars, budget).items():
        for margin, count in ((0.3, _POINT_COUNT // 4), (0.08, _POINT_COUNT)):
            hits, indexes, volume = _scan_box(region, label, hits, margin, count, scalars, budget)
            if len(indexes) < count // 200 or not volume:
                raise EvaluationError("the region is too thin to sample")
        bindings, weight = {**scalars, **dict(zip(region.names, hits, strict=True))}, volume / count
        values = (_ArrayEvaluator(budget).evaluate_tree(it, bindings) for it in integrands)
        terms = weight * np.array([np.broadcast_to(it, indexes.shape) for it in values])
        if not np.isfinite(terms).all():
            raise EvaluationError("the integrand is not defined on the whole region")
        totals, scales = terms.sum(axis=1), np.abs(terms).sum(axis=1)
        halves = 2 * terms[:, indexes < _POINT_COUNT // 2].sum(axis=1)
        if not np.all(np.abs(halves - totals) <= 0.01 * scales + 1e-7):
            raise EvaluationError("two samples of the region disagree")
        cell = _Cell(region, label, scalars, budget)
        if (precise := cell.integrate_box(hits, integrands)) is not None:
            totals, scales = precise, scales * QUADRATURE_ERROR_RATIO
        results.append(np.stack([totals, scales], axis=1))
    results += [np.sum(results, axis=0)] * (len(results) > 1)
    return [[(total, scale) for total, scale in it.tolist()] for it in results]
