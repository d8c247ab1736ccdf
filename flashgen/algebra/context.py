"""Everything besides a proposition that its decision depends on."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from flashgen.algebra.environment import Definition, Definitions
from flashgen.algebra.expression import Expression
from flashgen.algebra.precision import IntegerPrecision


class Mismatch(Struct, frozen=True):
    """Two real values that differ. `unit` is one unit in the last printed place of the right."""

    left: float
    right: float
    unit: float = 0.0


class Relaxation(Struct, frozen=True):
    """A looser comparison. A mismatch that it `accepts` is unknown, with `reason`."""

    reason: str
    accepts: Callable[[Mismatch], bool]


class Context(Struct, frozen=True):
    """`assumptions` restrict the sampled points, and `choices` fixes ambiguities such as "log".

    `approximations` maps the digits of an earlier result to the expression that it rounds, or to
    None if it is known to be rounded. `radixes` and `moduli` are other arithmetics that may apply.
    """

    definitions: Definitions = {}
    assumptions: Sequence[Expression] = ()
    choices: Mapping[str, int] = {}
    integer_precision: IntegerPrecision = "exact"
    allows_truncation: bool = True
    approximations: Mapping[str, Expression | None] = {}
    radixes: Sequence[int] = ()
    moduli: Sequence[int] = ()
    has_matrices: bool = False
    is_strict_about_units: bool = False
    relaxations: Sequence[Relaxation] = ()

    def define(self, values: Mapping[str, Expression | Definition]) -> "Context":
        added = {k: v if isinstance(v, Definition) else Definition(v) for k, v in values.items()}
        return replace(self, definitions={**self.definitions, **added})

    def undefine(self, *names: str) -> "Context":
        kept = {name: value for name, value in self.definitions.items() if name not in names}
        return replace(self, definitions=kept)
