import re
from html import escape, unescape

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from flashgen.core.source_text import SourceText
from flashgen.importers.html_text import convert_to_markdown
from flashgen.model.field_parser import parse_field
from flashgen.render.html import render_html


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("a<br>b<br><br>c", "a\\\nb\n\nc"),
        ("<div>a</div><div>b<br></div><div><br></div><div>c</div>", "a\\\nb\n\nc"),
        (
            "<b>bold </b>and <i>it</i>, un<b>believ</b>able",
            "**bold** and *it*, un<b>believ</b>able",
        ),
        ("<b>a<br>b</b>", "**a**\\\n**b**"),
        ('<span style="font-weight: 700">a</span> H<sub>2</sub>O', "**a** H<sub>2</sub>O"),
        ("<ul><li>a</li><ul><li>b</li></ul><li>c</li></ul>d", "- a\n  - b\n- c\n\nd"),
        ('<ol start="3"><li>a<li>b</ol>', "3. a\n4. b"),
        (
            "<table><tr><td>a<td>b<tr><td>1<br>2<td>3</table>",
            "| a | b |\n| --- | --- |\n| 1<br>2 | 3 |",
        ),
        (r"<pre>if a &lt; b:<br>  \(x\)</pre>", "```\nif a < b:\n  \\(x\\)\n```"),
        ('<pre><code class="language-c"><span>int</span> a;</code></pre>', "```c\nint a;\n```"),
        (
            "<div>if a:</div><div>&nbsp; &nbsp; <b>b</b></div>c",
            "if a:\\\n\xa0\xa0\xa0\xa0**b**\\\nc",
        ),
        ("&nbsp; a<br>b", "&nbsp;&nbsp;a\\\nb"),
        ("&nbsp; a&nbsp;<b>b&nbsp;</b>c&nbsp;", "a **b** c"),
        ("a<br>&nbsp;b<br>&nbsp; <br>c", "a\\\nb\n\nc"),
        (
            "<table><tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td>d<td>e<tr><td>f<td>g</table>",
            "| a |  | b |\n| --- | --- | --- |\n| c | d | e |\n|  | f | g |",
        ),
        ('Which?<ol type="a"><li>x<li>y</ol>', "Which?\\\na. x\\\nb. y"),
        ('<ol style="list-style-type: upper-roman" start=9><li>x<li>y</ol>', "IX. x\\\nX. y"),
        ('<ol type="A"><li>x<ul><li>z</ul><li>y</ol>', "A. x\n- z\n\nB. y"),
        ("<ol><li>a</ol><div><ol><li>b</ol></div><ol><li>c</ol>", "1. a\n\n1) b\n\n1. c"),
        ("<ol type=a><li>x<li><pre>y</pre></ol>", "a. x\n\nb.\n\n```\ny\n```"),
        ("<ul><li>a</ul><ul><li>b<ul><li>c</ul></ul>", "- a\n\n* b\n  - c"),
        ("<code>a`b</code>", "`` a`b ``"),
        ('<a href="https://a.example/x_(y)">see</a>', "[see](https://a.example/x_%28y%29)"),
        ('<a href="javascript:x()">a</a><script>b</script><p hidden>c</p>', "a"),
        (r"\( a&lt;b \) and \(a<b\), \(c>d\)", "$a<b$ and $a<b$, $c>d$"),
        (r"\[a&amp;b\\<br>c&times\]", "$$a&b\\\\\nc&times$$"),
        (r"[latex]so $x$[/latex] [$]y[/$] <anki-mathjax>z</anki-mathjax>", "so $x$ $y$ $z$"),
        (r"\(2\)3", r"\(2\)3"),
        ("<![if x]>a<!-- <b> --> <c and <table><th>d</table>", "a <c and\n\n| d |\n| --- |"),
        ("<ul><li>soft\nwrap<br>hard</li></ul>", "- soft\n  wrap\\\n  hard"),
        ("C:\\\nD:\\<br>E", "C:\\\\\nD:\\\\\\\nE"),
        (r"\(a\)<div hidden>\(b\)</div>", "$a$"),
        ("_&_ and ____", r"\_&_ and ____"),
        ("$5 or $6", "$5 or $6"),
        ("$HOME/$USER", r"\$HOME/\$USER"),
        ("$x^2$", "$x^2$"),
        ("*a* 2*3 snake_case _x_", r"\*a\* 2*3 snake_case \_x_"),
        ("# one<br>- two", "\\# one\\\n\\- two"),
        ("- a<br>- b", "- a\n- b"),
        ("[sound:a_b_.mp3]", "[sound:a_b_.mp3]"),
    ],
)
def test_html_to_markdown(html, markdown):
    assert convert_to_markdown(html) == markdown


_FRAGMENTS = [*"ab1 *_`~$#>-+[]()!<&\\.:", "<b>", "&amp;", "**", "__"]


@given(st.lists(st.sampled_from(_FRAGMENTS), max_size=12).map("".join))
def test_plain_text_round_trips(text):
    assume(not re.search(r"\\[(\[]|\[\$|^ *1+\) ", text))  # a formula, or a list
    findings = []
    markdown = convert_to_markdown(escape(text, quote=False))
    html = render_html(parse_field(SourceText(markdown, 1, 1), {}, findings).parts, {})
    assert unescape(re.sub("</?span>", "", html)).split() == text.split()
    assert not findings


def test_unclosed_comment_keeps_the_text():
    assert convert_to_markdown("a <!-- b <b>c</b>") == "a <!-- b **c**"


def test_deep_nesting_keeps_the_text():
    assert convert_to_markdown("<div>" * 100_000 + "a") == "a"
