"""The tasks. Each public module of this package, at any depth, defines one as `TASK`.

`index.json` lists their names and phrases, so that a module is imported only when a question has
one of its phrases. `make reference` writes it.
"""

import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path

from msgspec import Struct, json

from flashgen.analysis.phrase import PhraseIndex
from flashgen.checker.task import Task
from flashgen.model.note import Note

INDEX_PATH = Path(__file__).with_name("index.json")


class _Entry(Struct, frozen=True):
    name: str
    phrases: list[str]


def find_tasks(note: Note) -> list[Task]:
    """Return the tasks that the question may set. The card's `task` key overrides recognition."""
    entries = _read_entries().items()
    if note.task:
        return [_load_task(module) for module, it in entries if it.name == note.task.value]
    modules = _build_phrase_index().find_keys(note.question.text.value)
    return [_load_task(module) for module, it in entries if module in modules or not it.phrases]


def list_task_names() -> list[str]:
    return [entry.name for entry in _read_entries().values()]


def get_tasks() -> list[Task]:
    """Import every task, whether or not the index has it."""
    return list(map(_load_task, _list_modules()))


def generate_index() -> str:
    tasks = zip(_list_modules(), get_tasks(), strict=True)
    entries = {module: _Entry(task.name, list(task.phrases.values())) for module, task in tasks}
    return json.format(json.encode(entries), indent=1).decode() + "\n"


def _list_modules() -> list[str]:
    modules = pkgutil.walk_packages(__path__, f"{__name__}.")
    names = (it.name for it in modules if not it.ispkg and "._" not in it.name)
    return [name.removeprefix(__name__) for name in names]


@cache
def _load_task(module: str) -> Task:
    task: Task = import_module(module, __name__).TASK
    return task


@cache
def _read_entries() -> dict[str, _Entry]:
    return json.decode(INDEX_PATH.read_bytes(), type=dict[str, _Entry])


@cache
def _build_phrase_index() -> PhraseIndex[str]:
    entries = _read_entries().items()
    return PhraseIndex((module, words) for module, it in entries for words in it.phrases)
