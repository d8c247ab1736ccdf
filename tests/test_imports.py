"""Function-level imports hide dependencies, so they are confined to `cli` and to this list."""

import ast
from pathlib import Path

SOURCE_DIRECTORY = Path(__file__).parents[1] / "flashgen"

# By module: the back ends that it loads on first use, because they are slow to import.
LAZY_IMPORTS = {
    # Libraries
    "algebra/backends/numeric": {"mpmath"},
    "algebra/backends/symbolic": {"sympy"},
    "anki/database": {"genanki", "flashgen.anki.description"},
    "anki/note_types": {"genanki"},
    "generator/model_client": {"openai"},
    "study/optimizer": {"fsrs_rs_python"},
    "render/cells": {"rich.cells"},
    "render/plot/tracing": {"contourpy", "numpy"},
    "workspace/discovery": {"subprocess"},
    "workspace/pool": {"multiprocessing", "multiprocessing.connection"},
    # Boundaries to numpy, fsrs, pygments, protobuf and prompt-toolkit
    "checker/engine": {"flashgen.plots.reading"},
    "checker/tasks/multivariable/_integrals": {"flashgen.checker.tasks.multivariable"},
    "importers/sources": {"flashgen.importers.anki.read"},
    "preview/note_html": {"flashgen.render.plot.svg"},
    "render/html": {"flashgen.render.html_code"},
    "study/queue": {"flashgen.study.scheduler"},
    "tui/pages": {"flashgen.plots.reading", "flashgen.render.plot.text"},
    "tui/screen": {"flashgen.tui.keyboard"},
    # Parsers, the checker and renderers, which a run with a current cache does not need
    "anki/fields": {"flashgen.anki.markup", "flashgen.render.plot.svg"},
    "anki/adopted_notes": {
        f"flashgen.anki.{it}" for it in ("field_mapping", "html_patch", "markup")
    },
    "formats/markdown/__init__": {
        f"flashgen.formats.markdown.{it}" for it in ("insertion", "note_file")
    },
    "formats/yaml/__init__": {
        f"flashgen.formats.yaml.{it}" for it in ("card_file", "ids", "ignores")
    },
    "preview/note_preview": {"flashgen.preview.note_html"},
    "templates/variants": {"flashgen.templates.renderer"},
    "tui/session": {"flashgen.checker.engine", "flashgen.checker.grading", "flashgen.tui.editor"},
    "workspace/checked_file": {"flashgen.workspace.note_decoding"},
    "workspace/cloze_slots": {"flashgen.model.cards"},
    "workspace/note_analysis": {"flashgen.checker"},
    "workspace/load": {"flashgen.workspace.analysis"},
    # The build, which `check` does not need
    "api/study": {"flashgen.anki.plan"},
    "api/workspace": {
        *(f"flashgen.anki.{name}" for name in ("build", "fields", "plan", "restored_ids")),
        "flashgen.importers.package_check",
    },
}


def find_function_level_imports(path):
    functions = (
        node
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    )
    for node in (node for function in functions for node in ast.walk(function)):
        if isinstance(node, ast.ImportFrom):
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_function_level_imports_are_exactly_the_listed_ones():
    actual = {
        path.relative_to(SOURCE_DIRECTORY).with_suffix("").as_posix(): modules
        for path in SOURCE_DIRECTORY.rglob("*.py")
        if path.parent != SOURCE_DIRECTORY / "cli"
        and (modules := set(find_function_level_imports(path)))
    }
    assert actual == LAZY_IMPORTS
