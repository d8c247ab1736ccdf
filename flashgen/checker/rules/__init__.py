"""The lint rules. Each public module of this package defines one, as `RULE`."""

import pkgutil
from functools import cache
from importlib import import_module

from flashgen.checker.rules._rule import LintRule


@cache
def get_rules() -> tuple[LintRule, ...]:
    """Return every lint rule, sorted by name."""
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    return tuple(import_module(f"{__name__}.{name}").RULE for name in names if name[0] != "_")
