def test_notes_with_old_delimiters(import_source):
    text = r"""
        deck: All::Sums
        tags: [maths]
        notes:
          - guid: a}1
            front: Half
            back: '[$]\\frac12[/$]<br><br>Exactly.'
            include_reverse: true
          - topic: Series
            markdown: false
            front: <i>Geometric</i>
            back: '[$$]\sum_{n=0}^\infty q^n[/$$]'
            source: a book
          - fields: [By position, "0.10"]
          - text: A {{c1::cloze}}.
          - color: blue
        """
    result = import_source(text, name="other.yaml")
    assert result.texts == [
        ("Half", "$\\frac12$\n\nExactly."),
        ("**Series**\n\n*Geometric*", r"$$\sum_{n=0}^\infty q^n$$", "source: a book"),
        ("By position", "0.10"),
        ("A {{c1::cloze}}.",),
    ]
    assert result.notes[0].reverse
    assert (set(result.decks), result.tags[0]) == ({"All::Sums"}, {"maths"})
    assert list(result.skipped) == [15]


def test_invalid_note_does_not_affect_others(import_source):
    result = import_source("- q: Note: this\n  a: x\n- q: fine\n  a: y\n", name="list.yml")
    assert result.texts == [("fine", "y")]
    assert list(result.skipped) == [1]
