"""The directory that contains a source, with its plugin settings and macros."""

import json
import os
import re
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from flashgen.core.decoding import DecodeError, decode_text
from flashgen.core.errors import FlashgenError
from flashgen.core.hashing import compute_digest
from flashgen.formats.markdown.link_resolver import LinkResolver

ANKI_PLUGIN = "obsidian-to-anki-plugin"
SPACED_REPETITION_PLUGIN = "obsidian-spaced-repetition"

_ROOT_MARKERS = (".obsidian", "hashcards.db")
_MACRO = re.compile(r"(?m)^[ \t]*\\([a-zA-Z]+)[ \t]+(\S.*)")


class Vault:
    """An Obsidian vault, a hashcards collection or a plain directory, at the absolute `root`."""

    def __init__(self, root: Path, encoding: str | None, *, defers_errors: bool) -> None:
        self.root, self.encoding = root, encoding
        self.links = LinkResolver(root)
        self.errors: list[str] = []  # with `defers_errors`, the settings that were not read
        self._defers_errors = defers_errors
        self._settings: dict[str, dict[str, Any]] = {}

    @cached_property
    def is_obsidian(self) -> bool:
        return (self.root / ".obsidian").is_dir()

    @cached_property
    def settings_digest(self) -> str:
        """A hash of what the readers use. The plugins store their changing state beside it."""
        settings = [
            self.load_settings(plugin).get(key)
            for plugin in (ANKI_PLUGIN, SPACED_REPETITION_PLUGIN)
            for key in ("settings", "fields_dict")
        ]
        return compute_digest(
            str(self.root), json.dumps([settings, self.macros, self.errors, self.is_obsidian])
        )

    def load_settings(self, plugin: str) -> dict[str, Any]:
        """Return an Obsidian plugin's saved data, which is empty if it is not installed."""
        if plugin not in self._settings:
            path = self.root / ".obsidian" / "plugins" / plugin / "data.json"
            try:
                self._settings[plugin] = dict(json.loads(path.read_bytes()))
            except FileNotFoundError:
                self._settings[plugin] = {}
            except (ValueError, TypeError, RecursionError, OSError) as error:
                self._report_error(f"{path} is damaged ({error}). Repair or delete it")
                self._settings[plugin] = {}
        return self._settings[plugin]

    def get_setting(self, plugin: str, *keys: str, default: Any) -> Any:
        """Return the value at `keys` if it has the type of `default`, and otherwise `default`."""
        value: Any = self.load_settings(plugin)
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, type(default)) else default

    @cached_property
    def macros(self) -> dict[str, str]:
        path = self.root / "macros.tex"
        text = ""
        try:
            text = decode_text(path.read_bytes(), self.encoding) if path.is_file() else ""
        except DecodeError as error:
            message = "this is not UTF-8 text. Save it as UTF-8" if self._defers_errors else error
            self._report_error(f"{path}:{error.line}: {message}")
        except OSError as error:
            self._report_error(f"{path} can't be read: {error.strerror}")
        return {name: body.strip() for name, body in _MACRO.findall(text)}

    def _report_error(self, message: str) -> None:
        if not self._defers_errors:
            raise FlashgenError(message)
        self.errors.append(message)


class VaultFinder:
    """Finds the vault of each directory, and shares one `Vault` among them."""

    def __init__(self, encoding: str | None = None, *, defers_errors: bool = False) -> None:
        self._get_vault = cache(lambda root: Vault(root, encoding, defers_errors=defers_errors))
        self._find_root = cache(self._find_marked_ancestor)

    def find_vault(self, directory: Path, default_root: Path) -> Vault:
        """Both paths are absolute."""
        return self._get_vault(self._find_root(directory) or default_root)

    def _find_marked_ancestor(self, directory: Path) -> Path | None:
        if any(os.access(f"{directory}/{name}", os.F_OK) for name in _ROOT_MARKERS):
            return directory
        return self._find_root(directory.parent) if directory.name else None
