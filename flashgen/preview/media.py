"""Embeds images and audio in the page, once for each file."""

import re
from base64 import b64encode
from collections.abc import Iterable

from flashgen.core.media import MediaFile

# No text of a card can look like this, since its `<` are all escaped.
_REFERENCE = re.compile(r'src="<([\w.-]+)>"')
_SUBTYPES = {"jpg": "jpeg", "svg": "svg+xml", "mp3": "mpeg", "m4a": "mp4"}


def make_media_placeholder(file: MediaFile) -> str:
    """Return the placeholder for `file` in cached HTML."""
    return f"<{file.name}>"


class MediaEmbedder:
    """The first use of a file holds its bytes, which `page.js` copies to the later ones."""

    def __init__(self) -> None:
        self.first_articles: dict[str, int] = {}

    def embed_media(self, html: str, files: Iterable[MediaFile], article: int) -> str:
        by_name = {file.name: file for file in files}

        def format_attributes(match: re.Match[str]) -> str:
            name = match[1]
            if name in self.first_articles:
                return f'data-same-as="{name}" data-article="{self.first_articles[name]}"'
            self.first_articles[name] = article
            return f'id="{name}" src="{_build_data_url(by_name[name])}"'

        return _REFERENCE.sub(format_attributes, html) if by_name else html


def _build_data_url(file: MediaFile) -> str:
    extension = file.name.rpartition(".")[2]
    data = b64encode(file.path.read_bytes()).decode()
    return f"data:{file.kind}/{_SUBTYPES.get(extension, extension)};base64,{data}"
