"""Interpreter settings for the processes that flashgen owns: its command line and its workers."""

import gc
import re


def tune_interpreter() -> None:
    # Cards make many small objects and almost no cycles.
    gc.set_threshold(200_000, 50, 100)
    # The tasks use thousands of patterns, and `re` would keep only the last 512 compiled.
    vars(re)["_MAXCACHE"] = 10_000
