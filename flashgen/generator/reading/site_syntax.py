"""Rewrites the shortcodes of site generators, and the images that a service renders from TeX."""

import re
from html import unescape
from urllib.parse import unquote

from flashgen.generator.reading.labels import classify_environment

_MATH_SHORTCODE = re.compile(
    r"(?:\{\{[<%]|\{%) ?(?:katex|math)(?P<display> display| block)? ?(?:[>%]\}\}|%\})"
    r"(?P<tex>(?:(?!\{\{[<%]|\{%)[^$]){1,2000})"
    r"(?:\{\{[<%] ?/|\{% ?end) ?(?:katex|math) ?(?:[>%]\}\}|%\})"
)
# Hugo's and Liquid's tags, and Org's blocks as Logseq writes them.
_BLOCK_TAG = re.compile(
    r"(?im)^ *(?:(?:\{\{[<%]|\{%) ?(?P<end>/ ?|end)?(?P<name>\w++)(?P<title>[^<>%\n]*+)[>%]\}\}?"
    r"|#\+(?:begin|(?P<org_end>end))_(?P<org_name>\w+)(?P<org_title>.*$))"
)
_FORMULA_URL = (
    r"https?://(?:latex\.codecogs\.com/[\w.]+\?|render\.githubusercontent\.com/render/math\?math="
    r"|math\.(?:vercel\.app|now\.sh)/?\?from=)"
)
_FORMULA_IMAGE = re.compile(
    rf"!\[[^\[\]\n]*\]\({_FORMULA_URL}((?:[^()\n]|\([^()\n]*\))+)\)"
    rf'|<img [^<>\n]{{0,200}}?src="{_FORMULA_URL}([^"\n]+)"[^<>\n]*>'
)
_RENDERING_OPTION = re.compile(r'\\(?:dpi\{\d+\}|inline|bg[_{]\w+\}?|fn_\w+)| "[^"]*"$|&mode=\w+$')


def convert_site_syntax(text: str) -> str:
    """The result has the same number of lines."""
    text = _MATH_SHORTCODE.sub(_convert_math_shortcode, text)
    return _FORMULA_IMAGE.sub(_convert_formula_image, _BLOCK_TAG.sub(_convert_block_tag, text))


def _convert_math_shortcode(match: re.Match[str]) -> str:
    tex = match["tex"]
    return f"$${tex}$$" if match["display"] or "\n" in tex else f"${tex.strip()}$"


def _convert_block_tag(match: re.Match[str]) -> str:
    name = match["name"] or match["org_name"]
    if not classify_environment(name):
        return match[0]
    if match["end"] or match["org_end"]:
        return rf"\end{{{name}}}"
    title = match["title"] or match["org_title"] or ""
    named = re.search(r'(?:title|name)="([^"]*)"', title)
    title = named[1] if named else title.strip('" ') * ("=" not in title)
    return rf"\begin{{{name}}}[{title}]"


def _convert_formula_image(match: re.Match[str]) -> str:
    query = (match[1] or match[2]).replace("&space;", " ").replace("&plus;", "+")
    tex = " ".join(_RENDERING_OPTION.sub("", unquote(unescape(query))).split()).strip("$")
    if not tex or not tex.isprintable() or "$" in tex:
        return match[0]
    text = match.string
    is_alone = (
        text[match.start() - 1 : match.start()] in "\n"
        and text[match.end() : match.end() + 1] in "\n"
    )
    return f"$${tex}$$" if is_alone else f"${tex}$"
