"""Converts a lecture's drafts to checked notes, and reports the mistakes in the lecture."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from flashgen.core.hashing import compute_digest
from flashgen.generator.drafting.draft import Draft
from flashgen.generator.drafting.rules import draft_lecture
from flashgen.generator.drafting.skipped import find_skipped_statements
from flashgen.generator.drafting.stated_formulas import draft_stated_formulas
from flashgen.generator.drills import make_drill
from flashgen.generator.reading.blocks import Block
from flashgen.generator.reading.lecture import parse_lecture
from flashgen.generator.reading.masked_text import MATH, normalize_text
from flashgen.generator.reading.preamble import Preamble
from flashgen.generator.reading.sentences import flatten_sentences, join_sentences
from flashgen.generator.swapped_symbols import find_swapped_symbols
from flashgen.generator.verification import Problem, check_notes, find_source_line
from flashgen.model.imported_note import (
    ImportDiagnostic,
    ImportedNote,
    ImportItem,
    format_excerpt,
)

MISTAKE_LABEL = "mistake"
_MAX_SENTENCE_COUNT = 8  # of one line
_MISTAKE_RULES = ("wrong-formula", "wrong-value", "wrong-solution")
_QUALIFIED_FORMULA = re.compile(rf"{MATH},? (?:when|if|in the sense) [a-z]")
_COMPUTATION = re.compile(r"\d.{0,200}(?:=|\\approx)[ &]*-?(?:\d|\\d?frac)")


class LectureDrafter:
    def __init__(self, path: Path, text: str, preamble: Preamble, collection_root: Path) -> None:
        self.lecture = parse_lecture(path, text, preamble)
        self._lines = text.split("\n")
        self._sentences: dict[int, list[str]] = defaultdict(list)
        for block in self.lecture.blocks:
            for sentence in flatten_sentences(block.sentences):
                self._sentences[sentence.line].append(sentence.text)
        self._source_name = Path(os.path.relpath(path.resolve(), collection_root)).as_posix()

    def generate_items(self) -> list[ImportItem]:
        """Return the drafts that pass the check, and a diagnostic for each that does not."""
        drafts = draft_lecture(self.lecture)
        mistakes = list(self._check_statements())
        mistake_lines = {mistake.line for mistake in mistakes}
        items = [*self._check_drafts([it for it in drafts if it.line not in mistake_lines])]
        items += [*mistakes, *self._check_computations()]
        for line, noun in find_skipped_statements(self.lecture, drafts):
            message = f"found no card in this {noun} that makes sense without the page"
            items.append(ImportDiagnostic(line, message))
        return list(dict.fromkeys(items))

    def make_note(
        self, line: int, key: str, question: str, answer: str, extra: str = ""
    ) -> ImportedNote:
        """`key` identifies the note within its source, so that it is generated only once."""
        return ImportedNote(
            line, question, answer, extra, is_cloze=not answer, is_draft=True,
            origin=self._format_origin(key), source=f"{self._source_name}:{line}",
        )  # fmt: skip

    def format_block(self, block: Block) -> str:
        return self.lecture.formulas.restore_text(join_sentences(block.sentences))

    def _format_origin(self, key: str) -> str:
        return f"{self._source_name} {key}"

    def _make_notes(self, drafts: list[Draft]) -> Iterator[ImportedNote]:
        """A key comes from the source and not from the card, whose wording may improve."""
        key_counts: Counter[str] = Counter()
        restore_text = self.lecture.formulas.restore_text
        for draft in drafts:
            key, *others = (
                compute_digest(normalize_text(it)) for it in self._list_identifiers(draft)
            )
            key_counts[key] += 1
            texts = map(restore_text, (draft.question, draft.answer, draft.extra))
            note = self.make_note(draft.line, f"{key} {key_counts[key]}", *texts)
            origins = tuple(self._format_origin(f"{it} 1") for it in others)
            yield note._replace(alternative_origins=origins)

    def _list_identifiers(self, draft: Draft) -> Iterator[str]:
        """Yield what identifies the draft, and then what would if another rule had made it."""
        restore_text, block = self.lecture.formulas.restore_text, draft.block
        if draft.term:
            yield restore_text(draft.term).casefold()
        if draft.source_text:
            yield restore_text(draft.source_text)
        if block.kind != "prose" or not (draft.term or draft.source_text):
            yield self.format_block(block)
        if block.title and block.kind != "prose":
            yield restore_text(block.title).casefold()
        if term := draft.term.casefold():
            sentences = self._sentences[draft.line][:_MAX_SENTENCE_COUNT]
            yield from (restore_text(it) for it in sentences if term in it.casefold())

    def _check_drafts(self, drafts: list[Draft]) -> Iterator[ImportItem]:
        notes = list(self._make_notes(drafts))
        for draft, note, result in zip(drafts, notes, check_notes(notes), strict=True):
            # An example's symbols have particular values, so its formulas need not be identities.
            rules = _MISTAKE_RULES[draft.kind == "example" :]
            mistakes = [problem for problem in result.problems if problem.rule in rules]
            if mistakes and draft.kind == "assertion":
                continue  # it may lack a hypothesis of the notes, which are checked on their own
            if mistakes:
                yield from (self._report_mistake(it, draft.block) for it in mistakes)
            elif result.problems:
                rule, message, _ = result.problems[0]
                remedy = " Name the file that defines it as a source" * (rule == "unknown-command")
                excerpt = format_excerpt(note.question.replace("**", ""))
                yield ImportDiagnostic(note.line, f"{excerpt}: {message.rstrip('.')}.{remedy}")
            elif draft.kind != "example":
                yield note
            elif result.is_verified:
                yield from filter(None, (note, make_drill(note)))
            elif draft.block.kind == "example":
                yield note

    def _check_statements(self) -> Iterator[ImportDiagnostic]:
        """Compare each stated formula with the standard one, and the notes with themselves."""
        drafts = list(draft_stated_formulas(self.lecture))
        for draft, result in zip(drafts, check_notes(list(self._make_notes(drafts))), strict=True):
            for problem in result.problems:
                if problem.rule == "wrong-formula":
                    message = problem.message.replace("the question", "the sentence")
                    yield ImportDiagnostic(draft.line, message, MISTAKE_LABEL)
        for line, message in find_swapped_symbols(self.lecture):
            yield ImportDiagnostic(line, message, MISTAKE_LABEL)

    def _check_computations(self) -> Iterator[ImportDiagnostic]:
        """Check the arithmetic of every block but proofs, which may derive a contradiction."""
        blocks = (it for it in self.lecture.blocks if it.kind != "proof")
        texts = ((it, self._format_assertions(it)) for it in blocks)
        pairs = [(block, text) for block, text in texts if _COMPUTATION.search(text)]
        notes = [ImportedNote(block.line, "Notes", text) for block, text in pairs]
        for (block, _), result in zip(pairs, check_notes(notes), strict=True):
            problems = (problem for problem in result.problems if problem.rule == "wrong-value")
            yield from (self._report_mistake(problem, block) for problem in problems)

    def _format_assertions(self, block: Block) -> str:
        """An equation before `when` or `if` may hold only in that sense."""
        sentences = [it for it in block.sentences if not _QUALIFIED_FORMULA.search(it.text)]
        return self.lecture.formulas.restore_text(join_sentences(sentences))

    def _report_mistake(self, problem: Problem, block: Block) -> ImportDiagnostic:
        # A card may include the block after its own, such as a solution.
        later_lines = [it.line for it in self.lecture.blocks if it.line > block.line]
        last_line = later_lines[1] - 1 if later_lines[1:] else len(self._lines)
        line = find_source_line(problem, self._lines, block.line, last_line)
        return ImportDiagnostic(line, problem.message, MISTAKE_LABEL)
