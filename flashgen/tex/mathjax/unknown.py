"""Messages for commands and environments that Anki's MathJax does not define."""

from functools import lru_cache, partial

from flashgen.core.diagnostic import suggest_spelling
from flashgen.tex.commands import ENVIRONMENT_SIGNATURES, MATHJAX_SIGNATURES
from flashgen.tex.macros import BUILT_IN_MACROS, OPTIONAL_MACROS

# At difflib's default of 0.6, any three-letter name resembles another: `\Mor` and `\lor`.
_suggest_name = partial(suggest_spelling, min_similarity=0.75)


@lru_cache(maxsize=1024)
def describe_unknown_command(name: str) -> str:
    remedy = _suggest_name(
        name, [*MATHJAX_SIGNATURES, *BUILT_IN_MACROS, *OPTIONAL_MACROS], prefix="\\"
    )
    remedy += " If not, define it under `macros:`" if remedy else " Define it under `macros:`"
    if name.isalpha() and len(name) > 1:
        remedy += f", for an operator as `\\{name}: \\operatorname{{{name}}}`"
    return f"Anki doesn't know `\\{name}`, and would show it in red.{remedy}"


def describe_unknown_environment(name: str) -> str:
    remedy = _suggest_name(name, ENVIRONMENT_SIGNATURES) or " Use `aligned`, `array` or `cases`"
    return f"Anki doesn't know the environment `{name}`.{remedy}"
