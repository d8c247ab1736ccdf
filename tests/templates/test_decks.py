"""The course passes its own check, and the check would notice an error in it."""

import re
import shutil
from pathlib import Path

import pytest

CARDS = Path(__file__).parents[2] / "cards"
WEEK_ONE = Path("cards/machine-learning/01-supervised-learning.yaml")


def test_the_course_has_no_findings_and_no_unchecked_calculation(project):
    shutil.copytree(CARDS, project.directory / "cards")
    report = project.check()
    assert report["findings"] == []
    assert report["summary"]["cards"] >= 100 and report["summary"]["holds"] >= 60
    unchecked = [
        claim["text"]
        for claim in report["claims"]
        if claim["verdict"] != "holds" and "not compared with the question" not in claim["reason"]
    ]
    # What is left are equations between symbols, such as that of a hyperplane.
    assert [text for text in unchecked if re.search(r"\d\.\d|(?<![_^])[2-9]|boxed", text)] == []


@pytest.mark.parametrize(
    ("correct_text", "wrong_text"),
    [
        ("0.891", "0.981"),
        ("0.1+0.2+1.8=2.1", "0.1+0.2+1.8=2.2"),
        (r"\approx1.65", r"\approx1.56"),
        (r"\val{-z}", r"\val{z}"),
        (r"\when{s > 0}{}{1-}", ""),
    ],
)
def test_an_error_is_reported_on_its_line(project, correct_text, wrong_text):
    source = (CARDS.parent / WEEK_ONE).read_text(encoding="utf-8")
    assert source.count(correct_text) == 1
    line = source.count("\n", 0, source.index(correct_text)) + 1
    findings = project.check(source.replace(correct_text, wrong_text))["findings"]
    assert {(finding["rule"], finding["line"]) for finding in findings} == {("wrong-value", line)}
