"""The public Python API."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import asdict

import flashgen
from flashgen.checker import engine

WRONG_CARD = "- id: sum\n  question: Sum?\n  answer: $1+1=3$\n"
VALID_CARD = "- question: Product?\n  answer: $2\\cdot3=6$\n"
MANUAL = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")


def read_all_files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def run_script(code):
    Path("script.py").write_text(code)
    return subprocess.check_output([sys.executable, "script.py"], text=True, timeout=120).strip()


def test_a_report_has_the_keys_and_values_of_the_json(project):
    expected = project.check(WRONG_CARD)
    report = flashgen.check_paths(["cards"])
    assert list(map(asdict, report.findings)) == expected["findings"] != []
    assert list(map(asdict, report.claims)) == expected["claims"] != []
    assert asdict(report.summary) == expected["summary"]


def test_check_text_uses_the_text_and_not_the_file(project):
    path = project.write(VALID_CARD)
    before = read_all_files()
    for text_path in (path, Path("missing/week-01.yaml")):
        (finding,) = flashgen.check_text(WRONG_CARD, path=text_path).findings
        assert (finding.path, finding.line, finding.card) == (str(text_path), 3, "sum")
    assert flashgen.check_paths(path).findings == []
    assert read_all_files() == before


def test_a_finding_over_several_lines_has_its_end():
    (finding,) = flashgen.check_text("\n- cloze: |\n    no\n    deletion\n").findings
    assert (finding.line, finding.column, finding.end_line, finding.end_column) == (3, 5, 4, 13)


def test_a_plan_writes_nothing_until_it_is_applied(project):
    path = project.write(VALID_CARD)
    before, workspace = read_all_files(), flashgen.Workspace("cards")
    plan = workspace.plan_build()
    assert read_all_files() == before
    workspace.apply_build(plan)
    assert path.read_bytes() == plan.id_edits[0].new_data
    assert "Up to date" in project.run("build", "--locked").stdout


@pytest.mark.parametrize("change", ["card", "lock", "error"])
def test_a_stale_or_invalid_plan_is_rejected(project, change):
    project.write(WRONG_CARD if change == "error" else VALID_CARD)
    workspace = flashgen.Workspace()
    plan = workspace.plan_build()
    project.write(VALID_CARD.replace("Product", "Edited"))
    if change == "lock":
        project.run("build")
        project.write(VALID_CARD)
    before = read_all_files()
    with pytest.raises(flashgen.FlashgenError):
        workspace.apply_build(plan)
    assert read_all_files() == before


def test_the_starter_deck_is_valid_and_is_not_overwritten(project):
    path = flashgen.write_starter_deck("new")
    assert path == Path("new/cards/starter.yaml")
    assert not flashgen.check_paths(path).has_errors
    path.write_text(VALID_CARD)
    with pytest.raises(flashgen.FlashgenError, match="already exists"):
        flashgen.write_starter_deck("new")
    assert path.read_text() == VALID_CARD


def test_a_preview_is_written_only_when_its_plan_is_applied(project):
    project.write(WRONG_CARD)
    plan = flashgen.plan_preview(flashgen.Workspace(), "page.html")
    assert plan.report.summary.wrong == 1
    assert not plan.output.exists()
    assert flashgen.apply_preview(plan)
    assert "Sum?" in Path("page.html").read_text(encoding="utf-8")


def test_a_preview_does_not_replace_a_card_file(project):
    path = project.write(VALID_CARD)
    with pytest.raises(flashgen.FlashgenError, match=r"must end in \.html"):
        flashgen.plan_preview(flashgen.Workspace(), path)


def test_saved_settings_are_loaded(project):
    flashgen.save_settings({"new": "7"})
    assert flashgen.load_settings({}).new == 7
    assert flashgen.load_settings({"new": "3"}).new == 3


def test_every_public_name_is_documented():
    assert [
        name for name in flashgen.__all__ if getattr(flashgen, name).__name__ not in MANUAL
    ] == []


@pytest.mark.parametrize("code", re.findall(r"(?s)```python\n(.*?)```", MANUAL))
def test_an_example_of_the_manual_runs(project, code):
    project.run("init")
    assert re.search(r"week-01.yaml:1:\d+: 1\+1 is 2|\.apkg \d|cards=6", run_script(code))


def test_importing_loads_no_other_module(project):
    code = (
        "import sys, flashgen; print([n for n in sys.modules if 'flashgen.' in n or n == 'yaml'])"
    )
    assert run_script(code) == "[]"


def test_a_script_needs_no_main_guard(project):
    project.write("".join(f"- question: {'q' * 4000}{n}\n  answer: a\n" for n in range(80)))
    code = (
        "import multiprocessing, flashgen\nmultiprocessing.set_start_method('spawn')\n"
        "print(flashgen.check_paths(['cards']).summary.cards)"
    )
    assert run_script(code) == "80"


class TestInternalError:
    @pytest.fixture(autouse=True)
    def broken_checker(self, project, monkeypatch):
        check_note = engine.check_note
        self.is_broken = True

        def check_or_raise(note, diagnostics):
            if self.is_broken and note.id == "sum":
                raise IndexError("a bug")
            return check_note(note, diagnostics)

        monkeypatch.setattr(engine, "check_note", check_or_raise)
        project.write(VALID_CARD + WRONG_CARD)

    def test_it_fails_a_test(self, project):
        with pytest.raises(IndexError, match="a bug"):
            project.run("check")

    @pytest.mark.parametrize("command", ["check", "build", "preview"])
    def test_it_is_reported_on_its_card_and_never_cached(self, project, monkeypatch, command):
        monkeypatch.delenv("FLASHGEN_TRACEBACK")
        result = project.run(command)
        assert result.exit_code == 2
        assert "deck.yaml:3:3: error[internal-error]" in result.stdout
        assert "2 cards: 1 claim holds, 0 wrong, 0 unchecked" in result.stdout
        self.is_broken = False
        result = project.run(command)
        assert (result.exit_code, "1 claim holds, 1 wrong" in result.stdout) == (1, True)
