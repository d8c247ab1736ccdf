import re
import textwrap
from pathlib import Path

import pytest
import yaml

from flashgen.generator.drafting.rules import draft_lecture
from flashgen.generator.reading.lecture import parse_lecture
from flashgen.generator.reading.preamble import Preamble

HINT = re.compile(r"(?<!c1)::[\w …-]+(?=\}\})")


@pytest.fixture
def draft():
    """Return the rules' drafts for a text, unchecked, as (question, answer) or a cloze's text."""

    def draft_text(text, name="notes.md", *, keeps_hints=False):
        lecture = parse_lecture(Path(name), textwrap.dedent(text).lstrip("\n"), Preamble())

        def restore(masked):
            restored = lecture.formulas.restore_text(masked)
            return restored if keeps_hints else HINT.sub("", restored)

        return [
            (restore(it.question), restore(it.answer)) if it.answer else restore(it.question)
            for it in draft_lecture(lecture)
        ]

    return draft_text


@pytest.fixture
def read_cards(project):
    def read_card_files():
        paths = sorted(project.directory.glob("cards/**/*.yaml"), key=lambda it: len(it.name))
        return [card for path in paths for card in yaml.safe_load(path.read_text())["cards"]]

    return read_card_files
