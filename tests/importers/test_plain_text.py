import re
from html import unescape

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from flashgen.core.source_text import SourceText
from flashgen.importers.plain_text import convert_plain_text
from flashgen.model.field_parser import parse_field
from flashgen.model.spans import find_spans
from flashgen.render.html import render_html


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("snake_case, 2*3*4, $5 or $6", "snake_case, 2*3*4, $5 or $6"),
        (r"_a_ $b_1 * \{c\}_2$ \(d*\) [$]e[/$]", r"\_a_ $b_1 * \{c\}_2$ \(d*\) $e$"),
        ("$$a\\\\\n  b$$", "$$a\\\\\n  b$$"),
        ("`$HOME/$USER` $x$", r"\`\$HOME/\$USER\` $x$"),
        ("=SUM($C$2:$D$9)", r"=SUM(\$C\$2:\$D\$9)"),
        ("PATH=$PATH:$HOME and $x$", r"PATH=\$PATH:\$HOME and $x$"),
        ("the $n$th of $A$, $a+b$s, Na$^+$K", "the $n$th of $A$, $a+b$s, Na$^+$K"),
        ("{{c1::a}} [sound:_a_.mp3]", "{{c1::a}} [sound:_a_.mp3]"),
        ("the $x-$axis is $y=0$", "the $x-$axis is $y=0$"),
        ("- a\n- b", "- a\n- b"),
        ("1. a\n3. b", "1\\. a\\\n3\\. b"),
        ("1) [a](https://b.example)", "1)\xa0[a](https\\://b.example)"),
        ("if a:\n  b", "if a:\\\n\xa0\xa0b"),
    ],
)
def test_only_markup_is_escaped(text, markdown):
    assert convert_plain_text(text) == markdown


_FRAGMENTS = [
    *"ab1 \n*_`~$#>-+=|[]()!<&\\.:",
    "<b>",
    "</b>",
    "&amp;",
    "**",
    "__",
    "(https://a.example)",
]


@given(st.lists(st.sampled_from(_FRAGMENTS), max_size=12).map("".join))
def test_rendered_text_equals_the_source(text):
    assume(not any(span.kind in ("inline", "display") for span in find_spans(text)))
    assume(len(re.findall(r"(?m)^ *(?:[-+*]|1+[.)]) ", text)) < 2)  # a list
    findings = []
    html = render_html(
        parse_field(SourceText(convert_plain_text(text), 1, 1), {}, findings).parts, {}
    )
    assert unescape(re.sub("</?(?:span|p)>|<br />", "", html)).split() == text.split()
    assert not findings
