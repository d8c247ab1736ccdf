"""A progress bar on standard error, shown only on a terminal and only for slow work."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_DELAY_SECONDS = 0.7  # rich.progress takes 40 ms to import, so quick commands never load it
_REFRESH_SECONDS = 0.2
# A worker that is forked while the display thread imports or prints would inherit its locks.
_FORK_LOCK = threading.Lock()


@contextmanager
def show_progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function that takes the completed and the total amount of work."""
    amounts: tuple[int, int | None] = 0, None
    finished = threading.Event()

    def set_progress(completed: int, total: int) -> None:
        nonlocal amounts
        amounts = completed, total or None

    def draw_bar() -> None:
        if finished.wait(_DELAY_SECONDS):
            return
        with _FORK_LOCK:
            from rich.console import Console
            from rich.progress import Progress

            bar = Progress(
                console=Console(stderr=True), auto_refresh=False, transient=True,
                redirect_stdout=False, redirect_stderr=False,
            )  # fmt: skip
            task = bar.add_task(label, total=None)
            bar.start()
        while not finished.wait(_REFRESH_SECONDS):
            with _FORK_LOCK:
                bar.update(task, completed=amounts[0], total=amounts[1], refresh=True)
        bar.stop()

    if not sys.stderr.isatty():
        yield set_progress
        return
    thread = threading.Thread(target=draw_bar, daemon=True)
    thread.start()
    try:
        yield set_progress
    finally:
        finished.set()
        thread.join()


def register_fork_lock() -> None:
    if sys.platform != "win32":
        release = _FORK_LOCK.release
        os.register_at_fork(
            before=_FORK_LOCK.acquire, after_in_parent=release, after_in_child=release
        )
