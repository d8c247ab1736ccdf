import pytest

CARD = "- id: a\n  question: Why?\n  answer: $\\Var X$\n"
IGNORE = "  ignore: {unknown-command: it is defined in Anki}\n"


@pytest.mark.parametrize(
    ("header", "keys", "expected"),
    [
        ("", "", r"\operatorname{Var} X"),
        ("", IGNORE, r"\Var X"),
        ("macros:\n  \\Var: \\mathbb{V}\n", "", r"\mathbb{V} X"),
        ("macros:\n  \\Var: \\operatorname{Var}\n", IGNORE, r"\operatorname{Var} X"),
    ],
)
def test_a_built_in_operator_never_replaces_the_authors_own(
    project, anki_user, header, keys, expected
):
    project.write(f"{header}cards:\n{CARD}{keys}")
    assert project.run("build", "-o", "all.apkg").exit_code == 0
    anki_user.import_packages(project.directory / "all.apkg")
    assert anki_user.find_note()["Back"] == rf"\({expected}\)"


def test_an_unknown_operator_gets_its_macro_suggested(project):
    (finding,) = project.check(CARD.replace("Var", "Spec"))["findings"]
    assert r"`\Spec: \operatorname{Spec}`" in finding["message"]
