import os
from pathlib import Path

from flashgen.core.files import open_atomic, walk_files


def test_the_walk_is_in_natural_order_without_hidden_files_or_dependencies(project):
    expected = ["w2.md", "W10.md", "d2/a", "d10/a"]
    for name in [*reversed(expected), ".a", ".git/a", "node_modules/a"]:
        project.write("", name)
    assert list(walk_files(Path())) == list(map(Path, expected))


def test_the_temporary_file_of_a_private_file_is_private(tmp_path):
    path = tmp_path / "note.md"
    path.touch(0o600)
    with open_atomic(path) as file:
        assert os.fstat(file.fileno()).st_mode == path.stat().st_mode
