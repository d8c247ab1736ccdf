"""Measuring the time of a process, and its memory including its children."""

import os
import shutil
import statistics
import subprocess
import sysconfig
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

FLASHGEN = shutil.which("flashgen", path=sysconfig.get_path("scripts"))
_SAMPLE_SECONDS = 0.05


def build_environment(directory: Path):
    """Each working directory has a cache and a history of its own."""
    return os.environ | {"FLASHGEN_HOME": str(directory / "home")}


def time_command(directory: Path, *command, exit_codes=(0,)):
    """The seconds from the start of a process to its end."""
    start = time.perf_counter()
    done = subprocess.run(
        command, cwd=directory, env=build_environment(directory), capture_output=True
    )
    seconds = time.perf_counter() - start
    if done.returncode not in exit_codes or b"Traceback" in done.stderr:
        output = (done.stdout + done.stderr).decode(errors="replace")[-2000:]
        raise SystemExit(f"`{' '.join(map(str, command))}` failed:\n{output}")
    return seconds


def measure_interleaved(runs: int, *timers):
    """Each one's median. They take turns, so that a busy moment slows them all alike."""
    rounds = [[timer() for timer in timers] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


@contextmanager
def sample_memory():
    """Yield a growing list of the resident bytes of all the processes below this one."""
    samples, finished = [0], threading.Event()

    def record_samples():
        while not finished.wait(_SAMPLE_SECONDS):
            with suppress(psutil.NoSuchProcess):
                below = psutil.Process().children(recursive=True)
                samples.append(sum(process.memory_info().rss for process in below))

    sampler = threading.Thread(target=record_samples)
    sampler.start()
    try:
        yield samples
    finally:
        finished.set()
        sampler.join()
