"""Runs the checker on notes that are in no file yet, and locates a mistake in the source."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from flashgen.core.hashing import compute_digest
from flashgen.importers.writer import format_card_file
from flashgen.model.imported_note import ImportedNote
from flashgen.workspace.discovery import Location, raise_error
from flashgen.workspace.load import LoadOptions, load_locations

_BATCH_SIZE = 2_000
_IGNORED_RULES = ("conflicting-answers", "running-total")
_CONTEXT_LENGTH = 25


class Problem(NamedTuple):
    rule: str
    message: str
    context: str  # the card's text up to the end of what the message is about


class CheckResult(NamedTuple):
    problems: list[Problem]
    is_verified: bool  # it has claims, and all hold


def check_notes(notes: Sequence[ImportedNote]) -> list[CheckResult]:
    starts = range(0, len(notes), _BATCH_SIZE)
    return [it for start in starts for it in _check_batch(notes[start : start + _BATCH_SIZE])]


def find_source_line(problem: Problem, lines: Sequence[str], first: int, last: int) -> int:
    """Return the line number from `first` to `last` that best matches `problem.context`."""
    context = _remove_layout(problem.context)[-_CONTEXT_LENGTH:]

    def measure_match(number: int) -> tuple[int, int]:
        line = _remove_layout(lines[number - 1])
        suffixes = (size for size in range(len(context), 1, -1) if context[-size:] in line)
        return next(suffixes, 0), SequenceMatcher(None, context, line).find_longest_match().size

    return max(range(first, min(last, len(lines)) + 1), key=measure_match, default=first)


def _remove_layout(text: str) -> str:
    return re.sub(r"[\s${}*]|c1::|\\(?:cdot|times)", "", text)


def _check_batch(notes: Sequence[ImportedNote]) -> list[CheckResult]:
    text = format_card_file([it._replace(id=f"n{n}") for n, it in enumerate(notes)], {})
    path = Path.cwd() / f"{compute_digest(text)}.yaml"  # the cache holds one version of a path
    options = LoadOptions(1, buffers={path: text.encode()})
    [file] = load_locations([Location(path, path, path.parent)], None, None, raise_error, options)
    verdicts = {entry.id: set(entry.verdicts) for entry in file.entries}
    results = {
        f"n{n}": CheckResult([], verdicts.get(f"n{n}") == {"holds"}) for n in range(len(notes))
    }
    lines = text.split("\n")
    for finding in file.findings:
        if finding.rule not in _IGNORED_RULES and finding.card in results:
            line, column = finding.end
            context = lines[min(line, len(lines)) - 1][: column - 1]
            results[finding.card].problems.append(Problem(finding.rule, finding.message, context))
    return list(results.values())
