"""Time flashgen beside its peers, and print a Markdown table. Fails if a target is missed."""

import argparse
import compileall
import os
import platform
from pathlib import Path
from tempfile import TemporaryDirectory

import flashgen
from benchmarks.rows import GROUPS, BenchmarkContext

_RESULTS = {True: "met", False: "**missed**", None: ""}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.run", description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=GROUPS, default=GROUPS, help="run only these")
    parser.add_argument("--runs", type=int, default=3, help="how often to time each slow command")
    parser.add_argument(
        "--corpus", type=Path, help="a directory of real cards; see docs/performance.md"
    )
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if options.corpus and not options.corpus.is_dir():
        parser.error(f"there is no directory `{options.corpus}`")

    # pip compiled the peers as it installed them, but leaves an editable install as it is.
    compileall.compile_dir(Path(flashgen.__file__).parent, quiet=1)
    print(f"Python {platform.python_version()} on {platform.system()}, {os.cpu_count()} cores\n")
    print("| Work | Target | Measured | Result |\n|---|---|---|---|", flush=True)
    results = []
    for name in options.rows:
        with TemporaryDirectory() as scratch_directory:
            for row in GROUPS[name](
                BenchmarkContext(Path(scratch_directory), options.runs, options.corpus)
            ):
                cells = (row.work, row.target, row.figure, _RESULTS[row.is_met])
                print(f"| {' | '.join(cells)} |", flush=True)
                results.append(row.is_met)
    raise SystemExit(1 if False in results else 0)


if __name__ == "__main__":
    main()
