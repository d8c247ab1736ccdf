import re

import pytest

from flashgen.render.plot import svg
from tests.plots.reading import make_deck

BOTH_SIDES = """\
- side: question
  points: {early: [1, 2]}
- points: {late: [1, 2]}"""


def find_series_names(text):
    return re.findall("early|late(?!\\()", text)


@pytest.fixture
def build_and_import(project, anki_user):
    def build_and_import(text):
        project.write(text)
        assert project.run("build", "-o", "all.apkg").exit_code == 0
        return anki_user.import_packages(project.directory / "all.apkg")

    return build_and_import


def test_another_drawing_of_the_same_plot_updates_no_note(
    build_and_import, anki_user, monkeypatch, tmp_path_factory
):
    assert build_and_import(make_deck("x^2")) == (1, 0)
    svg.render_svg.cache_clear()
    monkeypatch.setenv("FLASHGEN_HOME", str(tmp_path_factory.mktemp("upgraded")))
    monkeypatch.setattr(svg, "serialize_shapes", lambda _: "<g>redrawn</g>")
    assert build_and_import("\n\n" + make_deck("functions: x ^ 2", "given: [k = 1]")) == (0, 0)
    assert build_and_import(make_deck("x^3")) == (0, 1)
    assert "redrawn" in anki_user.find_note()["Back"]
    svg.render_svg.cache_clear()


def test_a_change_to_a_given_updates_the_note(build_and_import):
    build_and_import(make_deck("k x", "given: [k = 1]"))
    assert build_and_import(make_deck("k x", "given: [k = 2]")) == (0, 1)


@pytest.mark.parametrize(("formula", "copies"), [("x^2", 1), ("a x^2", 3)])
def test_variants_share_a_plot_that_does_not_vary(build_and_import, anki_user, formula, copies):
    build_and_import(make_deck(formula, "vary: {a: 1 to 3}").replace("Told", r"$\val{a}$"))
    assert anki_user.find_note()["Back"].count("<svg") == copies


@pytest.mark.parametrize(
    ("text", "fronts"),
    [
        (make_deck(BOTH_SIDES, "reverse: true"), ["early", "late"]),
        (
            make_deck(BOTH_SIDES).replace("question: Asked\n  answer: Told", "cloze: a {{c2::b}}"),
            ["early"],
        ),
    ],
    ids=["reversed", "cloze"],
)
def test_a_plot_stays_with_its_side(project, build_and_import, anki_user, text, fronts):
    build_and_import(text)
    for card, front in zip(anki_user.find_cards(), fronts, strict=True):
        assert find_series_names(card.question()) == [front]
        assert sorted(find_series_names(card.answer())) == ["early", "late"]
    assert find_series_names(project.run("quiz", input="q\n").stdout) == ["early"]
    assert find_series_names(project.run("quiz", input=" q\n").stdout)[-2:] == ["early", "late"]
    project.run("preview")
    assert (project.directory / "preview.html").read_text(encoding="utf-8").count("data-plot") > 1


def test_an_invalid_plot_is_previewed_with_its_finding(project):
    project.write(make_deck("x +"))
    project.run("preview")
    assert "bad-plot" in (project.directory / "preview.html").read_text(encoding="utf-8")
