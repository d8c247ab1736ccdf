"""Making users' text safe to print on a terminal and in a GitHub Actions log."""

import re

from flashgen.core.strings import sanitize_text


def escape_line(text: str) -> str:
    """GitHub's runner executes a line that starts with `::`, and `##[` anywhere in a line."""
    line = sanitize_text(text).replace("\n", "\ufffd").replace("##[", "# #[")
    return re.sub(r"^(\s*):(?=:)", r"\1: ", line)
