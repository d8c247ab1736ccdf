"""The public form of check results. The attributes are the keys of the JSON output."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from flashgen.checker.results import Verdict
from flashgen.core.diagnostic import Diagnostic, Severity
from flashgen.core.strings import format_count
from flashgen.workspace.checked_file import CheckedFile, NoteResult

NO_CARDS_MESSAGE = (
    "found no cards. Card files end in .yaml or .yml, and `flashgen init` writes an example. "
    "A Markdown note must mark its cards, as with `Q:` and `A:`, or `#flashcards` and `::`"
)


class Finding(Struct, frozen=True):
    """Lines and columns count from 1. `end_column` is exclusive."""

    rule: str
    severity: Severity
    card: str
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str


class Claim(Struct, frozen=True):
    card: str
    path: str
    line: int
    column: int
    text: str
    verdict: Verdict
    reason: str


class Summary(Struct, frozen=True):
    """`holds`, `wrong` and `unchecked` count claims. The other attributes count cards."""

    cards: int
    holds: int
    wrong: int
    unchecked: int
    cards_with_claims: int
    verified_cards: int  # all claims hold
    partly_verified_cards: int  # some claims hold, and the others are unchecked
    unchecked_cards: int  # all claims are unchecked
    drafts: int  # included in `cards` only if the report covers drafts
    sections: int  # of prose; their claims are included in `holds`, `wrong` and `unchecked`

    @property
    def verified_percent(self) -> float:
        """The share of the cards with claims that are verified, or 100 if there are none."""
        return 100 * self.verified_cards / self.cards_with_claims if self.cards_with_claims else 100


def count_drafts(files: Sequence[CheckedFile]) -> int:
    return sum(len(file.drafts) for file in files)


def get_no_cards_message(files: Sequence[CheckedFile]) -> str:
    if draft_count := count_drafts(files):
        drafts = format_count(draft_count, "draft")
        return f"found no cards but {drafts}. `flashgen review` accepts drafts"
    return NO_CARDS_MESSAGE


def make_finding(path: object, diagnostic: Diagnostic) -> Finding:
    rule, message, line, column = diagnostic[:4]
    position = line, column, *diagnostic.end
    return Finding(rule, diagnostic.severity, diagnostic.card, str(path), *position, message)


def make_claims(file: CheckedFile, entry: NoteResult) -> Iterator[Claim]:
    for it in entry.decode_report().claims:
        line = file.get_file_line(entry, it.line)
        yield Claim(entry.id, str(file.path), line, it.column, it.text, it.verdict, it.reason)


class Report:
    def __init__(
        self, files: Sequence[CheckedFile], prose_files: Sequence[CheckedFile] = ()
    ) -> None:
        self.files, self.prose_files = files, prose_files
        self.all_files = [*files, *prose_files]
        self.findings: list[Finding] = []
        diagnostics: dict[Path, list[Diagnostic]] = defaultdict(list)
        for file in (file for file in self.all_files if file.findings):
            diagnostics[file.path] += file.findings
        for path, found in diagnostics.items():
            # A mistake in a header is found on each of its notes, and reported once.
            unique = {diagnostic[:4]: diagnostic for diagnostic in reversed(found)}
            for diagnostic in sorted(unique.values(), key=lambda it: (it.line, it.column)):
                self.findings.append(make_finding(path, diagnostic))
        if not (prose_files or any(file.entries for file in files)) and not self.has_errors:
            diagnostic = Diagnostic("no-cards", get_no_cards_message(files), 1, 1)
            self.findings.append(make_finding("", diagnostic))

    @property
    def has_errors(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)

    @cached_property
    def summary(self) -> Summary:
        entries = [entry for file in self.files for entry in file.entries]
        sections = [entry for file in self.prose_files for entry in file.entries]
        claims = Counter(verdict for entry in (*entries, *sections) for verdict in entry.verdicts)
        cards = Counter(frozenset(entry.verdicts) for entry in entries if entry.verdicts)
        return Summary(
            cards=len(entries),
            holds=claims["holds"],
            wrong=claims["wrong"],
            unchecked=claims["unchecked"],
            cards_with_claims=cards.total(),
            verified_cards=cards[frozenset({"holds"})],
            partly_verified_cards=cards[frozenset({"holds", "unchecked"})],
            unchecked_cards=cards[frozenset({"unchecked"})],
            drafts=count_drafts(self.files),
            sections=len(sections),
        )

    @cached_property
    def claims(self) -> list[Claim]:
        return [
            claim
            for file in self.all_files
            for entry in file.entries
            for claim in make_claims(file, entry)
        ]
