"""Converts a card's parts to Markdown for pyromark, masking text that must be shown literally.

Each item that Markdown must not interpret is replaced by a placeholder. A renderer parses
`Masked.markdown` with `OPTIONS`, then replaces each `PLACEHOLDER` by its rendered item.
The parser receives no raw HTML, and only http, https and mailto links.
"""

import re
from collections.abc import Iterator

import pyromark
from msgspec import Struct

from flashgen.core.patterns import compile_lazily
from flashgen.model.parts import Blank, Cloze, Math, Media, Parts, Prose, flatten_clozes

OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
# These are markup when they have no attributes and, but for `br`, come in pairs.
INLINE_TAGS = ("b", "br", "code", "del", "em", "i", "kbd", "mark", "s", "strong", "sub", "sup", "u")
# Private-use characters. Any that an author types are masked too, so none can be forged.
PLACEHOLDER = re.compile("\ue000([0-9]+)\ue001")


class Tag(Struct, frozen=True):
    name: str  # one of INLINE_TAGS
    closing: bool = False


class MaskedCloze(Struct, frozen=True):
    number: int
    content: "MaskedText"
    hint: "MaskedText"


class MaskedBlank(Struct, frozen=True):
    hint: "MaskedText"


# A `str` is text to be shown as it is.
MaskedItem = str | Math | Media | Tag | MaskedCloze | MaskedBlank


class MaskedText(Struct, frozen=True):
    markdown: str
    items: list[MaskedItem]  # by the number in a placeholder

    def unmask_text(self, text: str) -> Iterator[MaskedItem]:
        """Yield the literal text and the masked items of `text`, which the parser returned."""
        for index, piece in enumerate(PLACEHOLDER.split(text)):
            if piece:
                yield self.items[int(piece)] if index % 2 else piece


_URL = r"(?i:https?://|mailto:)[^\s<>\[\]\ue000-\ue002]+"
_OPERAND_END, _OPERAND_START = r"[0-9A-Za-zα-ω)\]!%'\ue002]", r"[0-9A-Za-zα-ω(\[\ue002]"
_CJK_PUNCTUATION = "[\u3001-\u303f\uff01-\uff20“”]"
# The temporary placeholder for each part that is not prose, while the prose is being masked.
_PART = "\ue002"
_LINE_BREAK = "  \n"
_PRIVATE = compile_lazily("[\ue000-\ue002]")
_IN_FENCE = compile_lazily(r"[<\ue000-\ue002]|&(?=#)|(?<=\])[(:]")
_IN_CODE_SPAN = compile_lazily(rf"{_IN_FENCE.pattern}|\|")
_INLINE = re.compile(
    rf"""(?=[\\<\]&~`*!\ue002])(?:
      (?P<kept>\\[!-/:-@\[-`{{-~] | <{_URL}> | \]\({_URL}(?:\ "[^"<\n\ue002]*")?(?=\)) | ~~(?!~))
    | (?P<part>\ue002)
    | <(?P<closing>/)?(?P<tag>(?i:{"|".join(INLINE_TAGS)}))(?:\ ?/)?>
    | (?P<stars>\*+)
    | (?P<bracket>\])[(:] | ~+ | ```+ | < | &(?=\#)
    | !(?=\[)(?!\[[^\[\]\\\ue000\ue002<]*\])  # a picture's description is plain, or it is a link
    )""",
    re.VERBOSE,
)
_PRODUCT = compile_lazily(rf"\*(?<={_OPERAND_END}\*)\**(?=[-.]?{_OPERAND_START})")
_ASTERISK_AFTER_NAME = compile_lazily(r"(?<=[A-Za-zα-ω\ue002])\*(?![-.]?\d)")
_EMPHASIZED_LETTERS = compile_lazily(
    rf"\*\*[A-Za-z]{{2,}}\*\*|\*[A-Za-z]{{2,}}\*(?![-.]?{_OPERAND_START})"
)
_BY_CJK_PUNCTUATION = compile_lazily(
    rf"\*(?:(?<={_CJK_PUNCTUATION}\*)\**\w|(?<=\w\*)\**{_CJK_PUNCTUATION})"
)
_POSSIBLE_BLOCK_MARKER = re.compile(r"\n[ \t]*+[-+*#=>\d]")
_FALSE_MARKER = compile_lazily(
    r"""^(?P<margin>[ \t]*(?:(?:[-+*]|\d{1,9}[.)])[ ]+)??)
    (?=(?:[-+*]|\#{1,6}|\d{1,9}[.)]|==?|--)[ \t]*$ | >[ ]?(?:=|[-−]?\.?\d(?!\d*[.)][ ])))
    | ^(?P<quote>>.*(?:\n>.*)+)""",
    re.VERBOSE | re.MULTILINE,
)
_LONE_OPERATOR = re.compile(r"\s*+(?:[-+*_>#= ]++|[-+] +[\d.,/]+|> ?(?:\w|\ue000\d+\ue001))\s*\Z")
_TABLE_RULE = compile_lazily(r"(?=.*\|)[ \t]*+\|?(?: *+:?-++:? *+\|)*+(?: *+:?-++:?)?[ \t]*\Z")
_TABLE = compile_lazily(r"-:? ?\||\| ?:?-")
_LIST_NOT_FROM_ONE = re.compile(r"\n(?!1[.)])\d{1,9}[.)] ")
_LIST_ITEM = compile_lazily(r"[ \t]*(?:[-+*]|(\d{1,9})[.)]) ")
# A soft line break becomes a hard one before a line that starts `B)`, `(ii)`, `•` or `Note:`.
_BREAK_BEFORE_LABEL = compile_lazily(
    r"\n(?<!\\\n)(?=[ ]*(?:\(?(?:\w|[ivx]{2,4})\) |[A-Za-z]\. |•"
    r"|\*\*[^*\n]+(?::\*\*|\*\*:)|[A-Z][\w ]{0,20}: ))"
)
_PIPE = compile_lazily(r"(?<!\\)\|")
_CLOZES = (Cloze, Blank)


def mask_markdown(parts: Parts) -> MaskedText:
    masker = _Masker()
    return MaskedText(masker.mask_parts(parts), masker.items)


def _mask_cloze_content(parts: Parts, *, in_code: bool) -> MaskedText:
    """Mask a cloze's content or hint. On one line, it is never a list, heading or quote."""
    masker = _Masker()
    if not parts:
        return MaskedText("", [])
    if in_code:
        pieces = (
            part.text if isinstance(part, Prose) else _mask_part(part, in_code=True)
            for part in parts
        )
        return MaskedText("".join(map(masker.add_item, pieces)), masker.items)
    text = masker.mask_parts(parts)
    if "\n" not in text:
        start, end = len(text) - len(text.lstrip()), len(text.rstrip())
        if start or _LIST_ITEM.match(text) or text.startswith(("#", ">")):
            text = masker.add_item(text[:start]) + text[start:]
        if text[-1:].isspace() and end:
            text = text.rstrip() + masker.add_item(" ")
    return MaskedText(text, masker.items)


def _mask_part(part: Math | Media | Cloze | Blank, *, in_code: bool) -> MaskedItem:
    if isinstance(part, Cloze):
        content, hint = (
            _mask_cloze_content(side, in_code=in_code) for side in (part.parts, part.hint)
        )
        return MaskedCloze(part.number, content, hint)
    if isinstance(part, Blank):
        return MaskedBlank(_mask_cloze_content(part.hint, in_code=in_code))
    return part


def _continues_code(before: Prose | None, part: Cloze | Blank) -> bool:
    """Return True if the cloze `part` is inside code, and not merely after it."""
    if before is None or not before.code:
        return False
    first = next(flatten_clozes(part.parts if isinstance(part, Cloze) else part.hint), None)
    if not isinstance(first, Prose) or not first.code:
        return False
    return not (before.text.endswith("`") and first.text.startswith("`"))


def _is_inline_math(parts: Parts, index: int) -> bool:
    part = parts[index] if 0 <= index < len(parts) else None
    return isinstance(part, Math) and not part.display


class _Masker:
    def __init__(self) -> None:
        self.items: list[MaskedItem] = []
        self.pending_parts: list[str] = []  # the replacement for each _PART
        self.open_tags: list[tuple[str, int]] = []  # with their indexes in `items`
        self.open_emphasis: set[str] = set()

    def add_item(self, item: MaskedItem) -> str:
        self.items.append(item)
        return f"\ue000{len(self.items) - 1}\ue001"

    def mask_parts(self, parts: Parts) -> str:
        pieces = []
        before: Prose | None = None
        fenced = False
        for index, part in enumerate(parts):
            if not isinstance(part, Prose):
                in_code = isinstance(part, _CLOZES) and _continues_code(before, part)
                item = part if isinstance(part, Math) else _mask_part(part, in_code=in_code)
                self.pending_parts.append(self.add_item(item))
                pieces.append(_PART)
                continue
            if part.code:
                fenced = part.text.startswith(("```", "~~~")) or fenced
                self.pending_parts.append(self._mask_code(part.text, fenced=fenced))
                pieces.append(_PART)
            else:
                fenced = False
                text = part.text
                if text[:1] == "\n" and _is_inline_math(parts, index - 1):
                    # The next line's formula or sentence would look like a continuation.
                    is_new = text[1].isupper() if text[1:] else _is_inline_math(parts, index + 1)
                    text = _LINE_BREAK + text[1:] if is_new else text
                pieces.append(
                    text if text.isascii() else _PRIVATE.sub(self._mask_private_character, text)
                )
            before = part
        text = self._mask_inline_syntax(self._mask_block_syntax("".join(pieces)))
        # `> $x$` alone is an inequality, but `>` before display math is a quote.
        has_display_math = any(isinstance(part, Math) and part.display for part in parts)
        is_operator = _LONE_OPERATOR.match(text) and not has_display_math
        return self.add_item("") + text.lstrip() if is_operator else text

    def _mask_code(self, text: str, *, fenced: bool) -> str:
        """Mask the markup in code, in case the parser does not recognize it as code."""
        return (_IN_FENCE if fenced else _IN_CODE_SPAN).sub(
            lambda match: self.add_item(match[0]), text
        )

    def _mask_private_character(self, match: re.Match[str]) -> str:
        self.pending_parts.append(self.add_item(match[0]))
        return _PART

    def _mask_inline_syntax(self, text: str) -> str:
        self.pending_parts.reverse()
        return _INLINE.sub(self._mask_inline_match, text)

    def _mask_inline_match(self, match: re.Match[str]) -> str:
        kind = match.lastgroup
        if kind == "part":
            return self.pending_parts.pop()
        if kind == "stars":
            return self._mask_asterisks(match)
        if kind == "kept":
            return match[0]
        if kind == "tag":
            return self._mask_tag(match["tag"].lower(), match[0], closing=bool(match["closing"]))
        return "]" + self.add_item(match[0][1]) if kind == "bracket" else self.add_item(match[0])

    def _mask_asterisks(self, match: re.Match[str]) -> str:
        """Mask asterisks between operands, unless they end emphasis, as in `*x*-axis`."""
        asterisks, text, (start, end) = match[0], match.string, match.span()
        if _PRODUCT.match(text, start):
            ends_emphasis = asterisks in self.open_emphasis and (
                len(asterisks) > 1 or text[end].isalpha() or _ASTERISK_AFTER_NAME.match(text, start)
            )
            if not ends_emphasis and not _EMPHASIZED_LETTERS.match(text, start):
                return self.add_item(asterisks)
        if asterisks in self.open_emphasis and not text[start - 1].isspace():
            self.open_emphasis.remove(asterisks)
        elif text[end : end + 1].strip(" \n,.;:)"):
            self.open_emphasis.add(asterisks)
        if _BY_CJK_PUNCTUATION.match(text, start):
            # Markdown requires a space beside these, and Chinese and Japanese have none.
            return self.add_item("") + asterisks + self.add_item("")
        return asterisks

    def _mask_tag(self, name: str, typed: str, *, closing: bool) -> str:
        if name == "br":
            return self.add_item(Tag(name))
        if not closing:
            self.open_tags.append((name, len(self.items)))
        elif self.open_tags and self.open_tags[-1][0] == name:
            self.items[self.open_tags.pop()[1]] = Tag(name)
            return self.add_item(Tag(name, closing=True))
        return self.add_item(typed)

    def _mask_block_syntax(self, text: str) -> str:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if "\n" in text:
            text = _BREAK_BEFORE_LABEL.sub(_LINE_BREAK, text)
        if ("|" in text and _TABLE.search(text)) or _LIST_NOT_FROM_ONE.search(text):
            text = "\n".join(self._separate_blocks(text.split("\n")))
        return (
            _FALSE_MARKER.sub(self._mask_false_marker, text)
            if _POSSIBLE_BLOCK_MARKER.search(f"\n{text}")
            else text
        )

    def _mask_false_marker(self, line: re.Match[str]) -> str:
        """Put a placeholder before a false block marker. A real quote is left unchanged."""
        return line["quote"] or line["margin"] + self.add_item("")

    def _separate_blocks(self, lines: list[str]) -> Iterator[str]:
        """Yield `lines`, with the blank lines that Markdown needs around tables and lists."""
        column_count = 0
        in_list = False
        for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
            item = _LIST_ITEM.match(line)
            if column_count and "|" not in line:
                column_count = 0
                yield ""
            elif not column_count and "|" in line and "-" in after and _TABLE_RULE.match(after):
                column_count = len(after.strip().strip("|").split("|"))
                if before.strip() and not item:
                    yield ""
            elif item and item[1] and not in_list and before.strip() and _LIST_ITEM.match(after):
                yield ""
            in_list = bool(item) or (in_list and bool(before.strip() or line[:1].isspace()))
            yield self._mask_table_row(line, column_count) if column_count else line

    def _mask_table_row(self, line: str, column_count: int) -> str:
        """Mask surplus pipes in a table row, as in `P(A|B)`: Markdown drops extra cells."""
        first, last = len(line) - len(line.lstrip()), len(line.rstrip()) - 1
        pipes = [pipe.start() for pipe in _PIPE.finditer(line, first + 1, last)]
        pipes.sort(key=lambda offset: (-line[offset - 1 : offset + 2].count(" "), offset))
        extra_offsets = set(pipes[column_count - 1 :])
        return _PIPE.sub(
            lambda pipe: self.add_item("|") if pipe.start() in extra_offsets else "|", line
        )
