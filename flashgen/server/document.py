"""An open document: keeps its report in step with its text, and never exposes a stale one."""

import asyncio
from collections.abc import Callable, Mapping
from pathlib import Path

from flashgen.api.buffers import Buffer, BufferReport
from flashgen.api.fixes import Fix, is_effective
from flashgen.core.source_text import Edit
from flashgen.server.scheduler import Job, Scheduler
from flashgen.workspace.checked_file import NoteResult

# Waiting this long for the edited note keeps its diagnostics from flickering.
_FIRST_REPORT_TIMEOUT_SECONDS = 0.1
_REPORT_INTERVAL_SECONDS = 0.2

# Called with the report, or None if the text could not be read, and the version of the text.
Publisher = Callable[[BufferReport | None, int], None]


class Document:
    def __init__(
        self,
        path: Path,
        scheduler: Scheduler,
        publish: Publisher,
        on_error: Callable[[BaseException], None],
    ) -> None:
        self.version = 0
        self._path, self._scheduler = path, scheduler
        self._publish, self._on_error = publish, on_error
        self._text = ""
        self._results: Mapping[str, NoteResult] = {}
        self._jobs: dict[str, Job] = {}
        self._report: BufferReport | None = None  # of the current text only
        self._report_ready = asyncio.Event()
        self._parse_lock = asyncio.Lock()
        self._update: asyncio.Task[None] | None = None

    def set_text(self, text: str, version: int) -> None:
        self._text, self.version, self._report = text, version, None
        self._report_ready.clear()
        if self._update:
            self._update.cancel()
        self._update = asyncio.create_task(self._run_update())

    def close(self) -> None:
        for task in filter(None, (self._update, *self._jobs.values())):
            task.cancel()
        self._report = None
        self._report_ready.set()

    async def wait_for_report(self) -> BufferReport | None:
        """Return the report of the current text, or None if that text changes meanwhile."""
        version = self.version
        await self._report_ready.wait()
        return self._report if version == self.version else None

    async def select_edit(self, report: BufferReport, fix: Fix) -> Edit | None:
        """Return the first candidate of `fix` that has its effect when the note is rechecked."""
        for edit in fix.candidates:
            text = report.buffer.text[: edit.start] + edit.text + report.buffer.text[edit.end :]
            buffer = await asyncio.to_thread(Buffer, self._path, text, report.results.values())
            tasks = (it for key, it in buffer.tasks.items() if key not in report.buffer.tasks)
            jobs = self._scheduler.submit_batch(tasks)
            results = dict(zip(jobs, await asyncio.gather(*jobs.values()), strict=True))
            if is_effective(fix, edit, report, BufferReport(buffer, results)):
                return edit
        return None

    async def _run_update(self) -> None:
        try:
            buffer = await self._parse_text()
            self._replace_jobs(buffer)
            pending = set(self._jobs.values())
            timeout = _FIRST_REPORT_TIMEOUT_SECONDS
            while True:
                if pending:
                    _, pending = await asyncio.wait(pending, timeout=timeout)
                self._publish_progress(buffer)
                if not pending:
                    return
                await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
                timeout = _REPORT_INTERVAL_SECONDS
        except Exception as error:
            self._report_ready.set()
            self._publish(None, self.version)
            self._on_error(error)

    async def _parse_text(self) -> Buffer:
        """A thread can't be cancelled, so the lock keeps fast typing from starting many."""
        await self._parse_lock.acquire()
        results = {**self._results, **self._collect_results()}
        self._results = results
        self._jobs = {key: job for key, job in self._jobs.items() if not job.done()}
        loop = asyncio.get_running_loop()
        parsing = loop.run_in_executor(None, Buffer, self._path, self._text, results.values())
        parsing.add_done_callback(lambda _: self._parse_lock.release())
        return await asyncio.shield(parsing)

    def _replace_jobs(self, buffer: Buffer) -> None:
        """Keep the jobs of unchanged notes running, and cancel the others."""
        for key in self._jobs.keys() - buffer.tasks.keys():
            self._jobs.pop(key).cancel()
        new_tasks = [task for key, task in buffer.tasks.items() if key not in self._jobs]
        for key, job in self._scheduler.submit_batch(new_tasks).items():
            job.add_done_callback(self._report_failure)
            self._jobs[key] = job
        self._results = buffer.results

    def _report_failure(self, job: Job) -> None:
        if not job.cancelled() and (error := job.exception()):
            self._on_error(error)

    def _collect_results(self) -> dict[str, NoteResult]:
        finished = ((key, it) for key, it in self._jobs.items() if it.done() and not it.cancelled())
        return {key: job.result() for key, job in finished if not job.exception()}

    def _publish_progress(self, buffer: Buffer) -> None:
        self._report = BufferReport(buffer, self._collect_results())
        self._report_ready.set()
        self._publish(self._report, self.version)
