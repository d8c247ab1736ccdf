"""Assigns note tasks to workers, so that slow notes never occupy all of them."""

import asyncio
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from flashgen.server.worker import Worker
from flashgen.workspace.checked_file import NoteResult
from flashgen.workspace.note_analysis import NoteTask

_FAST_SLOT_COUNT = 2
_SLOW_SLOT_COUNT = 2
_FAST_TIMEOUT_SECONDS = 0.25
_TIMEOUT_FACTOR = 4

Job = asyncio.Task[NoteResult]  # cancelling it kills the worker that runs it


class Scheduler:
    """Each task starts in a fast slot, and releases that after `_FAST_TIMEOUT_SECONDS`.

    It continues in a slow slot if one is free. Otherwise it is killed, and restarts when one is.
    Slow slots are released in the same way, after timeouts that grow by `_TIMEOUT_FACTOR`.
    """

    def __init__(self) -> None:
        self._idle_workers: list[Worker] = []
        self._threads = ThreadPoolExecutor(_FAST_SLOT_COUNT + _SLOW_SLOT_COUNT)
        self._fast_slots = asyncio.Semaphore(_FAST_SLOT_COUNT)
        self._slow_slots = asyncio.Semaphore(_SLOW_SLOT_COUNT)

    def submit_batch(self, tasks: Iterable[NoteTask]) -> dict[str, Job]:
        """Return the jobs by content key. Batches take turns, so a small one is never starved."""
        batch_slots = asyncio.Semaphore(_FAST_SLOT_COUNT)
        return {
            it.content_key: asyncio.create_task(self._run_task(it, batch_slots)) for it in tasks
        }

    async def _run_task(self, task: NoteTask, batch_slots: asyncio.Semaphore) -> NoteResult:
        attempt = None
        try:
            timeout = _FAST_TIMEOUT_SECONDS
            async with batch_slots, self._fast_slots:
                attempt = await self._start_attempt(task)
                await asyncio.wait([attempt], timeout=timeout)
            while not attempt.done():
                timeout *= _TIMEOUT_FACTOR
                if self._slow_slots.locked():
                    attempt.cancel()
                async with self._slow_slots:
                    if attempt.cancelled():
                        attempt = await self._start_attempt(task)
                    await asyncio.wait([attempt], timeout=timeout)
            return attempt.result()
        finally:
            if attempt:
                attempt.cancel()

    async def _start_attempt(self, task: NoteTask) -> asyncio.Future[NoteResult]:
        loop = asyncio.get_running_loop()
        idle = self._idle_workers = [it for it in self._idle_workers if it.process.is_alive()]
        # The most recently used worker has the warmest caches.
        worker = idle.pop() if idle else await loop.run_in_executor(self._threads, Worker)

        def release_worker(attempt: asyncio.Future[NoteResult]) -> None:
            if attempt.cancelled() or attempt.exception():
                worker.process.kill()
            else:
                self._idle_workers.append(worker)

        attempt = loop.run_in_executor(self._threads, worker.run_task, task)
        attempt.add_done_callback(release_worker)
        return attempt
