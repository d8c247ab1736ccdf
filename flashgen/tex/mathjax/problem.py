"""The result type of the MathJax lint."""

from typing import Literal, NamedTuple


class Problem(NamedTuple):
    """A violation of `rule` at `tex[start:end]`."""

    rule: Literal["broken-math", "unknown-command", "refused-command"]
    message: str
    start: int
    end: int
