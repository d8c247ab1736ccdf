import json
import re
from datetime import datetime

import pytest

from flashgen.study import days


class Learner:
    """Runs the quiz through a pipe, with a fake clock."""

    def __init__(self, project):
        self.project = project
        self.now = int(datetime(2026, 3, 2, 12).timestamp() * 1000)

    def advance_clock(self, days=0, hours=0, minutes=0):
        self.now += ((days * 24 + hours) * 60 + minutes) * 60_000

    def run_quiz(self, keys="", *arguments):
        return self.project.run("quiz", *arguments, input=keys)

    def get_questions(self, keys="", *arguments):
        """Run the quiz and return the ids in the questions that it asked."""
        return re.findall(r"Question (\w+)\?", self.run_quiz(keys, *arguments).stdout)

    def get_stats(self, *arguments):
        return json.loads(self.project.run("stats", "--output-format", "json", *arguments).stdout)

    def get_counts(self, *arguments):
        stats = self.get_stats(*arguments)
        return stats["new"], stats["due"], stats["reviews"]


@pytest.fixture
def learner(project, monkeypatch):
    learner = Learner(project)
    monkeypatch.setattr(days, "get_current_time_ms", lambda: learner.now)
    return learner


@pytest.fixture
def terminal(project):
    """Starts the quiz in a pseudo-terminal."""
    pytest.importorskip("termios")
    from tests.tui.terminal import Terminal

    started = []

    def start_process(*arguments, **options):
        started.append(Terminal(*arguments, **options))
        return started[-1]

    yield start_process
    for instance in started:
        instance.child.close(force=True)
