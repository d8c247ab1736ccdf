from hypothesis import given
from hypothesis import strategies as st

from flashgen.core.strings import splice, substitute
from flashgen.core.tracked_text import TrackedText, compose_offsets, get_offset


def edit_text(text, start, end):
    head, _, tail = substitute("b+", "", text).strip().partition("\n")
    return "<" + tail[start:end] + "<" + head.removeprefix("a")


@given(st.text("abc \n", max_size=30), st.integers(-9, 9), st.integers(-9, 30))
def test_each_character_keeps_its_source_offset(source, start, end):
    first = edit_text(TrackedText(source), start, end)
    second = compose_offsets(first, edit_text(TrackedText(first), start, end))
    assert second == edit_text(edit_text(source, start, end), start, end)
    for index, character in enumerate(second):
        offset = get_offset(second, index)
        assert character == ("<" if offset is None else source[offset])


def test_a_replacement_spans_the_replaced_text():
    text = splice(TrackedText("a [[link]] b"), [(2, 10, "xyz")])
    assert [get_offset(text, index) for index in range(len(text))] == [0, 1, 2, None, 9, 10, 11]
