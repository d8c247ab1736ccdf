"""Files of one sorted line of tab-separated fields per record, which git can merge."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from flashgen.core.errors import FlashgenError
from flashgen.core.files import decode_utf8


def parse_records(path: Path, data: bytes, header: str, pattern: str) -> Iterator[tuple[str, ...]]:
    """Yield the groups of `pattern` for each line of `data`, which is the content of `path`."""
    lines = re.split("\r\n?|\n", decode_utf8(data, path, "Restore the file from git"))
    match_line = re.compile(pattern).fullmatch
    for line_number, line in enumerate(lines, 1):
        if fields := match_line(line):
            yield fields.groups()
        elif line.strip() and line != header:
            raise FlashgenError(
                f"{path}:{line_number}: this line is damaged. Restore the file; or, after a merge, "
                "delete the marker lines and keep the lines of both sides"
            )


def format_records(header: str, lines: Iterable[str]) -> bytes:
    return "\n".join([header, *sorted(lines), ""]).encode()
