"""Renders masked Markdown as lines, from the parser's events and the masked items."""

from collections.abc import Iterable
from typing import Any

import pyromark
from msgspec import Struct
from msgspec.structs import replace

from flashgen.model.parts import Math, Media, Parts
from flashgen.render.markdown import (
    OPTIONS,
    MaskedBlank,
    MaskedCloze,
    MaskedItem,
    MaskedText,
    Tag,
    mask_markdown,
)
from flashgen.render.terminal import formula, runs
from flashgen.render.terminal.inline_blocks import InlineBlocks
from flashgen.render.terminal.paragraph import Paragraph
from flashgen.render.terminal.runs import BOLD, CODE, DIM, HIGHLIGHT, Line, Run, wrap_runs
from flashgen.render.terminal.tables import Table, render_table
from flashgen.tex.environments import has_matrix


class _Glyphs(Struct, frozen=True):
    bullet: str
    quote: str
    rule: str
    dots: str
    continuation: str


_UNICODE, _ASCII = _Glyphs("• ", "│ ", "─", "…", "↪ "), _Glyphs("- ", "> ", "-", "...", "  ")
_SOUNDS = (".mp3", ".ogg", ".oga", ".opus", ".wav", ".flac", ".m4a")

# From an event or tag name to its ANSI codes, and the delimiter that replaces it without color.
_STYLES = {
    **dict.fromkeys(("Strong", "TableHead", "b", "strong"), (BOLD, "")),
    **dict.fromkeys(("Emphasis", "i", "em"), (runs.ITALIC, "")),
    **dict.fromkeys(("Strikethrough", "s", "del"), (runs.STRIKETHROUGH, "~~")),
    **dict.fromkeys(("code", "kbd"), (CODE, "`")),
    **dict.fromkeys(("Link", "u"), (runs.UNDERLINE, "")),
    "mark": (runs.REVERSE, ""),
    "CodeBlock": (CODE, ""),
    "Heading": (f"{BOLD};{runs.UNDERLINE}", ""),
}


def render_terminal_text(parts: Parts, width: int, *, color: bool, unicode: bool = True) -> str:
    """Return lines of at most `width` cells, with ANSI styles only if `color`.

    Without `unicode`, nothing but ASCII is added to what the author typed, and math is its source.
    """
    lines = DocumentRenderer(width, color=color, unicode=unicode).render_lines(mask_markdown(parts))
    return "\n".join(runs.format_line(line, color=color) for line in lines)


class DocumentRenderer:
    def __init__(self, width: int, *, color: bool, unicode: bool) -> None:
        self.width = width
        self.color = color
        self.unicode = unicode
        self.glyphs = _UNICODE if unicode else _ASCII
        self.lines: list[Line] = []
        self.text = Paragraph()
        self.margins = [""]  # cumulative, for each open quote, list item and code block
        self.marked_margin = ""  # for the next line only: the margin with an item's marker
        self.gap: str | None = None  # the margin of a pending blank line
        self.numbers: list[int | None] = []  # the next number of each open list
        self.urls: list[str] = []
        self.tables: list[Table] = []
        self.inline_blocks = InlineBlocks()
        self.in_code_block = False
        self.after_display = False

    def render_lines(self, masked: MaskedText) -> list[Line]:
        self._render_events(masked)
        self._flush_paragraph()
        return self.lines

    @property
    def _available_width(self) -> int:
        return self.width - len(self.margins[-1])

    def _render_events(self, masked: MaskedText) -> None:
        events: list[Any] = list(pyromark.events(masked.markdown, options=OPTIONS))
        # A cloze's first and last paragraphs continue the surrounding text.
        start = events[:1] == [{"Start": "Paragraph"}]
        end = len(events) - (events[-1:] == [{"End": "Paragraph"}])
        for event in events[start:end]:
            kind, content = _unpack_event(event)
            if kind == "Start":
                self._handle_start(*_unpack_event(content))
            elif kind == "End":
                self._handle_end(_unpack_event(content)[0])
            elif kind == "Rule":
                self._end_block()
                self._append_lines([[Run(self.glyphs.rule * self._available_width, DIM)]])
                self._end_block()
            elif kind == "Code":
                self._toggle_style("code", on=True)
                self._add_items(masked.unmask_text(content))
                self._toggle_style("code", on=False)
            else:
                self._add_items(
                    masked.unmask_text(content or ("\n" if kind == "HardBreak" else " "))
                )

    def _handle_start(self, name: str, details: Any) -> None:
        if name in ("Paragraph", "Table", "BlockQuote", "CodeBlock", "Heading"):
            self._flush_paragraph()
        if name == "List":
            self._flush_paragraph()
            self.numbers.append(details)
        elif name == "Item":
            number = self.numbers[-1]
            self.numbers[-1] = None if number is None else number + 1
            marker = self.glyphs.bullet if number is None else f"{number}. "
            self._push_margin(marker, " " * len(marker))
        elif name == "BlockQuote":
            self._push_margin(self.glyphs.quote, self.glyphs.quote)
        elif name == "CodeBlock":
            self._push_margin("  ", "  ")
            self.in_code_block = True
        elif name == "Table":
            self.tables.append(Table(details, []))
        elif name in ("TableHead", "TableRow"):
            self.tables[-1].rows.append([])
        elif name in ("Link", "Image"):
            self.urls.append(details["dest_url"] if details["link_type"] == "Inline" else "")
            self.text.add_text("[image: " if name == "Image" else "")
        self._toggle_style(name, on=True)

    def _handle_end(self, name: str) -> None:
        self._toggle_style(name, on=False)
        if name in ("Link", "Image"):
            self.text.add_text("]" if name == "Image" else "")
            self._add_url(self.urls.pop())
        elif name == "TableCell":
            self.tables[-1].rows[-1].append(self.text.pop_runs())
        elif name == "Table":
            self._append_lines(
                render_table(self.tables.pop(), self._available_width, self.glyphs.rule)
            )
        elif name in ("Item", "BlockQuote", "CodeBlock"):
            self._flush_paragraph()
            if self.marked_margin:
                self._append_lines([[]])
            self.margins.pop()
        elif name == "List":
            self.numbers.pop()
        self.in_code_block &= name != "CodeBlock"
        ends_outer_block = name in ("List", "CodeBlock") and not self.numbers
        if ends_outer_block or name in ("Paragraph", "Heading", "Table", "BlockQuote"):
            self._end_block()

    def _toggle_style(self, name: str, *, on: bool) -> None:
        if name in _STYLES:
            code, symbol = _STYLES[name]
            self.text.update_styles(*code.split(";"), on=on)
            self.text.add_text("" if self.color else symbol)

    def _push_margin(self, marker: str, margin: str) -> None:
        self._flush_paragraph()
        outer = self.margins[-1]
        if len(outer + margin) > self.width // 2:
            self.margins.append(outer)
            self.text.add_text(marker)
        else:
            self.margins.append(outer + margin)
            self.marked_margin = (self.marked_margin or outer) + marker

    def _add_items(self, pieces: Iterable[MaskedItem]) -> None:
        pieces = list(pieces)
        for piece in pieces:
            if isinstance(piece, Math) and len(pieces) == 1 and self.text.is_at_line_start():
                # A formula of several rows that is alone on its line is rendered as display math.
                self._add_math(replace(piece, display=piece.display or "\\\\" in piece.tex))
            elif isinstance(piece, str):
                self.text.add_text(piece.lstrip(" ") if self.after_display else piece)
                self.after_display = False
            elif isinstance(piece, Math):
                self._add_math(piece)
            elif isinstance(piece, Media):
                self._add_media(piece)
            elif isinstance(piece, Tag):
                self._add_tag(piece)
            else:
                self._add_cloze(piece)

    def _add_math(self, math: Math) -> None:
        is_matrix = (
            self.unicode and not (self.tables or self.in_code_block) and has_matrix(math.tex)
        )
        block = None
        if is_matrix and not math.display:
            block = formula.render_inline_block(math, self._available_width, color=self.color)
        if block:
            self.text.add_formula([self.inline_blocks.add_block(block)])
            self.after_display = False
        elif is_matrix or (math.display and not self.tables):
            self._flush_paragraph()
            lines = formula.render_display_lines(
                math, self._available_width, color=self.color, unicode=self.unicode
            )
            self._add_display_lines(lines)
        else:
            line = formula.render_inline_runs(math, color=self.color, unicode=self.unicode)
            self.text.add_formula(line)
            self.after_display = False

    def _add_display_lines(self, lines: list[Line]) -> None:
        """Surround tall math with blank lines, to separate a numerator from the text above."""
        is_tall = len(lines) > 1
        if is_tall and not self.marked_margin:
            self._end_block()
        for line in lines:
            self.text.add_formula(line)
            self._append_lines([self.text.pop_runs()])
        if is_tall:
            self._end_block()
        self.after_display = True

    def _add_media(self, media: Media) -> None:
        kind = "sound" if media.target.lower().endswith(_SOUNDS) else "image"
        self.text.add_text(f"[{kind}: {media.description}]" if media.description else f"[{kind}]")
        self._add_url(media.target)

    def _add_url(self, url: str) -> None:
        self.text.update_styles(DIM, on=True)
        self.text.add_text(f" ({url})" if url else "")
        self.text.update_styles(DIM, on=False)

    def _add_tag(self, tag: Tag) -> None:
        if tag.name == "br":
            self.text.add_text("\n")
        elif tag.name not in ("sub", "sup"):
            self._toggle_style(tag.name, on=not tag.closing)
        elif tag.closing:
            self.text.end_script("^" if tag.name == "sup" else "_", unicode=self.unicode)
        else:
            self.text.start_script()

    def _add_cloze(self, cloze: MaskedCloze | MaskedBlank) -> None:
        content = cloze.content if isinstance(cloze, MaskedCloze) else cloze.hint
        bracketed = isinstance(cloze, MaskedBlank) or not self.color
        self.text.update_styles(BOLD, HIGHLIGHT, on=True)
        self.text.add_text("[" if bracketed else "")
        if content.markdown:
            self._render_events(content)
        else:
            self.text.add_text(self.glyphs.dots)
        self.text.add_text("]" if bracketed else "")
        self.text.update_styles(BOLD, HIGHLIGHT, on=False)

    def _flush_paragraph(self) -> None:
        if text := self.text.pop_runs():
            lines = wrap_runs(
                text, self._available_width, self.glyphs.continuation if self.in_code_block else ""
            )
            self._append_lines(self.inline_blocks.expand_lines(lines))

    def _end_block(self) -> None:
        self._flush_paragraph()
        self.gap = self.margins[-1]

    def _append_lines(self, lines: Iterable[Line]) -> None:
        if self.gap is not None and self.lines:
            self.lines.append([Run(self.gap, DIM)])
        self.gap = None
        for line in lines:
            self.lines.append([Run(self.marked_margin or self.margins[-1]), *line])
            self.marked_margin = ""


def _unpack_event(event: str | dict[str, Any]) -> tuple[str, Any]:
    """Return the name of a parser event, and its details if it has any."""
    return (event, None) if isinstance(event, str) else next(iter(event.items()))
