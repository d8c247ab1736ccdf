"""Rewrites the references to images and sounds in a note's text."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import PurePosixPath
from urllib.parse import unquote

from flashgen.core.source_text import SourceText
from flashgen.core.strings import splice
from flashgen.formats.markdown.masking import CACHED_TEXT_COUNT
from flashgen.formats.markdown.normalization import format_image
from flashgen.model.field_parser import parse_field
from flashgen.model.parts import Media, flatten_clozes

MISSING_TAG = "missing-media"


def rewrite_media(text: str, get_target: Callable[[Media], str | None]) -> str:
    """Replace each media target by its `get_target`, or by a placeholder if that is None."""
    if not (parts := find_references(text)):
        return text

    def format_reference(part: Media) -> str:
        if not (target := get_target(part)):
            name = " ".join(get_display_path(part).name.replace("`", " ").split())
            return f"(missing: `{name or '?'}`)"
        is_image = text[part.start] == "!"
        return format_image(target, part.description) if is_image else f"[sound:{target}]"

    return splice(text, ((part.start, part.end, format_reference(part)) for part in parts))


def find_references(text: str) -> list[Media]:
    return list(_parse_references(str(text))) if "[" in text else []


@lru_cache(maxsize=CACHED_TEXT_COUNT)
def _parse_references(text: str) -> tuple[Media, ...]:
    parts = flatten_clozes(parse_field(SourceText(text, 1, 1), {}, []).parts)
    return tuple(part for part in parts if isinstance(part, Media))


def get_display_path(part: Media) -> PurePosixPath:
    reference = "inline-image" if part.target.startswith("data:") else unquote(part.target)
    return PurePosixPath(reference.replace("\\", "/"))
