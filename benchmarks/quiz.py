"""A history of reviews, and the quiz timed on a pseudo-terminal."""

import os
import random
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from benchmarks.timing import FLASHGEN, build_environment
from flashgen.study.days import get_current_time_ms, get_study_day
from flashgen.study.log import Event, EventKind, get_card_key, write_events
from flashgen.workspace.lock import read_lock

ANSWERS_PER_SESSION = 100
_SESSION_INTERVAL_MS = 30_000_000


class SimulatedHistory:
    """Generated reviews of the collection in `directory`, which has been built."""

    def __init__(self, directory: Path, reviews: int):
        self.directory = directory
        self.names = [
            get_card_key(note.key, "b1") for note in read_lock(directory / "cards").values()
        ]
        self.generator = random.Random(1)
        for ago in range(reviews // ANSWERS_PER_SESSION, 0, -1):
            self.write_session(get_current_time_ms() - ago * _SESSION_INTERVAL_MS)

    def write_session(self, start):
        day, pick = get_study_day(start), self.generator.randint
        answers = [
            Event(name, start + n, EventKind.ANSWER, day, pick(1, 4), due=day + pick(1, 200))
            for n, name in enumerate(self.generator.choices(self.names, k=ANSWERS_PER_SESSION))
        ]
        with patch.dict(os.environ, build_environment(self.directory)):
            write_events(answers)

    def time_first_card(self):
        """The seconds until the quiz asks, after a session was synced from another computer."""
        self.write_session(get_current_time_ms())
        settings = build_environment(self.directory) | {"TERM": "xterm"}
        # pexpect would fork this large process, which adds 15 ms that the baseline does not pay.
        controller, terminal = os.openpty()
        start = time.perf_counter()
        with subprocess.Popen(
            [FLASHGEN, "quiz"], cwd=self.directory, env=settings,
            stdin=terminal, stdout=terminal, stderr=terminal,
        ), os.fdopen(controller, "r+b", buffering=0) as screen:  # fmt: skip
            os.close(terminal)
            output = b""
            while b"reveal" not in output:
                if not (chunk := _read_output(screen)):
                    raise SystemExit(f"the quiz failed:\n{output.decode(errors='replace')}")
                output += chunk
            seconds = time.perf_counter() - start
            screen.write(b"\x04")  # Ctrl-D
            while _read_output(screen):
                pass
        return seconds


def _read_output(screen):
    """Return b"" once the program has exited, where Linux raises an error."""
    with suppress(OSError):
        return screen.read(65536)
    return b""
