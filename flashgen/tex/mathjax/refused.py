"""Commands that would affect later cards in Anki, or modify its page."""

import re

from flashgen.tex.commands import PACKAGES
from flashgen.tex.mathjax.problem import Problem

_DEFINITION_COMMANDS = (
    r"def|let|(?:re)?new(?:command|environment|tagform)|usetagform|mathtoolsset|definecolor"
    r"|Declare(?:MathOperator|PairedDelimiters?(?:X|XPP)?)|Newextarrow"
)
# This searches the source and not the tree, so that no comment, `\text` or syntax error that
# MathJax parses differently can hide a command. The lookaheads allow only the safe forms.
_REFUSED_COMMAND = re.compile(
    rf"""\\(?:
        (?P<defines>{_DEFINITION_COMMANDS})
      | (?P<loads>require)(?!\s*\{{(?:{"|".join(sorted(PACKAGES))})\}})
      | (?P<links>href)(?!\s*\{{https?://)
      | style | class | cssId | mmlToken
      | bbox(?!\s*(?:\[(?:border\s*:|[\w\s\#.,])*\]|\{{))
      | unicode(?!\s*(?:\[[\w\s.,]*\]\s*)*\{{)
      | fcolorbox(?!\s*\{{[\w\s\#]*\}})
    )(?![a-zA-Z])""",
    re.VERBOSE,
)
_REASONS = {
    "defines": "would stay in force on later cards in Anki. Delete it, or use `macros:`",
    "loads": "would stay in force on later cards in Anki. Define what you need under `macros:`",
    "links": "could run code, unless its address starts with `https://`. Change the address",
    None: "could put its own styles or markup into Anki's page. Use `\\color` or `\\boxed`",
}


def find_refused_command(tex: str) -> Problem | None:
    if match := _REFUSED_COMMAND.search(tex):
        message = f"`{match[0]}` {_REASONS[match.lastgroup]}"
        return Problem("refused-command", message, *match.span())
    return None
