"""One lowercase notation for TeX and plain text: `∂Q/∂x - P_y` becomes `qx-py`."""

import re

from flashgen.analysis.lexicon import compile_pattern
from flashgen.analysis.plain_text import flatten_tex
from flashgen.checker.toolkit.probability.text import normalize_text
from flashgen.model.parts import Field, Math, Prose, flatten_clozes
from flashgen.tex.parser import parse_tex
from flashgen.tex.syntax import Command, walk_nodes

FUNCTION = r"(?:arc)?(?:sin|cos|tan|sec|cot)h?|ln|log|exp"
_OPERATOR = r"[-+=≈≡≠<>≤≥±^/·×←→∪∩]"
_WORD = (
    rf"(?<![A-Za-z_])(?!(?:{FUNCTION}|det|lim|dim|ker|div|curl|[Vv]ar|[Cc]ov)(?![a-z]))"
    r"(?:(?=[a-zß-ÿ]*[AEIOUaeiouß-ÿ]|[A-Z][a-z]*[aeiou])[A-Za-zß-ÿ][a-zß-ÿ]{2,}"
    r"|[Ii][sfnt]|[Oo][frn]|[Tt]o|[Nn]o|[Ss]o|[Aa][ns]|[Bb][ye]|up|do|(?<![^ ])at(?= |\Z)|SDs?"
    r"|(?<=[a-z]{2} )a(?= )|de|la|el|et|es)(?![A-Za-z])"
)
# The replacement of each command. `{}` is its argument.
_COMMANDS = {
    "quad": ";", "qquad": ";", "\\": ";", "dot": "{}'", "ddot": "{}''", "overline": "({})^c",
}  # fmt: skip
_REWRITES = (
    (r"^\s*[-*•] ", ""),
    (r"\s*\n\s*", "; "),
    (r"[*`](?=[A-Za-z]{2})|(?<=[a-z]{2})[*`]", ""),
    (r"\b([Nn]on|[Aa]nti|[Ss]kew|[Ss]emi)-", r"\1"),
    (rf"(?<=[A-Za-z])-(?={_WORD})", " "),
    (r"\^(?:[⊤T]|\([⊤T]\))", "^t"),
    (r"\(?∂\^2 ?(\w)\)?/\(?∂(\w)\^2(?:(?<=\(∂\w\^2)\))?", r"\1_\2\2"),
    (r"\(∂(\w)/∂(\w)\)|∂(\w)/∂(\w)", r"\1\3_\2\4"),
    (r"_(\d)(?!\d)", lambda match: chr(ord("₀") + int(match[1]))),
    (r"[*⋅∙]", "·"),
    (r"\|\|", "‖"),
    ("ϵ", "ε"),
    (":=", "←"),
    ("ϕ", "φ"),
    (r"\.\.\.|⋯", "…"),
    (r"(?<![A-Za-z])pi(?![a-z])", "π"),
    ("sqrt", "√"),
    (rf" ?({_OPERATOR}) ?", r"\1"),
    # A parenthesis that holds a condition or words is a remark, not a factor.
    (rf" (?=\([^()]*(?:[=<>≤≥≠]|{_WORD}))", "; "),
    (rf"( ?{_WORD} ?)| ", r"\1"),
    ("[_\u0302]", ""),
)


def _replace_commands(tex: str) -> str:
    """Apply `_COMMANDS`, except to a row that continues a chain and to the bar of a mean."""
    result, offset = "", 0
    for node in walk_nodes(parse_tex(tex)):
        if isinstance(node, Command) and node.name in _COMMANDS and node.start >= offset:
            argument = "".join(tex[it.inner_start : it.inner_end] for it in node.arguments)
            is_chain = node.name == "\\" and tex[node.end :].lstrip(" &\n").startswith("=")
            if not (is_chain or (node.name == "overline" and len(argument) < 2)):
                result += tex[offset : node.start] + _COMMANDS[node.name].format(argument)
                offset = node.end
    return result + tex[offset:]


def normalize_field(field: Field) -> str:
    """Return the text of `field`, with spaces only next to words."""
    pieces: list[str] = []
    for part in flatten_clozes(field.parts):
        if isinstance(part, Math):
            pieces.append(flatten_tex(_replace_commands(part.tex)))
        elif isinstance(part, Prose):
            follows_formula = pieces and re.match(r"\s+(?:\(|\Z)", part.text)
            pieces.append(f";{part.text}" if follows_formula else part.text)
    text = normalize_text("".join(pieces).replace("ᵀ", "^T").replace("″", "''"))
    for source, target in _REWRITES:
        text = compile_pattern(f"(?m-i:{source})").sub(target, text)
    return text.lower().strip(" .;")
