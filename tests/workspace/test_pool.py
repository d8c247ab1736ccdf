"""Worker processes."""

import multiprocessing
import os
import signal
import subprocess
import sys
from functools import partial
from itertools import count, islice

import pytest

import flashgen
from flashgen.workspace import pool
from flashgen.workspace.pool import open_process_map

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals")


def map_list(function, tasks):
    return list(map(function, tasks))


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_give_the_same_report_as_one_process(project, monkeypatch, method):
    cards = [f"- question: {'q' * 2000}{n}\n  answer: ${n}+1=8$\n" for n in range(100)]
    for start in (0, 70):
        project.write("".join(cards[start : start + 70]), f"cards/{start}.yaml")
    code = (
        f"import multiprocessing, flashgen; multiprocessing.set_start_method('{method}')\n"
        "report = flashgen.Workspace(worker_count=2).check()\n"
        "print(ascii([report.findings, report.claims]))"
    )
    output = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=120)
    monkeypatch.setenv("FLASHGEN_HOME", "another-home")
    report = flashgen.check_paths("cards")
    assert (output.strip(), report.summary.wrong) == (ascii([report.findings, report.claims]), 99)


def test_an_exception_in_a_worker_reaches_the_parent():
    with (
        pytest.raises(ValueError, match="x"),
        open_process_map(partial(map_list, int), "1x3", 2) as results,
    ):
        list(results)
    assert multiprocessing.active_children() == []


@posix_only
def test_a_killed_worker_is_an_error():
    with (
        pytest.raises(flashgen.FlashgenError, match="killed"),
        open_process_map(
            partial(map_list, signal.raise_signal), [signal.SIGCONT, signal.SIGKILL] * 2, 2
        ) as results,
    ):
        list(results)
    assert multiprocessing.active_children() == []


@posix_only
def test_workers_end_when_their_parent_is_killed():
    code = (
        "import signal; from flashgen.workspace.pool import open_process_map\n"
        "with open_process_map(sorted, range(9), 3) as results:\n"
        "    next(results); signal.raise_signal(signal.SIGKILL)"
    )
    # The pipes close only when every worker has exited.
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=60)
    assert (result.returncode, result.stderr) == (-signal.SIGKILL, b"")


@posix_only
@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_sigint_during_the_start_of_a_worker_prints_no_traceback(tmp_path, method):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing, signal\n"
        "from flashgen.workspace.pool import open_process_map\n"
        "if __name__ != '__main__':\n"
        "    signal.raise_signal(signal.SIGINT)\n"
        "else:\n"
        f"    multiprocessing.set_start_method('{method}')\n"
        "    with open_process_map(sorted, range(3), 2) as results:\n"
        "        print(*results, len(signal.pthread_sigmask(signal.SIG_BLOCK, [])))\n"
    )
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    assert (result.stdout, result.stderr) == ("0 1 2 0\n", "")


def test_an_edit_of_one_card_in_a_large_file_starts_no_worker(project, monkeypatch):
    cards = "".join(f"- question: {'q' * 4000}{n}\n  answer: a\n" for n in range(260))
    project.write(cards, "cards/large.yaml")
    flashgen.Workspace(worker_count=2).check()
    project.write(cards + "- question: q\n  answer: $1+1=3$\n", "cards/large.yaml")
    monkeypatch.setattr(pool, "start_worker", lambda _: pytest.fail("a worker was started"))
    assert flashgen.Workspace(worker_count=2).check().summary.wrong == 1


def get_process_ids(tasks):
    return [(task, os.getpid()) for task in tasks]


def test_results_are_in_order_and_tasks_are_read_on_demand():
    with open_process_map(get_process_ids, count(), 2) as results:
        tasks, process_ids = zip(*islice(results, 1000), strict=True)
    assert tasks == tuple(range(1000))
    assert len(set(process_ids) - {os.getpid()}) == 2
