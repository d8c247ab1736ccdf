"""Regular expressions that most runs don't use. Compiling one takes up to a few milliseconds."""

import re
from typing import Any, cast


class _LazyPattern:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        method = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, method)  # so that later lookups find it directly
        return method


def compile_lazily(source: str, flags: int = 0) -> re.Pattern[str]:
    """Return a proxy that compiles `source` on first use. `re.sub` and the like reject it."""
    return cast(re.Pattern[str], _LazyPattern(source, flags))
