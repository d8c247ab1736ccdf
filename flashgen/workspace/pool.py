"""`map` over worker processes, which reads its tasks only as they are needed.

`concurrent.futures` can't stop a running task on Ctrl-C, and `multiprocessing.Pool` hangs if a
worker is killed. pebble does both, but takes 0.2 s to import, start and stop.
`multiprocessing` takes 20 ms to import, so it is loaded with the first worker.
"""

import gc
import os
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count, islice
from typing import TYPE_CHECKING, Any, TypeVar

from flashgen.core.errors import FlashgenError
from flashgen.core.interpreter import tune_interpreter

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

Task = TypeVar("Task")
Result = TypeVar("Result")

_MAX_BATCH_SIZE = 25
# A few cards take a hundred times the median, so the last batches shrink to one task each.
_MIN_BATCHES_PER_WORKER = 4


@contextmanager
def open_process_map(
    function: Callable[[list[Task]], list[Result]], tasks: Iterable[Task], worker_count: int
) -> Iterator[Iterator[Result]]:
    """Yield the results of `function` on batches of `tasks`, in order.

    The workers end with the block. A single worker is this process.
    """
    pending = iter(tasks)
    with ExitStack() as stack:
        if worker_count > 1:
            workers = [stack.enter_context(_open_worker()) for _ in range(worker_count)]
            batches = _split_batches(pending, worker_count * _MIN_BATCHES_PER_WORKER)
            results = _map_batches(function, batches, workers)
        else:
            results = map(function, _split_batches(pending, 1))
        yield (result for batch in results for result in batch)


def _split_batches(tasks: Iterator[Task], min_batch_count: int) -> Iterator[list[Task]]:
    """Yield batches that each have at most `1 / min_batch_count` of the remaining tasks."""
    queue: deque[Task] = deque()
    while True:
        queue += islice(tasks, min_batch_count * _MAX_BATCH_SIZE - len(queue))
        if not queue:
            return
        yield [queue.popleft() for _ in range(len(queue) // min_batch_count or 1)]


def _map_batches(
    function: Callable[[list[Task]], list[Result]],
    batches: Iterator[list[Task]],
    idle_workers: "list[Connection]",
) -> Iterator[list[Result]]:
    """A worker has one batch at a time, so that it never writes while this process does."""
    from multiprocessing.connection import wait

    numbered_batches = enumerate(batches)
    running: dict[Any, int] = {}  # the index of each busy worker's batch
    finished: dict[int, list[Result] | Exception] = {}
    for next_index in count():
        while next_index not in finished:
            for index, batch in islice(numbered_batches, len(idle_workers)):
                running[worker := idle_workers.pop()] = index
                with _report_killed_worker():
                    worker.send((function, batch))
            if not running:
                return
            ready_workers: list[Any] = wait(list(running))
            with _report_killed_worker():
                finished |= {running.pop(it): it.recv() for it in ready_workers}
            idle_workers += ready_workers
        if isinstance(outcome := finished.pop(next_index), Exception):
            raise outcome
        yield outcome


@contextmanager
def _report_killed_worker() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError) as error:
        message = (
            "a worker process ended early. If it printed no error above, it was killed, "
            "perhaps for lack of memory. Run this again"
        )
        raise FlashgenError(message) from error


@contextmanager
def _open_worker() -> "Iterator[Connection]":
    from multiprocessing import get_context

    process, connection = start_worker(get_context())
    with connection:
        try:
            yield connection
        finally:
            process.kill()
            process.join()


def start_worker(context: Any) -> "tuple[BaseProcess, Connection]":
    """Start a process of the `multiprocessing` `context` that runs calls until it is killed.

    It answers each `(function, argument)` on the connection with the result or the exception.
    """
    connection, worker_connection = context.Pipe()
    process = context.Process(target=_serve_calls, args=(worker_connection,), daemon=True)
    with worker_connection, _block_interrupts(context.get_start_method()):
        process.start()
    return process, connection


@contextmanager
def _block_interrupts(start_method: str) -> Iterator[None]:
    """Defer SIGINT. A child process inherits the mask, so Ctrl-C can't interrupt its imports."""
    if sys.platform == "win32":
        yield
        return
    if start_method != "fork":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # starting it would unblock SIGINT
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _serve_calls(connection: "Connection") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    _exit_with_parent()
    gc.freeze()  # a collection would copy the pages that a forked worker shares
    tune_interpreter()
    with suppress(EOFError, OSError):  # the parent has exited
        while True:
            connection.send(_run_call(*connection.recv()))


def _run_call(function: Callable[[Task], Result], argument: Task) -> Result | Exception:
    try:
        return function(argument)
    except Exception as error:
        error.add_note(traceback.format_exc())  # pickling drops `__traceback__`
        return error


def _exit_with_parent() -> None:
    """`multiprocessing` leaves a worker running if its parent receives SIGKILL."""
    from multiprocessing import parent_process

    def wait_and_exit() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait_and_exit, daemon=True).start()
