"""Runs a target under atheris, saving one input for each kind of failure, and going on."""

import os
import signal
import sys
import traceback
from pathlib import Path

import atheris

_CPU_SECONDS = 8  # instrumented code is about ten times slower


class FuzzTimeout(BaseException):
    pass


def run_fuzzer(target, seeds, tokens):
    """Call `target` with text. The first argument is a work directory; the rest are libFuzzer's."""
    work_directory = Path(sys.argv[1]).resolve()
    corpus, failures = work_directory / "corpus", work_directory / "failures"
    for directory in (corpus, failures):
        directory.mkdir(parents=True, exist_ok=True)
    os.environ["FLASHGEN_HOME"] = str(work_directory / "home")
    os.chdir(work_directory)
    for index, seed in enumerate(seeds):
        (corpus / f"seed-{index}").write_bytes(seed if isinstance(seed, bytes) else seed.encode())
    entries = ("".join(f"\\x{byte:02x}" for byte in token.encode()) for token in tokens)
    Path("tokens").write_text("".join(f'"{entry}"\n' for entry in entries))
    signal.signal(signal.SIGVTALRM, _raise_timeout)

    def run_target(data):
        signal.setitimer(signal.ITIMER_VIRTUAL, _CPU_SECONDS)
        try:
            target(data)
        except (Exception, FuzzTimeout) as error:
            _save_failure(error, data, failures)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    options = ["-dict=tokens", "-max_len=1000", "-len_control=5", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], str(corpus), *options, *sys.argv[2:]], run_target)
    atheris.Fuzz()


def instrument_packages(*packages):
    """Import all the modules of these packages of flashgen, with their coverage measured."""
    root = Path(__file__).parents[2]
    sys.path.insert(0, str(root))
    with atheris.instrument_imports(include=["flashgen"]):
        for package in packages:
            for path in (root / "flashgen" / package).rglob("[a-z]*.py"):
                __import__(".".join(path.relative_to(root).with_suffix("").parts))


def _raise_timeout(_signal, _frame):
    raise FuzzTimeout


def _save_failure(error, data, failures):
    frames = traceback.extract_tb(error.__traceback__)
    own_frames = [
        f for f in frames if "flashgen" in Path(f.filename).parts and f.name != "_raise_timeout"
    ]
    last = (own_frames or frames)[-1]
    path = failures / f"{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}"
    if not path.exists() or len(data) < path.stat().st_size:
        path.write_bytes(data)
        path.with_suffix(".txt").write_text("".join(traceback.format_exception(error, limit=-12)))
