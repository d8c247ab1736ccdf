"""flashgen as a process: its terminal, its pipes and interruption."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

FLASHGEN = [sys.executable, "-m", "flashgen"]
WRONG = "- question: σ\n  answer: $\\sigma(0)=0.7$\n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a pty or signals")


def run_flashgen(*arguments, prelude="", **options):
    code = f"{prelude}\nfrom flashgen.cli import run\nrun()"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120} | options
    return subprocess.run([sys.executable, "-c", code, *arguments], **options)


@posix_only
@pytest.mark.parametrize(("no_color", "is_colored"), [("", True), ("1", False)])
def test_color_on_a_terminal(project, monkeypatch, no_color, is_colored):
    import pexpect

    project.write(WRONG)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    output = pexpect.spawn(FLASHGEN[0], [*FLASHGEN[1:], "check"]).read()
    assert b"wrong-value" in output
    # A slow start shows a progress bar, which ends by erasing its line.
    assert (b"\x1b[" in output.rpartition(b"\x1b[1A\x1b[2K")[2]) == is_colored


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_terminal_that_is_not_utf_8(project, monkeypatch, encoding):
    project.write(WRONG)
    monkeypatch.setenv("PYTHONIOENCODING", encoding)
    result = run_flashgen("check")
    assert (result.returncode, result.stderr) == (1, b"")
    assert b"is 0.5, not 0.7" in result.stdout
    assert b"\x1b" not in result.stdout


@posix_only
def test_a_closed_pipe(project):
    project.write(WRONG)
    reader, writer = os.pipe()
    os.close(reader)
    result = run_flashgen("check", stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, b"")


@posix_only
def test_closed_streams(project):
    project.write("- {question: a, answer: b}")
    assert run_flashgen("build", preexec_fn=lambda: os.closerange(0, 3)).returncode == 0


def read_all_files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@posix_only
@pytest.mark.parametrize(
    ("command", "name"),
    [("check --fix", "SIGINT"), ("build", "SIGTERM"), ("import notes.csv", "SIGINT")],
)
def test_an_interrupted_write_leaves_the_old_files_and_no_temporary_file(project, command, name):
    project.write("- {id: a, question: a, answer: b}\n")
    project.run("build")
    project.write("- {id: a, question: a, answer: c}\n- {question: d, answer: e}\n")
    project.write("front,back\nf,g\n", "notes.csv")
    before = read_all_files()
    prelude = f"import os, signal; os.fsync = lambda _: signal.raise_signal(signal.{name})"
    result = run_flashgen(*command.split(), prelude=prelude)
    assert result.returncode != 0
    assert b"Traceback" not in result.stderr
    assert read_all_files() == before


def test_a_failed_write_names_the_file(project, monkeypatch):
    def raise_disk_full(_):
        raise OSError(28, "No space left on device")

    path = project.write("- {question: a, answer: b}\n")
    before = read_all_files()
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    result = project.run("build")
    assert (result.exit_code, result.stderr) == (2, f"Error: {path}: No space left on device\n")
    assert read_all_files() == before


@posix_only
def test_slow_work_shows_a_progress_bar_on_a_terminal(monkeypatch):
    import pexpect

    monkeypatch.setenv("TERM", "xterm")
    code = (
        "from flashgen.cli.progress import show_progress\n"
        "with show_progress('Working') as update: update(1, 4); input()"
    )
    with pexpect.spawn(sys.executable, ["-c", code]) as process:
        assert process.expect(["Working.*25%", pexpect.EOF]) == 0
        process.sendline()
