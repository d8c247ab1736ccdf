"""The entry point of the MathJax lint."""

from functools import lru_cache

from flashgen.tex.mathjax.problem import Problem
from flashgen.tex.mathjax.refused import find_refused_command
from flashgen.tex.mathjax.syntax import find_syntax_problems


@lru_cache(maxsize=4096)
def find_problems(tex: str) -> tuple[Problem, ...]:
    """Return the problems in a formula whose macros are expanded, with offsets into `tex`."""
    refusal = find_refused_command(tex)
    return (refusal,) if refusal else find_syntax_problems(tex)
