"""Candidate edits for a finding. One is offered only after the edited text has been checked."""

import re
from collections import Counter
from collections.abc import Iterator
from os.path import commonprefix
from typing import NamedTuple

from flashgen.api.buffers import BufferReport, Span
from flashgen.core.diagnostic import RULES
from flashgen.core.source_text import Edit
from flashgen.model.formula import CLOZE_OPENER
from flashgen.workspace.report import Finding

_IGNORE_REASON = "intentional"
# The first two alternatives skip a cloze's number and a unit's exponent.
_NUMBER = re.compile(
    rf"{CLOZE_OPENER}|(?<=[a-zA-Z}}])\^\{{?-?\d+"
    r"|(?P<number>[-−]?(?:\d+(?:(?:\{,\}|\\,)\d{3})*(?:\.\d+)?|\.\d+))"
)
_WRAPPER = re.compile(rf"(?:\\+boxed\s*\{{|{CLOZE_OPENER})*")


class Fix(NamedTuple):
    title: str
    candidates: list[Edit]  # in order of preference
    is_correction: bool  # it replaces a wrong value, and does not just suppress the finding


def propose_fixes(report: BufferReport, finding: Finding) -> Iterator[Fix]:
    span, text = report.get_span(finding), report.buffer.text
    for claim_span, claim in report.find_claims(span):
        if claim_span == span and claim.rule == finding.rule and claim.value:
            value = claim.value.partition(" ≈ ")[0]
            source, tex = text[slice(*span)], claim.value_tex or value
            replacements = dict.fromkeys(_generate_replacements(source, value, tex))
            yield Fix(f"Replace with {value}", [Edit(*span, it) for it in replacements], True)
    if RULES[finding.rule].ignorable and (raw_note := report.find_raw_note(finding)):
        source_format, data = report.file.source_format, report.file.data
        if edited := source_format.insert_ignore(data, raw_note, finding.rule, _IGNORE_REASON):
            edit = _compute_edit(text, edited.decode())
            yield Fix(f"Ignore {finding.rule} on this card", [edit], False)


def is_effective(fix: Fix, edit: Edit, before: BufferReport, after: BufferReport) -> bool:
    """Return True if `edit`, which turned `before` into `after`, does what `fix` says."""
    if _list_card_counts(before) != _list_card_counts(after):
        return False
    if not fix.is_correction:
        return _count_rules(after) < _count_rules(before)
    span = Span(edit.start, edit.start + len(edit.text))
    is_verified = any(claim.verdict == "holds" for _, claim in after.find_claims(span))
    # A correction can expose the next wrong link of a chain.
    new_rules = _count_rules(after) - _count_rules(before)
    has_only_expected_rules = all(rule.startswith("wrong-") for rule in new_rules)
    return is_verified and has_only_expected_rules and not after.find_findings(span)


def _list_card_counts(report: BufferReport) -> list[int]:
    return [len(entry.cards) for entry in report.file.entries]


def _count_rules(report: BufferReport) -> Counter[str]:
    return Counter(finding.rule for finding in report.findings)


def _generate_replacements(source: str, value: str, tex: str) -> Iterator[str]:
    """Yield spellings of `value`, starting with those that keep the most markup of `source`."""
    numbers = [match[0] for match in _NUMBER.finditer(value) if match["number"]]
    if len(numbers) == sum(bool(match["number"]) for match in _NUMBER.finditer(source)):
        yield _NUMBER.sub(lambda match: numbers.pop(0) if match["number"] else match[0], source)
    prefix = wrapper[0] if (wrapper := _WRAPPER.match(source)) else ""
    suffix = "}" * (prefix.count("{") - source.count("{") + source.count("}"))
    for spelling in (tex, tex.replace("\\", "\\\\"), value):  # math, quoted math and prose
        yield prefix + spelling + suffix


def _compute_edit(old: str, new: str) -> Edit:
    start = len(commonprefix([old, new]))  # noqa: RUF071 - these are not paths
    suffix_length = len(commonprefix([old[start:][::-1], new[start:][::-1]]))  # noqa: RUF071
    return Edit(start, len(old) - suffix_length, new[start : len(new) - suffix_length])
