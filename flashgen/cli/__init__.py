"""The command line. Each command has a module, imported only when it is needed."""

import gc
import io
import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from flashgen.cli.escaping import escape_line
from flashgen.cli.progress import register_fork_lock
from flashgen.core.errors import FlashgenError
from flashgen.core.interpreter import tune_interpreter

_MODULES = {
    "init": "init",
    "check": "check",
    "build": "build",
    "quiz": "quiz",
    "stats": "stats",
    "preview": "preview",
    "import": "import_",
    "generate": "generate",
    "review": "review",
    "sync": "sync",
    "optimize": "optimize",
    "server": "server",
    "schema": "schema",
}


class _CommandError(click.ClickException):
    exit_code = 2


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = import_module(f"flashgen.cli.{_MODULES[cmd_name]}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except FlashgenError as error:
            raise _CommandError(escape_line(str(error))) from error
        except MemoryError as error:
            raise _CommandError("there is not enough memory. Name fewer files at a time") from error
        except BrokenPipeError:
            raise  # click ends quietly on it
        except OSError as error:
            prefix = f"{error.filename}: " if error.filename else ""
            raise _CommandError(escape_line(f"{prefix}{error.strerror or error}")) from error


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="flashgen")
def main() -> None:
    """Flashcards in YAML or Markdown, with their math recomputed before you learn it."""


def run() -> None:
    """The program's entry point: sets up the process, then runs `main`."""
    tune_interpreter()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # a card's matrices are tiny
    # A spawned worker would otherwise import modules from the deck in the working directory.
    os.environ["PYTHONSAFEPATH"] = "1"
    register_fork_lock()
    # Unwind as for Ctrl-C, so that no temporary file or worker is left behind.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    for name in ("stdin", "stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed, as by `>&-`
            setattr(sys, name, Path(os.devnull).open("r+", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe a code page that has no σ, where whatever reads it expects UTF-8.
            is_windows_pipe = os.name == "nt" and not stream.isatty()
            stream.reconfigure(encoding="utf-8" if is_windows_pipe else None, errors="replace")
    try:
        main(prog_name="flashgen")
    finally:
        gc.freeze()  # or Python would go through every object once more as it ends
