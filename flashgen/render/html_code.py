"""Highlights a code block with Pygments, using the classes that `card.css` has."""

from collections.abc import Sequence
from functools import cache
from html import escape
from itertools import groupby

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Token, _TokenType
from pygments.util import ClassNotFound

from flashgen.render.markdown import PLACEHOLDER, MaskedItem

_CLASSES = {
    Token.Comment: "comment",
    Token.Keyword: "keyword",
    Token.Operator.Word: "keyword",
    Token.String: "string",
    Token.Number: "number",
    Token.Name.Function: "name",
    Token.Name.Class: "name",
    Token.Name.Builtin: "name",
    Token.Name.Tag: "name",
}
_MAX_CODE_LENGTH = 10_000  # some lexers are quadratic


def highlight_code(code: str, items: Sequence[MaskedItem], language: str) -> str | None:
    """Return HTML that keeps the placeholders, or None if `code` cannot be highlighted."""
    lexer = _get_lexer(language.lower()) if len(code) <= _MAX_CODE_LENGTH else None
    if lexer is None:
        return None
    # The lexer's input characters, and the HTML for each.
    characters: list[str] = []
    fragments: list[str] = []
    for index, piece in enumerate(PLACEHOLDER.split(code)):
        if index % 2:
            item = items[int(piece)]
            characters += item if isinstance(item, str) and len(item) == 1 else "x"
            fragments.append(f"\ue000{piece}\ue001")
        else:
            characters += piece
            fragments += (escape(character, quote=False) for character in piece)
    styles = [""] * len(characters)
    for start, token, text in lexer.get_tokens_unprocessed("".join(characters)):
        styles[start : start + len(text)] = [_get_css_class(token)] * len(text)
    runs = groupby(zip(styles, fragments, strict=False), key=lambda pair: pair[0])
    return "".join(_wrap_in_span(style, "".join(html for _, html in run)) for style, run in runs)


def _wrap_in_span(style: str, html: str) -> str:
    return f'<span class="{style}">{html}</span>' if style else html


@cache
def _get_css_class(token: _TokenType) -> str:
    return next((name for kind, name in _CLASSES.items() if kind in token.split()), "")


@cache
def _get_lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language)
    except ClassNotFound:
        return None
