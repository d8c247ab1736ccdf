def test_callouts_get_deck_and_section_tags(import_source):
    result = import_source(r"""
        ---
        deck: Maths::Limits
        tags: [exam]
        ---
        # Week 3
        ## 3.1 One-sided limits

        > [!question]- What is $\lim_{x\to0^+} x$?
        > It is
        > $$
        > 0
        > $$
        > - from the right
        >
        > See [[Limits#Right|the notes]].
        > [!FAQ]+ A second one?
        > First line
        second line

        > [!note] No card
        > at all
        """)
    assert result.texts == [
        (r"What is $\lim_{x\to0^+} x$?", "It is\n$$\n0\n$$\n- from the right\n\nSee the notes."),
        ("A second one?", "First line\\\nsecond line"),
    ]
    assert result.decks == ["Maths::Limits"] * 2
    assert result.tags[0] == {"exam", "one-sided-limits"}


def test_answer_in_a_separate_callout(import_source):
    result = import_source("""
        > [!question] Question
        > Why nest?
        > > [!success]- Answer
        > > To fold it.

        > [!question] And beside?

        > [!answer]-
        > Also.

        > [!question] Left open?
        """)
    assert result.texts == [("Why nest?", "To fold it."), ("And beside?", "Also.")]
    assert result.skipped == {11: "“Left open?” has no answer"}


def test_callouts_in_code_and_comments_are_ignored(import_source):
    result = import_source("""
        ```
        > [!question] In code?

        > No.
        ```
        %%
        > [!question] Commented out?
        > Yes.
        %%

        > [!question] How to print?
        > ```python
        > if x:
        >
        >     print("a::b")
        > ```
        """)
    assert result.texts == [("How to print?", '```python\nif x:\n\n    print("a::b")\n```')]


def test_inner_callouts_and_footnotes_are_shown(import_source):
    result = import_source("""
        > [!question] Height?
        > 8849 m[^h], not [^a-z]
        > > [!warning]-
        > > It grows.

        [^h]: Measured
            in 2020.
        [^unused]: Nothing.
        """)
    answer = "8849 m[h], not [^a-z]\n> **Warning**\n>\n> It grows."
    assert result.texts == [("Height?", answer, "[h] Measured\\\nin 2020.")]
