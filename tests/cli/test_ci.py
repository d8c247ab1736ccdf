"""The pre-commit hooks, and the output for GitHub Actions."""

import os
import re
import shlex
from pathlib import Path

import pytest
from pre_commit.clientlib import load_manifest

from tests.anki.test_lock import run_git
from tests.anki.user import make_basic_card, make_deck, make_png

HOOKS = {
    hook["id"]: hook for hook in load_manifest(Path(__file__).parents[2] / ".pre-commit-hooks.yaml")
}


@pytest.fixture
def run_hook(project, monkeypatch):
    for name in ("GIT_DIR", "GIT_INDEX_FILE"):
        monkeypatch.delenv(name, raising=False)
    run_git("init")
    return lambda name: project.run(*shlex.split(HOOKS[f"flashgen-{name}"]["entry"])[1:])


def test_the_hooks_run_only_before_a_commit_or_on_request():
    assert [hook["stages"] for hook in HOOKS.values()] == [["pre-commit", "manual"]] * 3


@pytest.mark.parametrize("is_already_locked", [False, True])
def test_the_build_hook_gives_a_lock_that_matches_the_commit(project, run_hook, is_already_locked):
    project.write(make_deck(make_basic_card("a"), make_basic_card("moved")))
    project.run("build")
    project.write(make_deck(make_basic_card("a")))
    run_git("add", "cards")
    project.write(make_deck(make_basic_card("moved"), make_basic_card("b")), "cards/untracked.yaml")
    if is_already_locked:
        project.run("build")
    project.write("- question: no answer", "cards/draft.yaml")
    assert [run_hook(name).exit_code for name in ("check", "build")] == [0, 0]
    run_git("commit", "-am", "Add cards")
    run_git("clone", ".", "clone")
    assert project.run("build", "clone/cards", "--locked", "-o", "clone/decks").exit_code == 0


def test_the_build_hook_fails_until_the_lock_and_pictures_are_tracked(project, run_hook):
    run_git("add", project.write(make_deck(make_basic_card("a", question="![a](a.png)"))))
    project.write(make_png(0), "cards/a.png")
    result = run_hook("build")
    assert (result.exit_code, result.stderr.count("is not in git")) == (1, 2)
    run_git("add", "cards")
    assert run_hook("build").exit_code == 0


@pytest.mark.parametrize(
    ("cards", "location"),
    [
        ([make_basic_card("a"), make_basic_card("b", answer="New")], "cards/deck.yaml,line=6"),
        (
            [make_basic_card("a"), make_basic_card("b"), {"question": "q", "answer": "a"}],
            "cards/deck.yaml,line=9",
        ),
        ([make_basic_card("a")], "cards/flashgen.lock,line=1"),
    ],
)
def test_a_stale_lock_is_an_annotation(project, cards, location):
    project.write(make_deck(make_basic_card("a"), make_basic_card("b")))
    project.run("build")
    project.write(make_deck(*cards))
    result = project.run("build", "--locked", "--output-format", "github")
    assert (result.exit_code, f"\n::error file={location}," in result.stdout) == (1, True)


@pytest.mark.skipif(os.name == "nt", reason="Windows forbids such names")
@pytest.mark.parametrize(
    "name", ["a\n::stop::", "a\r::stop::", "::stop::", " ::stop::", "##[stop]"]
)
@pytest.mark.parametrize(
    "text", ["- {question: a, answer: $1+1=2$}", "- &a {question: a, answer: b}\n- *a", "- a"]
)
@pytest.mark.parametrize("command", ["build", "build --locked", "check --fix -v"])
def test_a_file_name_never_starts_a_workflow_command(project, name, text, command):
    project.write(text, f"{name}.yaml")
    output = project.run(*command.split(), ".", "--output-format", "github").output
    assert "stop" in output
    assert "##[" not in output
    assert not any(line.lstrip().startswith("::stop") for line in output.splitlines())


def test_the_hooks_check_markdown(project, run_hook):
    path = project.write("So $1+1=3$.\n\nQ: Sum?\nA: $2+2=5$\n", "cards/note.md")
    run_git("add", path)
    assert run_hook("check").output.count("wrong-value") == 1
    assert re.search(HOOKS["flashgen-prose"]["files"], path.name)
    assert run_hook("prose").output.count("wrong-value") == 2
