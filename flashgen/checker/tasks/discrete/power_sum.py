"""The sum of the first terms of a standard sequence, asked for in words."""

from functools import partial

from flashgen.checker.task import Example, Task
from flashgen.checker.toolkit.discrete.problems import Problem, generate_problem_claims

_NUMBERS = "(?:natural |counting |whole |positive )*(?:numbers|integers)"
_SUMS = {
    rf"sum of the first # {_NUMBERS}|sum of (?:all )?(?:the )?{_NUMBERS} up to #": "a (a + 1)/2",
    rf"sum of the first # (?:positive )?odd {_NUMBERS}": "a^2",
    rf"sum of the first # (?:positive )?even {_NUMBERS}": "a (a + 1) | a (a - 1)",
    rf"sum of the (?:first # (?:perfect )?squares|squares of the first # {_NUMBERS})": (
        "a (a + 1) (2 a + 1)/6"
    ),
    rf"sum of the (?:first # (?:perfect )?cubes"
    rf"|cubes of the first # {_NUMBERS})": "(a (a + 1)/2)^2",
}

TASK = Task(
    "power-sum",
    "The sum of the first integers, odd or even numbers, squares or cubes.",
    {"en": "sum of (?:the |all )*(?:first|squares of|cubes of|natural|integers)"},
    partial(generate_problem_claims, [Problem(cue, 1, it) for cue, it in _SUMS.items()]),
    [
        Example("Sum of the first $n$ cubes", ["$n^2(n+1)^2/4$"], ["$n^2(n+1)^2/2$"]),
        Example("What is the sum of the first 12 odd numbers?", ["144"], ["156"]),
    ],
)
