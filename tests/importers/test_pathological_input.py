"""Sources on which a naive pattern would backtrack for hours."""

import pytest

SPACES = " " * 150_000
SOURCES = {
    "lecture.txt": f"Lecture\n\nThe **margin** is{SPACES}the distance to the plane",
    "blocks.md": f"START\nBasic\nq\nBack: a{SPACES}b\nEND\n" * 5,
    "spaces.yaml": f"- front: q\n  back: a{SPACES}b\n",
    "banner.txt": f"notes:\n{'#' * 80}\nQ: q\nA: a\n",
    "lines.txt": "notes:\n- x\n" + "\n" * 150_000 + "Q: q\nA: a\n",
}


@pytest.mark.parametrize("name", SOURCES)
def test_long_whitespace_runs_do_not_backtrack(import_source, name):
    assert import_source(SOURCES[name].encode(), name=name).notes
