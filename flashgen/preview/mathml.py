"""Renders a formula as MathML Core, which browsers display without a script or a download."""

from flashgen.preview.mathml_commands import read_command
from flashgen.preview.mathml_reader import Reader
from flashgen.preview.mathml_tokens import serialize_element
from flashgen.tex.chemistry import expand_chemistry
from flashgen.tex.cursor import UnsupportedTexError
from flashgen.tex.parser import parse_tex

_RELATIONS = set("=≈<>≤≥≠≡⇒⟹⟺→∼")
_MAX_UNBROKEN_LENGTH = 30  # characters of TeX


def render_mathml(tex: str, *, display: bool) -> str | None:
    """Return None if `tex`, which must pass the MathJax lint, has an unsupported construct."""
    source, _ = expand_chemistry(tex)
    try:
        row = Reader(source, read_command).read_nodes(parse_tex(source))
    except UnsupportedTexError:
        return None
    pieces = list(map(serialize_element, row))
    if display:
        return f'<math display="block"><mrow>{"".join(pieces)}</mrow></math>'
    if len(tex) > _MAX_UNBROKEN_LENGTH:  # a browser wraps only between `<math>` elements
        for index, element in enumerate(row[:-1]):
            if element.tag == "mo" and element.text in _RELATIONS:
                pieces[index] += "</math><math>"
    return f"<math>{''.join(pieces)}</math>"
