import threading
from pathlib import Path

import flashgen
from flashgen.preview.watching import ChangeDetector


def test_a_change_of_the_vaults_macros_is_detected(project):
    project.write("#flashcards\n\nWhat?::$\\v$\n", "cards/note.md")
    project.write(r"\v x", "cards/macros.tex")
    detector, files = ChangeDetector([Path("cards")]), flashgen.Workspace().load_files()
    thread = threading.Thread(target=detector.wait_for_change, args=[files], daemon=True)
    thread.start()
    thread.join(0.5)
    assert thread.is_alive()
    project.write(r"\v xy", "cards/macros.tex")
    thread.join(10)
    assert not thread.is_alive()


def test_a_change_of_the_macros_during_a_load_is_detected(project):
    project.write("#flashcards\n\nWhat?::$\\v$\n", "cards/note.md")
    project.write(r"\v x", "cards/macros.tex")
    detector, files = ChangeDetector([Path("cards")]), flashgen.Workspace().load_files()
    project.write(r"\v xy", "cards/macros.tex")
    thread = threading.Thread(target=detector.wait_for_change, args=[files], daemon=True)
    thread.start()
    thread.join(10)
    assert not thread.is_alive()
