"""The last stage: decided claims to verdicts and diagnostics."""

from functools import lru_cache

from flashgen.algebra.decisions import Decision, Refuted, Unknown, Verified
from flashgen.algebra.errors import Reason
from flashgen.checker.claim import Claim
from flashgen.checker.results import ClaimResult, Verdict
from flashgen.core.diagnostic import Diagnostic, make_diagnostic
from flashgen.render.terminal import render_inline_math
from flashgen.tex.parser import parse_tex
from flashgen.tex.syntax import Command

_MAX_QUOTE_LENGTH = 80


def report_claim(claim: Claim, decision: Decision) -> tuple[ClaimResult, Diagnostic | None]:
    location = claim.location
    verdict: Verdict
    value = value_tex = ""
    match decision:
        case Verified():
            verdict, rule, reason = "holds", "", decision.method
            value = decision.value
        case Refuted():
            rule = claim.rule or ("wrong-value" if decision.expected else "wrong-formula")
            verdict, reason = "wrong", _format_refutation(claim, decision)
            value, value_tex = decision.expected, decision.expected_tex
        case Unknown():
            rule = "running-total" if decision.reason is Reason.RUNNING_TOTAL else ""
            verdict, reason = "unchecked", decision.detail
    message = reason
    if verdict == "unchecked" and location.field_name == "verify":
        rule, message = "unverifiable", f"this can't be checked: {reason}"
    text, span = location.field.text, (location.start, location.end)
    diagnostic = make_diagnostic(rule, message, text, *span)
    result = ClaimResult(
        verdict,
        " ".join(filter(None, (claim.subject, claim.operator, location.text))),
        reason,
        diagnostic.line,
        diagnostic.column,
        location.field_name,
        *span,
        rule,
        claim.answers_question,
        value,
        diagnostic.end,
        value_tex,
    )
    return result, diagnostic if rule else None


def _format_refutation(claim: Claim, refutation: Refuted) -> str:
    if claim.message:
        return f"{claim.message}: {refutation.counterexample}".removesuffix(": ")
    left, right = format_quote(claim.subject), format_quote(claim.location.text)
    expected = refutation.expected
    if not expected:
        return f"{left} is not {right}: {refutation.counterexample}"
    is_same = expected.replace(" ", "") == left.replace(" ", "").replace("−", "-")
    if claim.operator not in ("=", "≈", "≡", "→"):
        return f"{left} {claim.operator} {right} is false" + f": the left is {expected}" * (
            not is_same
        )
    if is_same:
        return f"{left} is not {right}"
    verb = "tends to" if claim.operator == "→" else "is"
    return f"{left} {verb} {expected.removeprefix(f'{left} ≈ ')}, not {right}"


@lru_cache(maxsize=64)
def format_quote(tex: str) -> str:
    """Return `tex` as one short line of plain text."""
    match parse_tex(tex):
        case [Command(name="boxed", arguments=[content])]:
            tex = tex[content.inner_start : content.inner_end]
    text = render_inline_math(tex) if any(sign in tex for sign in "\\^_{") else tex
    return text if len(text) <= _MAX_QUOTE_LENGTH else f"{text[: _MAX_QUOTE_LENGTH - 1]}…"
