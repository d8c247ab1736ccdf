"""The tools that flashgen is timed against, each in an environment of its own."""

import json
import re
import shutil
import subprocess
import sys
import venv
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from benchmarks import cards
from benchmarks.timing import time_command
from flashgen.model.spans import find_spans

VERSIONS = {"anki-librarian": "0.1.2", "anki-yaml-tool": "0.4.0", "math-verify": "0.9.0"}
_BUILDERS = {
    "anki-librarian": (
        cards.write_anki_librarian,
        "--source-directory in --destination-directory out",
    ),
    "anki-yaml-tool": (cards.write_anki_yaml_tool, "build --file d.yaml --output d.apkg"),
}
_VERIFY = """
import json
from math_verify import parse, verify
for left, right in json.load(open("pairs.json")):
    verify(parse(f"${left}$"), parse(f"${right}$"))
"""
_LAYOUT = re.compile(r"\\(?:begin|end)\{[\w*]+\}|&")
_ROW_END = re.compile(r"\\\\")
_RELATION = re.compile(r"=|\\approx")
_NUMERIC = re.compile(
    r"(?=.*\d)(?:[\d\s+\-*/^!.,(){}\[\]]|\\[,!%]"
    r"|\\(?:[dt]?frac|d?binom|sqrt|cdot|times|div|left|right|boxed|pi)(?![a-zA-Z]))+",
    re.DOTALL,
)


@cache
def install_peer_program(peer: str, name: str):
    """The path of one of a peer's programs. The peer is installed if need be."""
    home = Path(__file__).with_name(".peers") / peer
    scripts = home / ("Scripts" if sys.platform == "win32" else "bin")
    if not scripts.exists():
        venv.create(home, with_pip=True)
    pip = [scripts / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", f"{peer}=={VERSIONS[peer]}"], check=True)
    return shutil.which(name, path=scripts)


def create_build_timers(directory: Path, deck):
    """By each peer's name, a function that times its build of these cards."""
    for write, _ in _BUILDERS.values():
        write(directory, deck)
    return {
        peer: partial(time_command, directory, install_peer_program(peer, peer), *arguments.split())
        for peer, (_, arguments) in _BUILDERS.items()
    }


def create_math_verify_timer(directory: Path, deck):
    """A function that times Math-Verify on the cards' numeric equations, picked out beforehand."""
    texts = (card[side] for card in deck for side in ("question", "answer"))
    pairs = [pair for text in texts for pair in find_numeric_equations(text)]
    (directory / "pairs.json").write_text(json.dumps(pairs))
    return partial(
        time_command, directory, install_peer_program("math-verify", "python"), "-c", _VERIFY
    )


def find_numeric_equations(text: str):
    """The links of chains in which neither side has a variable."""
    for span in find_spans(text):
        if span.kind in ("inline", "display"):
            tex = _LAYOUT.sub("", text[span.inner_start : span.inner_end])
            for row in _ROW_END.split(tex):
                sides = (side.strip(" \n.,") for side in _RELATION.split(row))
                yield from (pair for pair in pairwise(sides) if all(map(_NUMERIC.fullmatch, pair)))
