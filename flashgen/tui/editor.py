"""Opening a card in the learner's editor."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

_PLUS_LINE_ARGUMENTS = ("+{line}", "{path}")
_GOTO_ARGUMENTS = ("--wait", "--goto", "{path}:{line}")
_COLON_ARGUMENTS = ("--wait", "{path}:{line}")
# The arguments that open a file at a line. Any other editor gets only the path.
_ARGUMENTS_BY_EDITOR = {
    **dict.fromkeys(
        ("vi", "vim", "nvim", "nano", "pico", "micro", "kak", "hx", "joe"), _PLUS_LINE_ARGUMENTS
    ),
    **dict.fromkeys(("emacs", "emacsclient", "mg", "gedit"), _PLUS_LINE_ARGUMENTS),
    **dict.fromkeys(("code", "codium", "cursor"), _GOTO_ARGUMENTS),
    **dict.fromkeys(("subl", "zed"), _COLON_ARGUMENTS),
}


def run_editor(path: Path, line: int) -> str:
    """Open `path` at `line` and wait. Return an error message, or an empty string."""
    is_windows = sys.platform == "win32"
    default_editor = "notepad" if is_windows else "nano" if shutil.which("nano") else "vi"
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or default_editor
    try:
        program, *options = (word.strip('"') for word in shlex.split(editor, posix=not is_windows))
        arguments = _ARGUMENTS_BY_EDITOR.get(Path(program).stem.lower(), ("{path}",))
        location = [argument.format(path=path, line=line) for argument in arguments]
        subprocess.run([shutil.which(program) or program, *options, *location], check=False)
    except (OSError, ValueError):
        return f"The editor `{editor}` could not be started. Set EDITOR to yours."
    return ""
