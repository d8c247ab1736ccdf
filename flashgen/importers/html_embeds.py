"""Non-text HTML elements. Inline SVG becomes an image, and the others are reported."""

import re
from base64 import b64encode
from collections.abc import Iterator

from flashgen.core.strings import splice

_SVG_TAG = re.compile(r"<(/?)svg\b[^<>]*(?<!/)>")
_REPLACED_ATTRIBUTES = re.compile(r'\s(?:style|xmlns|xmlns:xlink)="[^"]*"')
_WIDTH = re.compile(r'[";\s](width: *[\d.]+(?:em|px))')
_LABEL = re.compile(r'aria-label="([^"]*)"')
_NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
# An image does not inherit the card's colors, so on a dark card it needs its own background.
_BASE_STYLE = "background:#fff;color:#000;font-family:sans-serif;stroke-linejoin:round"
_UNSUPPORTED_TAG = re.compile(r"(?i)<(iframe|object|embed|canvas|math|script)[\s>]")


def convert_svg_to_images(html: str) -> str:
    elements = _find_svg_elements(html)
    edits = (
        (it.start(), end, _make_image_tag(it[0], html[it.end() : end])) for it, end in elements
    )
    return splice(html, edits)


def find_losses(html: str) -> str:
    """Describe the elements of `html` that a card can't hold, or return an empty string."""
    tags = dict.fromkeys(f"`<{tag.lower()}>`" for tag in _UNSUPPORTED_TAG.findall(html))
    return f"lost its {' and '.join(tags)}, which a card can't hold" if tags else ""


def _find_svg_elements(html: str) -> Iterator[tuple[re.Match[str], int]]:
    """Yield the start tag and the end offset of each outermost `<svg>`."""
    open_tags: list[re.Match[str]] = []
    for tag in _SVG_TAG.finditer(html):
        if not tag[1]:
            open_tags.append(tag)
        elif open_tags:
            opening = open_tags.pop()
            if not open_tags:
                yield opening, tag.end()


def _make_image_tag(opening: str, content: str) -> str:
    style = ";".join([_BASE_STYLE, *_WIDTH.findall(opening)])
    svg = f'{_REPLACED_ATTRIBUTES.sub("", opening)[:-1]} {_NAMESPACES} style="{style}">{content}'
    data = b64encode(svg.replace("&nbsp;", "&#160;").encode()).decode()
    label = "".join(_LABEL.findall(opening))
    image = f'<img src="data:image/svg+xml;base64,{data}" alt="{label}">'
    return f"<p>{image}</p>" if "display:block" in opening else image
