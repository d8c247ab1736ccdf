import asyncio

import psutil
import pytest
from lsprotocol import types

from tests.anki.user import make_png

pytestmark = pytest.mark.asyncio(loop_scope="module")

SLOW_ANSWER = r"$\int_0^1\int_0^1\int_0^1 \sin(xyz)e^{xy}\,dx\,dy\,dz=2$ "


def make_card(answer, question="Why?"):
    return f"- question: {question}\n  answer: {answer}\n"


async def test_diagnostics_follow_unsaved_text(editor):
    editor.open_text(make_card(r"$\sigma(2.1)\approx0.981$"))
    (diagnostic,) = await editor.wait_for_diagnostics("wrong-value")
    assert diagnostic.message == "σ(2.1) is 0.891, not 0.981"
    assert diagnostic.severity == types.DiagnosticSeverity.Error
    editor.set_text(make_card(r"$\alpah$"))
    await editor.wait_for_diagnostics("unknown-command")
    editor.set_text(make_card("$1+1=2$") + make_card(r"$\frac{1}$", "How?"))
    await editor.wait_for_diagnostics("broken-math")
    assert not list(editor.directory.iterdir())


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
async def test_positions_count_utf_16_units_and_only_the_protocols_line_breaks(editor, newline):
    text = make_card("A", "a\u2028b") + make_card("𝔼 😀 é $2+2=57$ and $3+3=6$")
    editor.open_text(text.replace("\n", newline))
    (diagnostic,) = await editor.wait_for_diagnostics("wrong-value")
    assert editor.get_text(diagnostic.range) == "57"
    assert "holds" not in await editor.get_hover("57")
    assert "wrong" not in await editor.get_hover("6$")


async def test_a_byte_order_mark_shifts_no_column(editor):
    editor.open_text("\ufeff- {question: Why, answer: $2+2=57$}")
    (diagnostic,) = await editor.wait_for_diagnostics("wrong-value")
    assert editor.get_text(diagnostic.range) == "57"


async def test_a_syntax_error_hides_no_other_card(editor):
    editor.open_text(make_card("a: b") + make_card("$1+1=3$", "How?"))
    await editor.wait_for_diagnostics("bad-yaml", "wrong-value")


async def test_a_repeated_id_is_reported(editor):
    editor.open_text("- {id: a, question: A, answer: B}\n- {id: a, question: C, answer: D}\n")
    await editor.wait_for_diagnostics("duplicate-id")


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        ("services:\n  web: {}\n", ".yaml"),
        ("- hosts: all\n", ".yml"),
        ("# Notes\n$1+1=3$\n", ".md"),
    ],
)
async def test_a_file_without_cards_gets_no_diagnostics(editor, text, suffix):
    editor.open_text(text, suffix)
    await asyncio.sleep(0.3)
    await editor.wait_for_diagnostics()


async def test_closing_clears_the_diagnostics(editor):
    editor.open_text(make_card("$1+1=3$"))
    await editor.wait_for_diagnostics("wrong-value")
    editor.close()
    editor.version = None
    await editor.wait_for_diagnostics()


async def test_saving_finds_a_new_media_file(editor):
    editor.open_text(make_card("See ![](a.png) and $1+1=3$"))
    await editor.wait_for_diagnostics("bad-media", "wrong-value")
    (editor.directory / "a.png").write_bytes(make_png(7))
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(editor.identifier))
    await editor.wait_for_diagnostics("wrong-value")


async def test_hover_shows_the_verdict_and_the_recomputed_value(editor):
    editor.open_text(make_card(r"$\sqrt{2}\cdot\sqrt{8}=2^2$, $7\cdot8=54$"))
    await editor.wait_for_diagnostics("wrong-value")
    holding, wrong = await editor.get_hover("2^2"), await editor.get_hover("54")
    assert "holds: √2" in holding and "recomputed value: 4\n" in holding
    assert "wrong: 7 · 8 = 54" in wrong and "recomputed value: 56\n" in wrong
    assert "holds" in await editor.get_hover("answer") and not await editor.get_hover("Why")


async def test_a_cards_text_cannot_become_markdown_in_a_hover(editor):
    editor.open_text(make_card(r"$1+1=3\text{ ```` [a](b) }$") + "  verify: 1=2 ```` [a](b)\n")
    await editor.wait_for_diagnostics("wrong-value", "unverifiable")
    opener, *lines, closer = (await editor.get_hover("verify")).splitlines()
    assert opener == closer + "text" and "[a](b)" in "".join(lines)
    assert closer not in "".join(lines)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (r"$\sigma(2.1)\approx\boxed{0.981}$", r"$\sigma(2.1)\approx\boxed{0.891}$"),
        (r"$\frac12+\frac13=\dfrac{2}{5}$", r"$\frac12+\frac13=\dfrac{5}{6}$"),
        (r"$\frac12+\frac13=\boxed{\sqrt{2}}$", r"$\frac12+\frac13=\boxed{\frac{5}{6}}$"),
        (r'"$1/2+1/3=\\sqrt{2}$"', r'"$1/2+1/3=\\frac{5}{6}$"'),
        (r"$\frac13-\frac12=\sqrt{2}$", r"$\frac13-\frac12=-\frac{1}{6}$"),
        (r"$2^{-40}=\sqrt{2}$", r"$2^{-40}=9.09495\times10^{-13}$"),
        (r"$3/4=70\%$", r"$3/4=75\%$"),
        ("$2-5=3$", "$2-5=-3$"),
        ("😀 $2+2=5=1+4$", "😀 $2+2=4=1+4$"),
        (
            r"$2\begin{pmatrix}1&2\\3&4\end{pmatrix}=\begin{bmatrix}2&4\\6&9\end{bmatrix}$",
            r"$2\begin{pmatrix}1&2\\3&4\end{pmatrix}=\begin{bmatrix}2&4\\6&8\end{bmatrix}$",
        ),
    ],
)
async def test_a_code_action_corrects_a_value_and_keeps_its_markup(editor, wrong, right):
    editor.open_text(make_card(wrong))
    (diagnostic,) = await editor.wait_for_diagnostics("wrong-value")
    corrected, _ = (await editor.get_fixed_texts(diagnostic.range)).values()
    assert corrected == make_card(right)


async def test_a_correction_keeps_a_cloze(editor):
    editor.open_text(r"- cloze: $6\cdot7={{c1::41}}$")
    (diagnostic,) = await editor.wait_for_diagnostics("wrong-value")
    texts = await editor.get_fixed_texts(diagnostic.range)
    assert texts["Replace with 42"] == r"- cloze: $6\cdot7={{c1::42}}$"


async def test_a_wrong_formula_can_only_be_ignored(editor):
    card = make_card("$(a+b)^2=a^2+ab+b^2$", "Expand $(a+b)^2$.")
    editor.open_text(make_card("A") + card)
    (diagnostic,) = await editor.wait_for_diagnostics("wrong-formula")
    assert await editor.get_fixed_texts(diagnostic.range) == {
        "Ignore wrong-formula on this card": editor.text
        + "  ignore:\n    wrong-formula: intentional\n"
    }


async def test_slow_cards_block_no_other_card(editor):
    slow_cards = "".join(make_card(SLOW_ANSWER * 3, f"Case {name}?") for name in "ABCDEFGH")
    editor.open_text(slow_cards + make_card("$1+1=3$"))
    await editor.wait_for_diagnostics("wrong-value")
    editor.set_text(slow_cards + make_card(r"$\alpah$"))
    await editor.wait_for_diagnostics("unknown-command")
    assert await editor.get_hover(r"\int") is None  # the first card is still running
    editor.close()


async def test_each_publication_matches_the_text_of_its_version(editor):
    editor.open_text(make_card("$1+1=101$"))
    for version in range(2, 30):
        editor.set_text("\n" * version + make_card(f"$1+1={100 + version}$"))
        await asyncio.sleep(version % 4 * 0.005)
    await editor.wait_for_diagnostics("wrong-value")
    versions = [it.version for it in editor.publications]
    assert versions == sorted(versions)
    for publication in editor.publications:
        for diagnostic in publication.diagnostics:
            assert diagnostic.message.endswith(str(100 + publication.version))


async def test_checking_continues_after_the_workers_are_killed(editor):
    editor.open_text(make_card("$1+1=3$"))
    await editor.wait_for_diagnostics("wrong-value")
    (server,) = (it for it in psutil.Process().children() if it.cmdline()[-1:] == ["server"])
    for worker in set(server.children(recursive=True)) - set(server.children()):
        worker.kill()
    await asyncio.sleep(0.5)
    editor.set_text(make_card(r"$\alpah$"))
    await editor.wait_for_diagnostics("unknown-command")


@pytest.mark.parametrize(
    "text",
    [
        "#flashcards\n\nWhy 😀?::$2+2=57$\n",
        "#flashcards\n\nWhat is $2+2$?\n?\nIt is\n$2+2=57$\n\nProse with $1+1=3$.\n",
        "Q: Why?\r\nA: $2+2=57$\r\n\r\nQ: How?\r\nA: So.\r\n",
    ],
)
async def test_a_markdown_card_gets_diagnostics_a_hover_and_both_fixes(editor, text):
    editor.open_text(text, ".md")
    (diagnostic,) = await editor.wait_for_diagnostics("wrong-value")
    assert editor.get_text(diagnostic.range) == "57"
    assert "recomputed value: 4" in await editor.get_hover("57")
    corrected, ignored = (await editor.get_fixed_texts(diagnostic.range)).values()
    assert corrected == text.replace("57", "4")
    editor.set_text(ignored)
    await editor.wait_for_diagnostics()
    assert "ignored" in await editor.get_hover("57")


async def test_unreadable_plugin_settings_do_not_block_a_hover(editor):
    settings = editor.directory / ".obsidian/plugins/obsidian-spaced-repetition/data.json"
    settings.parent.mkdir(parents=True)
    settings.write_text("{")
    editor.open_text("#flashcards\n\nSum?::$1+1=3$\n", ".md")
    damaged, _ = await editor.wait_for_diagnostics("bad-value", "wrong-value")
    assert "data.json" in damaged.message
    assert "wrong" in await asyncio.wait_for(editor.get_hover("3$"), 10)
