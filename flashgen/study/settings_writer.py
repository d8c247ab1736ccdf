"""Editing `settings.toml`. It is a separate module so that a quiz does not import tomlkit."""

from collections.abc import Mapping

import tomlkit

from flashgen.core.files import write_atomic
from flashgen.study.settings import (
    get_field_name,
    get_settings_path,
    get_toml_key,
    load_settings,
    read_settings_text,
)


def save_settings(options: Mapping[str, str]) -> None:
    """Validate `options` and store them. The file's other keys and its comments are preserved."""
    settings = load_settings(options)
    document = tomlkit.parse(read_settings_text())
    existing_keys = {get_field_name(key): key for key in document}
    for field, text in options.items():
        value = getattr(settings, field)
        key = existing_keys.get(field, get_toml_key(field))
        document[key] = " ".join(text.split()) if isinstance(value, tuple) else value
    write_atomic(get_settings_path().resolve(), tomlkit.dumps(document).encode())
