"""Generates docs/reference.md from the commands, tasks and lint rules: `make reference`."""

import inspect
import sys
from itertools import groupby
from pathlib import Path

import click

from flashgen.checker.rules import get_rules
from flashgen.checker.tasks import INDEX_PATH, generate_index, get_tasks
from flashgen.cli import main

PATH = Path(__file__).parents[2] / "docs" / "reference.md"
HEADER = """\
# Reference

`make reference` generates this page from the code: the [commands](#commands), the [tasks](#tasks)
and the [lint rules](#lint-rules). The examples run as tests.
"""
TASKS_HEADER = """\
## Tasks

A task is recognized from the question, or named by a card's [`task`](checking.md#tasks) key.
"""


def format_code(text):
    line = " ".join(text.split()).replace("|", r"\|")
    return f"`` {line} ``" if "`" in line else f"`{line}`"


def format_row(*cells):
    return f"| {' | '.join(cells)} |"


def get_subject(task):
    modules = (it for name, it in list(sys.modules.items()) if ".checker.tasks." in name)
    module = next(it for it in modules if getattr(it, "TASK", None) is task)
    package = module.__name__.split(".")[3:-1]
    return package[0].replace("_", " ").capitalize() if package else "Any subject"


def generate_command_lines():
    yield "## Commands\n"
    for name in main.list_commands(None):
        command = main.get_command(None, name)
        context = click.Context(command, info_name=name)
        yield f"### `flashgen {name} {' '.join(command.collect_usage_pieces(context))}`\n"
        yield inspect.cleandoc(command.help).replace("\b\n", "") + "\n"
        records = [
            it.get_help_record(context) for it in command.params if isinstance(it, click.Option)
        ]
        if options := list(filter(None, records)):
            yield format_row("Option", "Does")
            yield "|---" * 2 + "|"
            for usage, text in options:
                yield format_row(format_code(usage), " ".join(text.split()).replace("|", r"\|"))
            yield ""


def generate_lines():
    yield HEADER
    yield from generate_command_lines()
    yield TASKS_HEADER
    for subject, tasks in groupby(sorted(get_tasks(), key=get_subject), get_subject):
        yield f"### {subject}\n"
        yield format_row("Task", "Checks", "Question", "Holds", "Wrong")
        yield "|---" * 5 + "|"
        for task in tasks:
            example = next(it for it in task.examples if it.correct and it.incorrect)
            cells = map(format_code, (example.question, example.correct[0], example.incorrect[0]))
            yield format_row(f"`{task.name}`", task.summary, *cells)
        yield ""
    yield "## Lint rules\n"
    yield format_row("Rule", "Finds", "Reported", "Correct")
    yield "|---" * 4 + "|"
    for rule in get_rules():
        example = rule.examples[0]
        cells = map(format_code, (example.incorrect, example.correct))
        yield format_row(f"`{rule.name}`", rule.summary, *cells)


def generate_reference():
    return "\n".join(generate_lines()) + "\n"


if __name__ == "__main__":
    PATH.write_text(generate_reference(), encoding="utf-8")
    INDEX_PATH.write_text(generate_index(), encoding="utf-8")
