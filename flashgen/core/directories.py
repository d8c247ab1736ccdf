"""The directories of personal files. They are outside any collection, so a clone has none."""

import os
from pathlib import Path

import platformdirs


def get_data_directory() -> Path:
    """Return the directory of the review history and the settings."""
    if home := os.environ.get("FLASHGEN_HOME"):
        return Path(home).expanduser()
    return platformdirs.user_data_path("flashgen", appauthor=False)


def get_cache_directory() -> Path:
    if os.environ.get("FLASHGEN_HOME"):
        return get_data_directory() / "cache"
    return platformdirs.user_cache_path("flashgen", appauthor=False)
