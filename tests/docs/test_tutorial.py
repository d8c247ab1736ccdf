"""The tutorial, followed step by step with the installed program.

Set FLASHGEN_PROGRAM to the path of another installation, such as that of a wheel, to test it.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"
STEP = re.compile(r"(?ms)(?:`(?P<path>[\w/.]+)`:\n\n)?^```(?P<kind>\w+)\n(?P<body>.*?)^```")


def run_command(line, directory):
    program = os.environ.get("FLASHGEN_PROGRAM")
    command = [program] if program else [sys.executable, "-m", "flashgen"]
    arguments = shlex.split(line.removeprefix("$ flashgen"))
    return subprocess.run(
        [*command, *arguments],
        cwd=directory,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout


def test_each_command_prints_what_the_tutorial_shows(tmp_path):
    command_count = 0
    for step in STEP.finditer(TUTORIAL.read_text(encoding="utf-8")):
        if step["kind"] == "console":
            line, expected = step["body"].split("\n", 1)
            assert run_command(line, tmp_path).replace(f"cards{os.sep}", "cards/") == expected
            command_count += 1
            continue
        path, text = tmp_path / step["path"], step["body"]
        if step["kind"] == "diff":
            old, new = (line[1:] for line in text.splitlines())
            text = path.read_text(encoding="utf-8").replace(old, new)
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    assert command_count >= 4
