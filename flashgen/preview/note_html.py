"""The HTML of a note's cards, and of its list of claims."""

from collections.abc import Sequence
from html import escape

from flashgen.checker.engine import check_claims
from flashgen.checker.results import ClaimResult, NoteReport
from flashgen.core.diagnostic import has_error
from flashgen.core.strings import format_count
from flashgen.model.cards import REVERSE, build_card, get_card_numbers
from flashgen.model.note import Note
from flashgen.model.parts import Math, flatten_clozes
from flashgen.model.spans import contains_tex
from flashgen.preview.marks import VERDICTS, render_formula, render_side
from flashgen.preview.message import render_message_html
from flashgen.templates.variants import (
    VaryError,
    build_checked_variants,
    build_variant,
    is_template,
)
from flashgen.tex.mathjax.lint import find_problems

_MAX_CLOZE_COUNT = 20  # each repeats the whole text


def find_reported_variant(note: Note, report: NoteReport) -> Note:
    """Return the variant that `report` describes: the first, unless a later one fails."""
    try:
        if is_template(note) and has_error(report.findings):
            for variant in build_checked_variants(note):
                if _get_claim_keys(check_claims(variant)) == _get_claim_keys(report.claims):
                    return variant
        return build_variant(note, 0)
    except VaryError:
        return note


def _get_claim_keys(claims: Sequence[ClaimResult]) -> list[tuple[str, int, str]]:
    return [(claim.text, claim.start, claim.rule) for claim in claims]


def render_cards(note: Note, claims: Sequence[ClaimResult], *, is_varied: bool) -> str:
    question_claims, answer_claims, extra_claims = (
        [claim for claim in claims if claim.field == name]
        for name in ("question", "answer", "extra")
    )
    extra = render_side(note.extra.parts, note.media, extra_claims)
    numbers = get_card_numbers(note)
    question_plots, answer_plots = _render_plots(note)
    if note.is_cloze and numbers:
        cards = [build_card(note, number) for number in numbers[:_MAX_CLOZE_COUNT]]
        labels = [f"Cloze {number}" if numbers[1:] else "" for number in numbers]
        fronts = (render_side(it.front, note.media) + question_plots for it in cards)
        backs = (render_side(it.back, note.media, question_claims) + question_plots for it in cards)
        sides = list(zip(fronts, backs, strict=True))
        extra = answer_plots + extra
    else:
        question = render_side(note.question.parts, note.media, question_claims) + question_plots
        answer = render_side(note.answer.parts, note.media, answer_claims) + answer_plots
        labels = ["", "Reversed"]
        sides = [(question, answer), (answer, question)][: 1 + (REVERSE in numbers)]
    html = "".join(
        _render_card(label, front, back, extra)
        for label, (front, back) in zip(labels, sides, strict=False)
    )
    if len(numbers) > _MAX_CLOZE_COUNT:
        omitted = format_count(len(numbers) - _MAX_CLOZE_COUNT, "more cloze")
        html += f'<p class="caption">And {omitted}.</p>'
    return html + '<p class="caption">The numbers change at each review.</p>' * is_varied


def _render_plots(note: Note) -> tuple[str, str]:
    if not note.plot:
        return "", ""
    from flashgen.render.plot.svg import render_plots_html

    return render_plots_html(note, "question"), render_plots_html(note, "answer")


def _render_card(label: str, front: str, back: str, extra: str) -> str:
    label = label and f'<p class="caption">{label}</p>'
    extra = extra and f'<div class="side extra">{extra}</div>'
    return (
        f'<div class="sides">{label}<div class="side">{front}</div>'
        '<button class="reveal">Show answer</button>'
        f'<div class="back"><div class="side">{back}</div>{extra}</div></div>'
    )


def render_claims(note: Note, claims: Sequence[ClaimResult]) -> str:
    """Return the list of claims, with those that hold in a collapsed `<details>`."""
    wrong, unchecked, holding = (
        [_render_claim(note, claim) for claim in claims if claim.verdict == verdict]
        for verdict in VERDICTS
    )
    html = "".join(wrong + unchecked)
    if holding:
        summary = f"{format_count(len(holding), 'claim')} hold{'' if holding[1:] else 's'}"
        html += f'<details><summary class="holds">{summary}</summary>{"".join(holding)}</details>'
    return html


def _render_claim(note: Note, claim: ClaimResult) -> str:
    is_math = _is_in_math(note, claim) and "$" not in claim.text and not find_problems(claim.text)
    text = render_formula(claim.text) if is_math else escape(claim.text)
    return (
        f'<p class="verdict {claim.verdict}"><b>{claim.verdict}</b> '
        f'<span>{text} <span class="reason">{render_message_html(claim.reason)}</span></span></p>'
    )


def _is_in_math(note: Note, claim: ClaimResult) -> bool:
    if claim.field in ("given", "verify") or contains_tex(claim.text):
        return True
    parts = flatten_clozes(getattr(note, claim.field).parts)
    spans = (part.get_source_span(0, len(part.tex)) for part in parts if isinstance(part, Math))
    return any(start <= claim.start < end for start, end in spans)
