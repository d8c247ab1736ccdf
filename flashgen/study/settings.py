"""The learner's settings, read from `settings.toml` in the data directory."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import DecodeError, toml

from flashgen.core.directories import get_data_directory
from flashgen.core.errors import FlashgenError
from flashgen.core.files import decode_utf8
from flashgen.study.days import DEFAULT_ROLLOVER_HOUR

_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600}
_PARAMETER_COUNT = 21


class Settings(NamedTuple):
    """The field names are the keys of the file. All but `parameters` are options of `quiz`."""

    new: int = 20  # new cards per day
    retention: float = 0.9
    learning_steps: tuple[int, ...] = (60, 600)  # in seconds
    relearning_steps: tuple[int, ...] = (600,)
    day_starts: int = DEFAULT_ROLLOVER_HOUR
    typing: bool = True
    parameters: tuple[float, ...] = ()  # of FSRS-6; empty for its defaults


def get_settings_path() -> Path:
    return get_data_directory() / "settings.toml"


def read_settings_text() -> str:
    path = get_settings_path()
    return decode_utf8(path.read_bytes(), path) if path.exists() else ""


def load_settings(options: Mapping[str, str]) -> Settings:
    """Return the settings. Command-line `options` override the file, and the file the defaults."""
    path = get_settings_path()
    try:
        table = toml.decode(text) if (text := read_settings_text()) else {}
    except DecodeError as error:
        remedy = 'Write lines like `new = 10` or `learning-steps = "1m 10m"`'
        raise FlashgenError(f"{path}: {error}. {remedy}") from error
    values = {}
    for key, value in table.items():
        field = get_field_name(key)
        if field not in _PARSERS:
            valid_keys = ", ".join(map(get_toml_key, _PARSERS))
            raise FlashgenError(f"{path}: `{key}` is not a setting. The settings are {valid_keys}")
        text = " ".join(map(str, value)) if isinstance(value, list) else str(value)
        values[field] = _parse_value(field, text, f"{path}: `{key}`")
    for field, text in options.items():
        values[field] = _parse_value(field, text, f"--{get_toml_key(field)}")
    return Settings(**values)


def get_toml_key(field: str) -> str:
    return field.replace("_", "-")


def get_field_name(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def _parse_value(field: str, text: str, location: str) -> Any:
    parse, expected = _PARSERS[field]
    try:
        return parse(text)
    except (ValueError, KeyError):
        raise FlashgenError(f"{location} must be {expected}, not `{text}`") from None


def _require_range(value: float, minimum: float, maximum: float) -> float:
    if not minimum <= value <= maximum:
        raise ValueError(value)
    return value


def _parse_retention(text: str) -> float:
    value = float(text.removesuffix("%"))
    return _require_range(value / 100 if value > 1 else value, 0.7, 0.99)


def _parse_steps(text: str) -> tuple[int, ...]:
    tokens = re.findall(r"[^\s,]+", text.lower())
    durations = (int(token[:-1]) * _UNIT_SECONDS[token[-1]] for token in tokens)
    return tuple(int(_require_range(seconds, 1, 86_399)) for seconds in durations)


def _parse_parameters(text: str) -> tuple[float, ...]:
    """The scheduler clamps each value to its own bounds."""
    values = tuple(_require_range(float(it), 0, 100) for it in text.replace(",", " ").split())
    _require_range(len(values), _PARAMETER_COUNT, _PARAMETER_COUNT)
    return values


_STEPS_PARSER = (_parse_steps, "durations of under a day, such as `30s 10m 2h`")
_PARSERS: dict[str, tuple[Callable[[str], Any], str]] = {
    "new": (lambda text: _require_range(int(text), 0, 10**9), "an integer, 0 or more"),
    "retention": (_parse_retention, "from 0.7 to 0.99"),
    "learning_steps": _STEPS_PARSER,
    "relearning_steps": _STEPS_PARSER,
    "day_starts": (lambda text: _require_range(int(text), 0, 23), "an hour from 0 to 23"),
    "typing": (lambda text: {"true": True, "false": False}[text.lower()], "true or false"),
    "parameters": (_parse_parameters, "the 21 parameters of FSRS-6, each from 0 to 100"),
}
