import json

import pytest

from flashgen import Workspace

ACCEPTED = "- {id: a, question: One?, answer: $1+1=2$}\n"


@pytest.mark.parametrize(
    "draft",
    [
        "- {id: b, question: Two?, answer: $1+1=3$, draft: true}\n",
        "- {id: a, question: Two?, answer: b, draft: true}\n",
        '- {question: Two?, answer: "$\\frac12$", draft: true}\n',
        "- {question: Two?, draft: true}\n",
    ],
)
def test_an_error_in_a_draft_fails_check_but_not_build(project, draft):
    project.write(draft + ACCEPTED)
    assert {finding["line"] for finding in project.check()["findings"]} == {1}
    assert project.run("build").exit_code == 0
    assert len(Workspace().plan_build().packages[0].notes) == 1


def test_stats_excludes_drafts_and_check_counts_them(project):
    project.write("- {question: Two?, answer: b, draft: true}\n" + ACCEPTED)
    summary = project.check()["summary"]
    assert (summary["cards"], summary["drafts"]) == (2, 1)
    assert json.loads(project.run("stats", "--output-format", "json").stdout)["cards"] == 1


def test_ids_are_written_into_accepted_notes_only(project):
    draft = "- {question: Two?, answer: b, draft: true}\n"
    path = project.write(draft + "- {question: One?, answer: a}\n")
    project.run("build")
    assert path.read_text().startswith(draft + "- {id: one-")
    [file] = Workspace().load_files()
    assert file.parse_note(0).question.text.value == "One?"


def test_source_and_draft_keys_do_not_change_the_lock(project):
    project.write(ACCEPTED)
    project.run("build")
    project.write(ACCEPTED.replace("}", ", source: 'notes/a.md:12', draft: false}"))
    assert project.run("build", "--locked").exit_code == 0


def test_build_of_only_drafts_names_the_review_command(project):
    project.write("- {question: Two?, answer: b, draft: true}\n")
    assert "flashgen review" in project.run("build").output
