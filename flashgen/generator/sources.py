"""Finds and decodes the files of lecture notes, and the preambles that they depend on."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

import yaml

from flashgen.core.decoding import DecodeError, decode_text, remove_control_characters
from flashgen.core.errors import FlashgenError
from flashgen.core.files import walk_files
from flashgen.generator.reading.lecture import LATEX_SUFFIXES
from flashgen.generator.reading.preamble import Preamble, remove_comments
from flashgen.importers.notes import format_location

SOURCE_SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".rmd", ".txt", ".text", *LATEX_SUFFIXES)
MAX_SOURCE_BYTES = 5 * 2**20
_UNSUPPORTED_SUFFIXES = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".pptx", ".ipynb", ".html")
_INCLUSION = re.compile(r"\\(?:input|usepackage|documentclass)\s*(?:\[[^\]]*\])?\{([^{}]+)\}")
_QUARTO_INCLUSION = re.compile(r"\{\{< *include +\"?([^\s\"<>]+)\"? *>\}\}")
# A chapter does not name the file that includes it.
_PREAMBLE_NAMES = (
    "main.tex",
    "preamble.tex",
    "header.tex",
    "macros.tex",
    "preamble.sty",
    "_macros.tex",
    "_macros.qmd",
)
_CONFIG_NAMES = ("_config.yml", "myst.yml")
_CONFIG_MACRO_KEYS = (("sphinx", "config", "mathjax3_config", "tex", "macros"), ("project", "math"))
_MAX_PREAMBLE_FILE_COUNT = 50


def find_sources(path: Path) -> list[Path]:
    if not path.exists():
        raise FlashgenError(f"there is no `{path}` here. Name a file or a directory of notes")
    if not path.is_dir():
        return [path]
    return [
        it
        for it in walk_files(path)
        if it.suffix.lower() in SOURCE_SUFFIXES and it.is_file() and not it.is_symlink()
    ]


def read_source(path: Path, encoding: str | None = None) -> str:
    if path.suffix.lower() in _UNSUPPORTED_SUFFIXES:
        raise FlashgenError(f"{path}: convert it to Markdown, LaTeX or plain text first")
    with path.open("rb") as file:
        data = file.read(MAX_SOURCE_BYTES + 1)
    if len(data) > MAX_SOURCE_BYTES:
        raise FlashgenError(f"{path}: this file exceeds {MAX_SOURCE_BYTES >> 20} MB. Split it")
    try:
        return normalize("NFC", remove_control_characters(decode_text(data, encoding)))
    except DecodeError as error:
        raise FlashgenError(f"{format_location(path, error.line)}: {error}") from error


def load_preamble(path: Path, text: str, other_paths: Sequence[Path] = ()) -> Preamble:
    """Read the definitions of `other_paths`, of the usual preamble files, and of included files."""
    directory = path.resolve().parent
    usual_paths = [it / name for it in (directory.parent, directory) for name in _PREAMBLE_NAMES]
    pending = [*other_paths, *usual_paths, *_find_inclusions(directory, text)]
    preamble, visited = Preamble(), {path.resolve()}
    for candidate in (it / name for it in (directory.parent, directory) for name in _CONFIG_NAMES):
        with suppress(OSError, FlashgenError, yaml.YAMLError, RecursionError):
            preamble.macros |= _find_config_macros(yaml.safe_load(read_source(candidate)))
    for candidate in pending:
        with suppress(OSError, ValueError, FlashgenError):  # a missing macro is reported at its use
            if (
                candidate.resolve() not in visited
                and candidate.is_file()
                and len(visited) <= _MAX_PREAMBLE_FILE_COUNT
            ):
                visited.add(candidate.resolve())
                definitions = remove_comments(read_source(candidate))[0]
                preamble.read_definitions(definitions)
                pending += _find_inclusions(candidate.parent, definitions)
    return preamble


def _find_config_macros(config: object) -> dict[str, str]:
    """Return the macros of a Jupyter Book or MyST configuration. A value may be `[body, arity]`."""
    for keys in _CONFIG_MACRO_KEYS:
        node = config
        for key in keys:
            node = node.get(key) if isinstance(node, dict) else None
        if isinstance(node, dict):
            bodies = {
                name: it[0] if it and isinstance(it, list) else it for name, it in node.items()
            }
            return {
                str(name).lstrip("\\"): it for name, it in bodies.items() if isinstance(it, str)
            }
    return {}


def _find_inclusions(directory: Path, text: str) -> list[Path]:
    """Return the files that `text` includes from `directory` or one of its subdirectories."""
    names = (name.strip() for match in _INCLUSION.finditer(text) for name in match[1].split(","))
    paths = (directory / f"{name}{suffix}" for name in names for suffix in ("", *LATEX_SUFFIXES))
    included = (directory / name for name in _QUARTO_INCLUSION.findall(text))
    candidates = [
        *(path for path in paths if path.suffix in LATEX_SUFFIXES),
        *(path for path in included if path.suffix.lower() in SOURCE_SUFFIXES),
    ]
    root = os.path.realpath(directory)
    return [path for path in candidates if Path(os.path.realpath(path)).is_relative_to(root)]
