"""Which values are drawn, and what `check` says of a varied card."""

import json

import pytest

from flashgen.checker.engine import build_checked_variant, check_note
from flashgen.templates.variants import (
    build_checked_variants,
    build_exported_variants,
    build_variant,
    is_template,
)
from tests.templates.notes import make_note, read_notes


def collect_answers(notes):
    return [note.answer.text.value.replace(r"\(", "").replace(r"\)", "") for note in notes]


def collect_draws(values, shown=r"\val{a}", **keys):
    return collect_answers(build_checked_variants(make_note(vary=values, answer=shown, **keys)))


def get_error(**keys):
    (finding,) = check_note(make_note(**keys)).findings
    return finding


@pytest.mark.parametrize(
    ("source", "values"),
    [
        ("1 to 3", "1 2 3"),
        ("1..3", "1 2 3"),
        ("-1 TO 6 STEP 3", "-1 2 5"),
        ("0.1 to 0.3", "0.1 0.2 0.3"),
        ("-0.1 to 0.1 step 0.1", "-0.1 0 0.1"),
        ("0 to 1 by 1/2", r"0 \frac{1}{2} 1"),
        (["2", "0.5", r"\sqrt{2}", "2"], r"2 0.5 \sqrt{2}"),
        ("2 of [0, 1]", "(0,0) (0,1) (1,0) (1,1)"),
        ([[1, 2], [3, 4]], "(1,2) (3,4)"),
        ("2x2 of 7 to 7", r"\begin{pmatrix}7&7\\7&7\end{pmatrix}"),
    ],
)
def test_every_value_of_a_small_source_is_drawn_once(source, values):
    assert sorted(text.replace(" ", "") for text in collect_draws({"a": source})) == sorted(
        values.split()
    )


def test_a_range_can_depend_on_an_earlier_name():
    pairs = collect_draws({"a": "1 to 3", "b": "a + 1 to 3"}, r"\val{a} \val{b}")
    assert sorted(pairs) == ["1 2", "1 3", "2 3"]


def test_names_can_be_words_and_use_what_is_given():
    given = ["f(x) = x^2 + k", "k = 1", "f(2) = 5", r"n = \val{rate}"]
    assert collect_draws({"rate": "3", "a": "2 f(rate)"}, given=given) == ["20"]


def test_a_function_does_not_capture_a_varied_name():
    assert collect_draws({"x": "2", "s": "x + 1", "a": "f(10)"}, given=["f(x) = s x"]) == ["30"]


@pytest.mark.parametrize(
    ("where", "values"),
    [
        (r"a \ne 2", "1 3 4"),
        ("a != 2 and a < 4", "1 3"),
        ("$1 < a <= 3$", "2 3"),
        ("a = 1 or a > 2, a < 4", "1 3"),
        (["a > 1", r"\gcd(a, 6) = 2"], "2 4"),
        ("1/(a - 2) > 0", "3 4"),
        (r"(0.7, -0.9, -0.4) \cdot (3, a, 3) \ne 0", "2 3 4"),
    ],
)
def test_where_keeps_only_the_draws_that_meet_it(where, values):
    assert sorted(collect_draws({"a": "1 to 4"}, where=where)) == values.split()


def test_zero_in_a_condition_denotes_the_zero_vector():
    note = make_note(answer=r"\val{w}", vary={"w": "2 of 0 to 1"}, where=r"w \ne 0")
    actual = {variant.drawn for variant in build_exported_variants(note)}
    assert actual == {"w = (0, 1)", "w = (1, 0)", "w = (1, 1)"}


def test_a_rare_condition_is_met():
    sides = dict.fromkeys("abc", "1 to 20")
    triples = collect_draws(sides, r"\val{a} \val{b} \val{c}", where="a^2 + b^2 = c^2")
    numbers = [[int(side) for side in triple.split()] for triple in triples]
    assert len(numbers) > 3 and all(a * a + b * b == c * c for a, b, c in numbers)


def test_the_unsatisfiable_condition_is_reported():
    (note,) = read_notes("""\
        - vary: {a: 1 to 9}
          where:
            - a > 5
            - a < 3
          question: Q
          answer: A
        """)
    (finding,) = check_note(note).findings
    assert (finding.rule, finding.line) == ("bad-vary", 4)
    assert "not met by any values" in finding.message
    assert build_exported_variants(note) == []


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"vary": {"a": "1 to 10^9"}, "where": "a < 0"}, "10,000 draws"),
        ({"vary": {"A": "10x10 of 1 to 9"}, "where": r"\det(A) = 0.5"}, "draws. Loosen it"),
        ({"vary": {"a": "9 to 1"}}, "a range runs up"),
        ({"vary": {"a": "1 to 9 step 0"}}, "in steps above 0"),
        ({"vary": {"a": r"0 to \pi"}}, "whole numbers, decimals and fractions"),
        ({"vary": {"a": "1 to 10^{99}"}}, "15 digits"),
        ({"vary": {"a": "101 of 1 to 2"}}, "1 to 100 entries"),
        ({"vary": {"a": "1-9"}}, "write a range as `1 to 9`"),
        ({"vary": {"a": "1, 2, 3"}}, "write a list as `[1, 2, 3]`"),
        ({"vary": {"a": []}}, "give a range"),
        ({"vary": {"a": ["(1", "2)"]}}, "YAML splits"),
        ({"vary": {"a + b": "1 to 2"}}, "no name"),
        ({"vary": {"s": "2a", "a": "1 to 2"}}, "`a` has no value"),
        ({"vary": {"a": "1 to 2"}, "where": "a"}, "is no condition"),
        ({"vary": {"a": "1 to 2"}, "where": "b > 0"}, "`b` has no value"),
        ({"vary": {"a": "-900 to 700"}, "answer": r"$\val{1/a}$"}, "(for a = 0)"),
        ({"vary": {"a": "-1 to 9"}, "answer": r"$\val{\sqrt{a}}$"}, "(for a = -1)"),
        ({"answer": r"$\val[x]{1}$"}, r"write this as `\val{x}`"),
        ({"answer": r"$\val 1$"}, r"write this as `\val{x}`"),
        ({"answer": r"$\val{\val{1}}$"}, "val"),
        ({"answer": r"\when{1 > 0}{yes}"}, "{then}{otherwise}"),
    ],
)
def test_an_invalid_template_has_a_specific_message(keys, words):
    finding = get_error(**keys)
    assert finding.rule == "bad-vary" and words in finding.message


def test_a_cloze_must_be_in_every_variant():
    text = r"{{c1::\val{a}}} \when{a > 1}{is {{c2::large}}}{is small}"
    (note,) = read_notes(json.dumps([{"vary": {"a": "1 to 3"}, "cloze": text}]))
    (finding,) = check_note(note).findings
    assert "cloze c2 hides nothing" in finding.message and "(for a = 1)" in finding.message


def test_a_failing_claim_names_the_values():
    finding = get_error(vary={"a": "-1 to 500"}, answer=r"$\sqrt{\val{a}^2} = \val{a}$")
    assert finding.rule == "wrong-value" and finding.message.endswith("(for a = -1)")


def test_each_end_of_each_range_is_checked():
    names = dict.fromkeys("abcde", "-1000 to 2000")
    rows = collect_draws(
        names, " ".join(rf"\val{{{name}}}" for name in names), where="a != b, d != e"
    )
    for column in zip(*(row.split() for row in rows), strict=True):
        assert {"-1000", "0", "2000"} <= set(column)


def test_the_exported_variants_differ_and_are_among_those_checked():
    note = make_note(vary={"a": "1 to 25"}, answer=r"\val{a}")
    exported = collect_answers(build_exported_variants(note))
    assert len(set(exported)) == 20
    assert exported == collect_answers(build_checked_variants(note))[:20]


def test_the_draw_sequence_is_deterministic():
    """If this changes, every varied note is updated in its subscribers' Anki."""
    note = make_note(vary={"a": "1 to 1000"}, answer=r"\val{a}")
    assert collect_answers(build_exported_variants(note))[:4] == ["86", "115", "497", "539"]


@pytest.mark.parametrize("size", [2, 7, 45])
def test_the_quiz_repeats_values_only_after_all_the_others(size):
    note = make_note(vary={"a": f"1 to {size}"}, answer=r"\val{a}")
    asked = collect_answers(build_checked_variant(note, review) for review in range(2 * size))
    assert len(set(asked[:size])) == size and asked[size:] == asked[:size]


def test_editing_the_words_keeps_the_values():
    first, second = (make_note(vary={"a": "1 to 99"}, question=q, answer=r"\val{a}") for q in "AB")
    assert build_variant(first, 3).drawn == build_variant(second, 3).drawn


def test_a_macro_named_val_overrides_the_template_command():
    (note,) = read_notes(r"""
        macros: {\val: '\operatorname{val}'}
        cards:
          - {question: Q, answer: '$\val{x}$'}
        """)
    assert not is_template(note)


def test_verify_sees_the_values():
    note = make_note(vary={"a": "1 to 9"}, verify=[r"2a = \val{a + a}", "a < 9"])
    (finding,) = check_note(note).findings
    assert finding.message.endswith("(for a = 9)")
