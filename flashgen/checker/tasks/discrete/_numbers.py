"""Counting functions that have no short closed form."""

import math
from collections.abc import Iterable
from itertools import count

from flashgen.algebra.errors import EvaluationError


def count_set_partitions(size: int, block_count: int | None = None) -> int:
    """Return a Stirling number of the second kind, or their sum, which is a Bell number."""
    row = [1]
    for _ in range(size):
        row = [k * a + b for k, (a, b) in enumerate(zip([*row, 0], [0, *row], strict=True))]
    return sum(row if block_count is None else row[block_count : block_count + 1])


def count_sums(total: int, choices: Iterable[range]) -> int:
    """Return the number of ways to reach `total` with one non-negative term from each range."""
    counts = [1] + [0] * total
    for terms in choices:
        counts = [sum(counts[n - it] for it in terms if it <= n) for n in range(total + 1)]
    return counts[total]


def count_integer_partitions(total: int) -> int:
    return count_sums(total, (range(0, total + 1, part) for part in range(1, total + 1)))


def compute_fibonacci(index: int) -> int:
    return sum(math.comb(index - 1 - k, k) for k in range(index))


def compute_order(base: int, modulus: int) -> int:
    """Return the multiplicative order, or 0 if `base` is not invertible."""
    return next((n for n in range(1, modulus) if pow(base, n, modulus) == 1), 0)


def is_primitive_root(base: int, modulus: int) -> bool:
    return compute_order(base, modulus) == sum(math.gcd(it, modulus) == 1 for it in range(modulus))


def find_next_prime(bound: int) -> int:
    return next(filter(_is_prime, count(bound + 1)))


def _is_prime(number: int) -> bool:
    return number > 1 and all(number % it for it in range(2, math.isqrt(number) + 1))


def is_graphic(*degrees: int) -> bool:
    """Return whether a simple graph has these degrees, by the Erdős–Gallai theorem."""
    ordered = sorted(degrees, reverse=True)
    return sum(ordered) % 2 == 0 and all(
        sum(ordered[:k]) <= k * (k - 1) + sum(min(it, k) for it in ordered[k:])
        for k in range(1, len(ordered) + 1)
    )


def solve_remainders(first: int, first_modulus: int, second: int, second_modulus: int) -> int:
    """Return the least positive integer with both remainders, or 0 if there is none."""
    candidates = range(1, first_modulus * second_modulus + 1)
    solutions = (
        n for n in candidates if (n % first_modulus, n % second_modulus) == (first, second)
    )
    return next(solutions, 0)


def list_divisors(number: int) -> list[int]:
    return [it for it in range(1, number + 1) if number % it == 0]


def list_prime_factors(number: int) -> list[int]:
    return list(filter(_is_prime, list_divisors(number)))


def list_primes(*bounds: int) -> list[int]:
    """Return the primes between two bounds, or below one. No bound may be a prime itself."""
    if any(map(_is_prime, bounds)):
        raise EvaluationError("a bound may be included or not")
    return list(filter(_is_prime, range(min(bounds) * (len(bounds) - 1), max(bounds))))


def list_quadratic_residues(modulus: int) -> list[int]:
    if not _is_prime(modulus):
        raise EvaluationError("conventions differ for a composite modulus")
    return sorted({it * it % modulus for it in range(1, modulus)})
