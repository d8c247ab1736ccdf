import pytest

FIRST = "- {question: Capital of Peru?, answer: Lima}\n"


def get_rules(project, text):
    return [finding["rule"] for finding in project.check(text)["findings"]]


def test_a_conflict_across_files_follows_edits_of_either_file(project):
    project.write("deck: D\ncards:\n" + FIRST, "cards/a.yaml")
    project.write("deck: D\ncards:\n- {question: capital  of PERU, answer: Cusco}", "cards/b.yaml")
    for _ in ("cold", "cached"):
        (finding,) = project.check()["findings"]
        assert (finding["rule"], finding["severity"]) == ("conflicting-answers", "warning")
        assert (finding["path"], finding["line"]) == ("cards/b.yaml", 3)
        assert "cards/a.yaml:3" in finding["message"]
    project.write("deck: Other\ncards:\n" + FIRST, "cards/a.yaml")
    assert project.check()["findings"] == []


@pytest.mark.parametrize(
    "second",
    [
        "{question: Capital of Peru?, answer: ' lima.'}",
        "{question: Capital of Chile?, answer: Santiago}",
        "{question: Capital of Peru?, answer: Cusco, ignore: conflicting-answers historic}",
    ],
)
def test_no_conflict(project, second):
    assert get_rules(project, f"{FIRST}- {second}") == []


@pytest.mark.parametrize(
    ("first", "second", "is_conflict"),
    [
        ("Example", "Example", False),
        ("Simplify.", "Simplify.", False),
        ("True or false?", "True or false?", False),
        (r"Name $\Gamma$.", r"Name $\gamma$.", False),
        ("What is $a + b$?", r"what is \(a+b\)", True),
        ("Example of a ring", "Example of a ring", True),
    ],
)
def test_which_questions_are_the_same(project, first, second, is_conflict):
    text = f"- {{question: '{first}', answer: one}}\n- {{question: '{second}', answer: two}}"
    assert get_rules(project, text) == ["conflicting-answers"] * is_conflict
