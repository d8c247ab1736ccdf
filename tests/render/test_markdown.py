"""What the parser makes of masked text, whichever renderer then shows it."""

import html
import random
import re

import pyromark
import pytest

from flashgen.model.parts import Math
from flashgen.render.markdown import OPTIONS, PLACEHOLDER, MaskedCloze, Tag, mask_markdown
from tests.render.terminal.cards import parse_parts


def render_as_html(masked):
    def restore_text(placeholder):
        item = masked.items[int(placeholder[1])]
        if isinstance(item, Tag):
            return f"<{'/' * item.closing}{item.name}>"
        if isinstance(item, MaskedCloze):
            return f"«{render_as_html(item.content)}»"
        return f"${item.tex}$" if isinstance(item, Math) else html.escape(item, quote=False)

    page = PLACEHOLDER.sub(restore_text, pyromark.html(masked.markdown, options=OPTIONS))
    return re.sub(
        r"\A<p>((?:(?!<p>).)*)</p>\Z", r"\1", page.strip().replace(">\n", ">"), flags=re.S
    )


AS_TYPED = [
    *[
        "a<b",
        "a<b and c>d",
        "Vec<T>",
        "List<i>",
        "<script>x</script>",
        "<b class=x>y</b>",
        "&times",
    ],
    *["<!-- note -->", "2*3*4", "9 * 2 * 3", "x**2 + y**2", "(a)*(b)*(c)", "$a$*$b$*$c$", "3~5~7"],
    *[
        "-3",
        "- 3",
        "1.",
        "42.",
        "7)",
        "> 0",
        ">= 5",
        ">",
        "+",
        "-",
        "#",
        "*",
        "***",
        "---",
        "> $x$",
    ],
    *["[a]: b", "f[i](x)", "[x](javascript:y)", "a\n=", "\ue0000\ue001 $x$ \ue002", "&#xe000;0"],
]


@pytest.mark.parametrize("text", AS_TYPED)
def test_text_stays_as_typed(text):
    assert render_as_html(mask_markdown(parse_parts(text))) == html.escape(text, quote=False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("*a* **b** ~~c~~", "<em>a</em> <strong>b</strong> <del>c</del>"),
        ("**B**ayes", "<strong>B</strong>ayes"),
        ("the *x*-axis, *f*(x)", "the <em>x</em>-axis, <em>f</em>(x)"),
        ("*in vitro*-grown", "<em>in vitro</em>-grown"),
        ("*$k$*-means", "<em>$k$</em>-means"),
        ("the $n$*th* term", "the $n$<em>th</em> term"),
        ("2 *x*-1", "2 *x*-1"),
        ("width*height*depth", "width*height*depth"),
        ("*so 2*3*", "<em>so 2*3</em>"),
        ("**$x$**s", "<strong>$x$</strong>s"),
        ("**注意：**这是", "<strong>注意：</strong>这是"),
        ("H<sub>2</sub>O<BR/>ice", "H<sub>2</sub>O<br>ice"),
        (r"\$5 and \*", "$5 and *"),
        ("`a<b*c*`", "<code>a&lt;b*c*</code>"),
        ("[a](https://example.org)", '<a href="https://example.org">a</a>'),
        ("t\n- a\n- +", "<p>t</p><ul><li>a</li><li>+</li></ul>"),
        ("t\n3. a\n4. b", '<p>t</p><ol start="3"><li>a</li><li>b</li></ol>'),
        ("t\n$$a\n- b$$", "t\n$a\n- b$"),
        ("> in\n> 1984", "<blockquote><p>in\n1984</p></blockquote>"),
        ("$a$\nSo $b$\nis", "$a$<br />So $b$\nis"),
        ("one,\ntwo", "one,\ntwo"),
        ("Which?\nA) x\nB) y", "Which?<br />A) x<br />B) y"),
        ("$a=1$\n$b=2$", "$a=1$<br />$b=2$"),
        ("{{c1::**a** `b` $c$}}", "«<strong>a</strong> <code>b</code> $c$»"),
        ("{{c1::a\n\n- b}}", "<p>«<p>a</p><ul><li>b</li></ul>»</p>"),
        ("a{{c1:: b }}c {{c2::# d}}", "a« b »c «# d»"),
        ("`f({{c1::*a, *b*}})`", "<code>f(«*a, *b*»)</code>"),
    ],
)
def test_markup(text, expected):
    assert render_as_html(mask_markdown(parse_parts(text))) == expected


def test_a_table_amid_text_keeps_every_cell():
    page = render_as_html(mask_markdown(parse_parts("before\na | b\n-|-\nP(A|B) | `x|y`\nafter")))
    assert page.startswith("<p>before</p><table>")
    assert page.endswith(
        "<td>P(A|B)</td><td><code>x|y</code></td></tr></tbody></table><p>after</p>"
    )


def test_masking_removes_all_html_and_keeps_every_formula():
    rng = random.Random(5)
    pieces = [
        *"<>[]()!*_`|\\:-#\n ",
        "\n\n",
        "    ",
        "- ",
        "<div>",
        "```\n",
        "-|-\n",
        "](",
        " $x$ ",
    ]
    for _ in range(5000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 14)))
        masked = mask_markdown(parse_parts(text))
        events = [
            e for e in pyromark.events(masked.markdown, options=OPTIONS) if isinstance(e, dict)
        ]
        assert not any("Html" in name for event in events for name in event), text
        texts = "".join(event.get("Text") or event.get("Code") or "" for event in events)
        actual = [item for item in masked.unmask_text(texts) if isinstance(item, Math)]
        assert actual == [part for part in parse_parts(text) if isinstance(part, Math)], text
