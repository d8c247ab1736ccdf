from tests.importers.imported import PNG, ImportRun


def test_questions_problems_and_deletions(import_source):
    result = import_source(r"""
        ---
        name = "Probability"
        ---
        Q: What is a fair
        coin?
        A: One with

        S: no marker here, and $p=0.5$.
        ---
        C: $p\in[0,1]$ is a [probability], not \[odds\] or [std::odds].

        C: Euler: $e^{i\pi} = [-1]$

        ## Counting
        P: Count to two.
        S:
        ```
        Q: 1
        ---
        2
        ```
        """)
    assert result.texts == [
        ("What is a fair\ncoin?", "One with\n\nS: no marker here, and $p=0.5$."),
        (r"$p\in[0,1]$ is a {{c1::probability}}, not [odds] or {{c2::std:\:odds}}.",),
        (r"Euler: $e^{i\pi} = {{c1::-1}}$",),
        ("Count to two.", "```\nQ: 1\n---\n2\n```"),
    ]
    assert set(result.decks) == {"Probability"}
    assert result.tags == [set(), set(), set(), {"counting"}]
    assert result.code == 0


def test_each_syntax_error_is_reported_with_its_line(import_source):
    result = import_source(
        "Intro.\n\nQ: Alone?\nQ: a\nA: b\nA: stray\nC: No deletion.\nQ: a\nA: b\n"
    )
    assert result.texts == [("a", "b")]
    assert result.skipped == {
        1: "“Intro.” is outside any card",
        3: "this `Q:` has no `A:`",
        6: "this `A:` follows no question",
        7: "the cloze “No deletion.” hides nothing",
        8: "this repeats the card on line 4",
    }


def test_macros_and_media_from_the_collections_root(project):
    project.write("% sets\n\\F \\mathbb{F}\n\\Fn \\F^{#1}\n\\unused x\n", "deck/macros.tex")
    project.write(PNG, "deck/img/field.png")
    project.write("C: [$\\Fn{2}$] is ![a plane](@/img/field.png)\n", "deck/algebra/fields.md")
    result = ImportRun(project, "deck")
    assert result.texts == [(r"{{c1::$\Fn{2}$}} is ![a plane](media/field.png)",)]
    assert result.notes[0].macros["F"] == r"\mathbb{F}"
    assert "unused" not in result.notes[0].macros
    assert result.code == 0


def test_short_caret_word_is_not_a_block_id_outside_obsidian(import_source):
    assert import_source("Q: Which commits?\nA: HEAD ^v1\n").texts == [
        ("Which commits?", "HEAD ^v1")
    ]
