"""A merged field has exactly the edited text, whatever markup the original has."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashgen.anki.html_patch import merge_html

WORDS = st.lists(st.sampled_from(["a", "b", "12", "7", "=", ",", "&lt;", "é"]), max_size=8)
WRAPPERS = st.sampled_from(["{}", "<font color=red>{}</font>", "<span>{}</span><i></i>"])


@given(WORDS, WORDS, st.data())
def test_the_result_has_the_edited_text_and_the_original_tags(old_words, new_words, data):
    original = "&nbsp;".join(data.draw(WRAPPERS).format(word) for word in ["x", *old_words])
    edited = " ".join(["x", *new_words])
    merged = merge_html(original, " ".join(["x", *old_words]), edited)
    assert re.sub("<.*?>", "", merged).replace("&nbsp;", " ") == edited
    assert re.findall("<.*?>", merged) == re.findall("<.*?>", original)


@pytest.mark.parametrize(
    ("original", "base", "edited", "expected"),
    [
        ("[$]2+2=5[/$]", r"\(2+2=5\)", r"\(2+2=4\)", "[$]2+2=4[/$]"),
        ("<b>3.14</b>2", "<strong>3.14</strong>2", "<strong>3.15</strong>2", "<b>3.15</b>2"),
        ("<u>a b</u>", "a", "a b", "<u>a b</u>"),
        ("<p hidden><p>5</p>5</p>5 m", "5 m", "6 m", "<p hidden><p>5</p>5</p>6 m"),
        ("<i style='display: none'>5</i>5", "5", "6", "<i style='display: none'>5</i>6"),
        ("<style>5</style><!-- 5 > 5 -->5", "5", "6", "<style>5</style><!-- 5 > 5 -->6"),
        ("<img hidden src=a>5", "5", "6", "<img hidden src=a>6"),
        ("<i hidden>5</i>5", "5", "<em>6</em>", None),
        ("<u>a</u><BR/>b 5", "a<br>b 5", "a b 6", "<u>a</u> b 6"),
        ("<img src=a>", '<img src="a" alt="">', '<img src="a" alt="b">', '<img src="a" alt="b">'),
        ("a b", "a", "a b c", "a b c"),
        ("a <i></i>b", "a b", r"\(a b\)", r"\(a b\)"),
        ("<i>x</i> new", "x", "<em>y</em>", None),
    ],
)
def test_merges(original, base, edited, expected):
    assert merge_html(original, base, edited) == expected
