"""Everything that `check` reports about one note: its math, its markup, its plots and variants."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from flashgen.checker.markup import lint_markup
from flashgen.checker.results import ClaimResult, NoteReport
from flashgen.checker.stages import check_math
from flashgen.core.diagnostic import Diagnostic, has_error, make_diagnostic
from flashgen.model.note import Note
from flashgen.model.note_builder import find_media_parts
from flashgen.templates.variants import (
    CHECKED_VARIANT_COUNT,
    VaryError,
    build_checked_variants,
    build_variant,
    is_template,
)

_VARIED_SOUND = "Anki plays every variant's sounds at once, so they must be the same in all"


def check_note(note: Note, parse_diagnostics: Sequence[Diagnostic] = ()) -> NoteReport:
    """Check `note`. Its `ignore` rules also apply to `parse_diagnostics`, which are included."""
    report = _check_variants(note) if is_template(note) else _check_concrete(note)
    return _apply_ignores(note, NoteReport(report.claims, [*parse_diagnostics, *report.findings]))


def check_claims(note: Note) -> list[ClaimResult]:
    """Return the claims of `note`, which is not a template, without applying `ignore`."""
    return check_math(note).claims


def build_checked_variant(note: Note, index: int) -> Note:
    """Return variant `index` of a valid note or, if that one fails, one that `check` passed."""
    if not is_template(note):
        return note
    if index >= CHECKED_VARIANT_COUNT:
        try:
            variant = build_variant(note, index)
            if not has_error(_apply_ignores(note, _check_concrete(variant)).findings):
                return variant
        except VaryError:
            pass
    return build_variant(note, index % CHECKED_VARIANT_COUNT)


def _check_concrete(note: Note) -> NoteReport:
    report = check_math(note)
    plot_diagnostics = _check_plots(note) if note.plot else ()
    return NoteReport(report.claims, [*lint_markup(note), *report.findings, *plot_diagnostics])


def _check_plots(note: Note) -> Iterable[Diagnostic]:
    from flashgen.plots.reading import check_plots

    return check_plots(note)


def _check_variants(note: Note) -> NoteReport:
    """Return the report of the first variant that fails, or else of the first variant."""
    reports: list[NoteReport] = []
    ignored_rules = {rule.value for rule in note.ignore}
    sound_sets: set[frozenset[str]] = set()
    try:
        for variant in build_checked_variants(note):
            report = _check_concrete(variant)
            sound_sets.add(_collect_sounds(variant))
            if len(sound_sets) > 1:
                report.findings.append(
                    Diagnostic("bad-vary", _VARIED_SOUND, note.line, note.column)
                )
            suffix = f" (for {variant.drawn})" if variant.drawn else ""
            findings = [it._replace(message=it.message + suffix) for it in report.findings]
            reports.append(NoteReport(report.claims, findings))
            if has_error(it for it in findings if it.rule not in ignored_rules):
                return reports[-1]
    except VaryError as error:
        return NoteReport([], [error.diagnostic])
    first_by_rule = {it.rule: it for report in reversed(reports) for it in report.findings}
    return NoteReport(reports[0].claims, list(first_by_rule.values()))


def _collect_sounds(note: Note) -> frozenset[str]:
    files = (note.media.get(part.target) for _, part in find_media_parts(note.shown))
    return frozenset(file.name for file in files if file and file.kind == "audio")


def _apply_ignores(note: Note, report: NoteReport) -> NoteReport:
    ignored_rules = {rule.value for rule in note.ignore}
    raised_rules = {finding.rule for finding in report.findings}
    findings = [finding for finding in report.findings if finding.rule not in ignored_rules]
    findings += [
        make_diagnostic(
            "unused-ignore", f"`{rule.value}` finds nothing here now. Delete this", rule
        )
        for rule in note.ignore
        if rule.value not in raised_rules
    ]
    claims = [
        replace(claim, verdict="unchecked", reason=f"ignored: {claim.reason}")
        if claim.rule in ignored_rules
        else claim
        for claim in report.claims
    ]
    return NoteReport(claims, findings)
