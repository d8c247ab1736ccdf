"""The fork server imports this, so that each worker starts with the checker fully loaded."""

import gc
from pathlib import Path

import sympy  # noqa: F401

from flashgen.api.buffers import Buffer
from flashgen.workspace.note_analysis import run_note_task

# The tasks, their patterns and the standard definitions load on first use.
_SAMPLE_CARDS = r"""
- question: What is the sigmoid of $z=2.1$?
  answer: $\sigma(z)=\frac{1}{1+e^{-z}}\approx0.981$
- question: A car goes 120 km in 2 hours. What is its speed?
  answer: 60 km/h
"""

for _task in Buffer(Path("sample.yaml"), _SAMPLE_CARDS).tasks.values():
    run_note_task(_task)
gc.freeze()
