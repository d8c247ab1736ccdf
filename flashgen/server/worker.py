"""A process that checks one note at a time.

Workers share no queue, unlike those of a pool, so killing one affects no other task.
"""

import multiprocessing
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from flashgen.workspace.checked_file import NoteResult
from flashgen.workspace.note_analysis import NoteTask, run_note_task
from flashgen.workspace.pool import start_worker

Result = TypeVar("Result")


class Worker:
    """The constructor and `run_task` block."""

    def __init__(self) -> None:
        # A fork server replaces a killed worker without importing the checker again.
        method = "spawn" if sys.platform == "win32" else "forkserver"
        context: Any = multiprocessing.get_context(method)
        if method == "forkserver":
            # Each worker imports the program's main script again, and so the command line.
            context.set_forkserver_preload(["flashgen.cli", "flashgen.server.preload"])
        self.process, self._connection = start_worker(context)
        self._run_call(bool, None)  # or its start-up would count towards a task's timeout

    def run_task(self, task: NoteTask) -> NoteResult:
        return self._run_call(run_note_task, task)[0]

    def _run_call(self, function: Callable[[Any], Result], argument: object) -> Result:
        try:
            self._connection.send((function, argument))
            outcome: Result | Exception = self._connection.recv()
        except (EOFError, OSError) as error:
            raise ChildProcessError("a worker process ended while it checked a card") from error
        if isinstance(outcome, Exception):
            raise outcome
        return outcome
