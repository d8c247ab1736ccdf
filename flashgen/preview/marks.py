"""Renders a side of a card as HTML, with each claim's right-hand side marked by its verdict."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from html import escape

from msgspec.structs import replace

from flashgen.checker.results import ClaimResult
from flashgen.core.media import MediaFile
from flashgen.core.strings import splice
from flashgen.model.parts import Cloze, Math, Part, Parts, Prose
from flashgen.preview.mathml import render_mathml
from flashgen.preview.media import make_media_placeholder
from flashgen.render.html import Markup, render_html
from flashgen.tex.mathjax.lint import find_problems
from flashgen.tex.mathjax.syntax import find_syntax_problems

# By decreasing severity. A marked range of prose is a `Cloze` numbered -1, -2 or -3.
VERDICTS = ("wrong", "unchecked", "holds")
# Splitting prose at these could change its Markdown. The claim is still listed below the card.
_MARKDOWN = re.compile(r"[*_~`|\[\]<>&\\\n]")
# Browsers would wrap a line between these two.
_BEFORE_PUNCTUATION = re.compile(r"<math>(?:[^<]++|<(?!/math>))*+</math>[.,;:?!)]+")
_MAX_MARK_COUNT = 200  # on one side; each mark parses its formula again

_Mark = tuple[int, int, str]  # a start, an end and a verdict


def render_side(
    parts: Parts, media: Mapping[str, MediaFile], claims: Sequence[ClaimResult] = ()
) -> str:
    claims = sorted(claims, key=lambda claim: VERDICTS.index(claim.verdict))[:_MAX_MARK_COUNT]
    parts = tuple(_insert_prose_marks(parts, claims)) if claims else parts
    html = render_html(parts, media, _PreviewMarkup(claims))
    return _BEFORE_PUNCTUATION.sub(r'<span class="unbroken">\g<0></span>', html)


@lru_cache(maxsize=20_000)
def render_formula(tex: str, display: bool = False, marks: tuple[_Mark, ...] = ()) -> str:
    """Return MathML, or the source if the formula is broken or unsupported."""
    is_broken = bool(find_problems(tex))
    marked = None if is_broken else _insert_tex_marks(tex, marks)
    html = None if is_broken else render_mathml(marked or tex, display=display)
    if html is None or marked is None:
        html = html or f'<code class="tex{" broken" * is_broken}">{escape(tex.strip())}</code>'
        if marks:
            verdict = min((verdict for *_, verdict in marks), key=VERDICTS.index)
            html = f'<span class="claim {verdict}">{html}</span>'
    return f'<span class="formula">{html}</span>' if display else html


class _PreviewMarkup(Markup):
    def __init__(self, claims: Sequence[ClaimResult]) -> None:
        self.claims = claims

    def render_math(self, math: Math) -> str:
        marks = _remove_overlaps(
            [mark for claim in self.claims if (mark := _locate_claim(math, claim))]
        )
        return render_formula(math.tex, math.display, marks)

    def get_media_url(self, file: MediaFile) -> str:
        return make_media_placeholder(file)

    def render_cloze(self, number: int, content: str, hint: str) -> str:
        if number < 0:
            return f'<span class="claim {VERDICTS[~number]}">{content}</span>'
        return super().render_cloze(number, content, hint)


def _locate_claim(math: Math, claim: ClaimResult) -> _Mark | None:
    first, last = math.get_source_span(0, len(math.tex))
    if claim.end <= first or last <= claim.start:
        return None
    origin = math.origin or range(first, last)
    inside = [index for index, source in enumerate(origin) if claim.start <= source < claim.end]
    return (inside[0], inside[-1] + 1, claim.verdict) if inside else None


def _remove_overlaps(marks: list[_Mark]) -> tuple[_Mark, ...]:
    """Return `marks` sorted by offset. Of two that overlap, the first is kept."""
    kept: list[_Mark] = []
    for mark in marks:
        if all(mark[1] <= start or end <= mark[0] for start, end, _ in kept):
            kept.append(mark)
    return tuple(sorted(kept))


def _insert_tex_marks(tex: str, marks: tuple[_Mark, ...]) -> str | None:
    """Return None if a mark would split a group, a command or the rows of a table."""
    if not marks:
        return tex
    edits = []
    for start, end, verdict in marks:
        piece = tex[start:end]
        if find_syntax_problems(piece) or ("\\\\" in piece and r"\begin" not in piece):
            return None
        edits.append((start, end, rf"{{\class{{claim {verdict}}}{{{piece}}}}}"))
    marked = splice(tex, edits)
    return None if find_syntax_problems(marked) else marked


def _insert_prose_marks(parts: Parts, claims: Sequence[ClaimResult]) -> Iterator[Part]:
    for part in parts:
        if isinstance(part, Cloze):
            yield replace(part, parts=tuple(_insert_prose_marks(part.parts, claims)))
        elif isinstance(part, Prose) and not part.code:
            yield from _split_prose(part, claims)
        else:
            yield part


def _split_prose(prose: Prose, claims: Sequence[ClaimResult]) -> Iterator[Part]:
    text, offset = prose.text, prose.start
    spans = ((claim.start - offset, claim.end - offset, claim.verdict) for claim in claims)
    marks: list[_Mark] = [
        (start, end, verdict)
        for start, end, verdict in spans
        if 0 <= start < end <= len(text) and not _MARKDOWN.search(text, start, end)
    ]
    position = 0
    for start, end, verdict in _remove_overlaps(marks):
        if position < start:
            yield Prose(text[position:start], offset + position)
        yield Cloze(~VERDICTS.index(verdict), (Prose(text[start:end], offset + start),))
        position = end
    if position < len(text):
        yield Prose(text[position:], offset + position)
