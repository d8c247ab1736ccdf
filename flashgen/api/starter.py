"""Creating a collection."""

from os import PathLike
from pathlib import Path

from flashgen.core.errors import FlashgenError
from flashgen.core.files import write_atomic


def write_starter_deck(directory: str | PathLike[str] = ".") -> Path:
    """Write `cards/starter.yaml` under `directory`, and return its path. It must not exist."""
    path = Path(directory, "cards", "starter.yaml")
    if path.exists():
        raise FlashgenError(f"{path} already exists, and was left unchanged")
    write_atomic(path, Path(__file__).with_name("starter.yaml").read_bytes())
    return path
