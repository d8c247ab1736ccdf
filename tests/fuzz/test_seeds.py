"""The fuzzers are not run in CI, but their targets must keep up with the code."""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

DIRECTORY = Path(__file__).parent


@pytest.mark.parametrize("fuzzer", sorted(DIRECTORY.glob("fuzz_*.py")), ids=lambda path: path.stem)
def test_a_target_accepts_its_seeds(fuzzer, monkeypatch, tmp_path):
    results = []

    def run_seeds(target, seeds, _tokens):
        results.extend(target(seed if isinstance(seed, bytes) else seed.encode()) for seed in seeds)

    monkeypatch.setitem(sys.modules, "atheris", SimpleNamespace())
    harness = SimpleNamespace(**runpy.run_path(str(DIRECTORY / "harness.py")))
    monkeypatch.setattr(harness, "run_fuzzer", run_seeds)
    monkeypatch.setattr(harness, "instrument_packages", lambda *_: None)
    monkeypatch.setitem(sys.modules, "harness", harness)
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(fuzzer))
    assert results
