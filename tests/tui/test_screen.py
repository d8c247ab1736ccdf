import re
import shlex
import signal
import sys

import pytest

from tests.tui.decks import TYPED_DECK, make_deck

DOWN, LEFT = "\x1b[B", "\x1b[D"


def make_editor_command(project, *texts):
    """Return an editor command whose nth run saves `texts[n]`."""
    script = f"""
        import pathlib, sys
        counter = pathlib.Path("counter")
        counter.write_text(counter.read_text() + "x" if counter.exists() else "")
        pathlib.Path(sys.argv[-1]).write_text({texts!r}[len(counter.read_text())])
    """
    return shlex.join([sys.executable, str(project.write(script, "editor.py"))])


def test_a_session_with_single_keys(project, terminal, learner):
    project.write(make_deck(2))
    quiz = terminal()
    front = quiz.wait_for_text("Question c1?")
    assert "2 new" in front
    assert "Answer" not in front
    assert "1 Again 1m   2 Hard 6m   3 Good 10m   4 Easy" in quiz.send_keys("3 ", "Answer c1.")
    assert "1 learning" in quiz.send_keys("1", "Question c2?")
    assert "Question c1?" in quiz.send_keys("u", "Undid Again")
    quiz.send_keys(" 4 4", "last card")
    quiz.send_keys("u", "Question c2?")
    quiz.send_keys(" 3q", "2 answers on 2 cards")
    assert quiz.wait_for_exit() == 0
    assert learner.get_stats()["reviews"] == 2


def test_keys_typed_ahead_are_kept(project, terminal, learner):
    project.write(make_deck(5))
    quiz = terminal()
    quiz.send_keys(" 4 4 4q")
    assert quiz.wait_for_exit() == 0
    assert learner.get_stats()["reviews"] == 3


@pytest.mark.parametrize("how", ["\x03", "\x04", "SIGINT", "SIGTERM"])
def test_an_interruption_restores_the_terminal_and_keeps_the_answers(project, terminal, how):
    project.write(make_deck(2))
    quiz = terminal()
    quiz.wait_for_text("Question c1?")
    if how.startswith("SIG"):
        quiz.send_keys(" 4", "Question c2?")
        quiz.child.kill(getattr(signal, how))
    else:
        quiz.send_keys(f" 4{how}")
    assert quiz.wait_for_exit() == 0
    assert "1 answer on 1 card" in quiz.text


def test_a_long_card_scrolls_above_a_fixed_footer(project, terminal):
    steps = "".join(f"      - step {n}.\n" for n in range(1, 31))
    project.write(f"cards:\n  - id: long\n    question: How?\n    answer: |\n{steps}")
    quiz = terminal(size=(14, 40))
    quiz.wait_for_text("How?")
    top = quiz.send_keys(" ", "step 1.")
    assert "↓ 25 more" in top
    assert "1 Again   2 Hard   3 Good   4 Easy\n  1m        6m       10m" in top
    quiz.send_keys(DOWN, "↓ 24 more")
    assert "4 Easy" in quiz.send_keys(" " * 7, "step 30.")
    quiz.resize(50, 80)
    assert "step 30." in quiz.wait_for_text("How?")


@pytest.mark.parametrize("columns", [20, 40])
def test_nothing_is_lost_in_a_narrow_terminal(project, terminal, columns):
    words = [f"word{n}" for n in range(20)]
    deck = "A course with a long name::線形代数"
    project.write(f"deck: {deck}\ncards:\n  - {{id: a, front: {' '.join(words)}, back: Yes}}")
    quiz = terminal(size=(30, columns))
    text = quiz.wait_for_text("quit")
    assert re.findall(r"word\d+", text) == words
    assert re.match(r".*線形代数 +1 new\n─", text)


def test_no_color_and_no_unicode(project, terminal):
    project.write("cards:\n  - {id: a, question: 'Is **this** $\\sigma$', answer: Yes}")
    quiz = terminal(NO_COLOR="1", PYTHONIOENCODING="ascii")
    assert "\\sigma" in quiz.wait_for_text("reveal")
    quiz.send_keys(" 4q")
    assert quiz.wait_for_exit() == 0
    assert not re.search(rb"\x1b\[[\d;]*m|(?<!\[)\?", quiz.output)


def test_a_typed_answer_can_be_edited_and_its_grade_overridden(project, terminal, learner):
    project.write(TYPED_DECK)
    quiz = terminal()
    quiz.wait_for_text("heads?")
    quiz.send_keys("1/(\r", "Can't read `1/(`")
    quiz.send_keys(f"13x\x7f{LEFT}/", "> 1/3")
    assert "Enter grade Again" in quiz.send_keys("\r", "✗ 1/3")
    quiz.send_keys("4", "last card")
    quiz.send_keys("u", "Undid Easy")
    quiz.send_keys("50%\r", "✓ 50%")
    quiz.send_keys("\r", "1 learning")
    quiz.send_keys("q", "Good 1")
    assert quiz.wait_for_exit() == 0
    assert learner.get_stats()["reviews"] == 1


def test_editing_shows_the_new_text_and_offers_to_fix_a_typo(project, terminal):
    project.write(make_deck(2))
    editor = make_editor_command(project, "cards: [", make_deck(2).replace("c1?", "one?"))
    quiz = terminal(EDITOR=editor)
    quiz.wait_for_text("Question c1?")
    assert "deck.yaml:" in quiz.send_keys("e", "left out as it stands")
    quiz.send_keys("e", "Question one?")
    quiz.send_keys(" 4q")
    assert quiz.wait_for_exit() == 0


def test_a_missing_editor_is_named(project, terminal):
    project.write(make_deck(1))
    quiz = terminal(EDITOR="no-such-editor")
    quiz.wait_for_text("Question c1?")
    assert "Question c1?" in quiz.send_keys("e", "`no-such-editor` could not be started")


def test_concurrent_sessions_see_each_others_answers(project, terminal, learner):
    project.write(make_deck(4))
    first, second = terminal(), terminal()
    first.wait_for_text("Question c1?")
    second.wait_for_text("Question c1?")
    first.send_keys(" 4 4", "Question c3?")
    second.send_keys(" 4", "Question c3?")
    second.send_keys(" 4q")
    first.send_keys("q")
    assert first.wait_for_exit() == second.wait_for_exit() == 0
    stats = learner.get_stats()
    assert (stats["new"], stats["reviews"]) == (1, 4)


def test_the_input_line_has_readline_keys(project, terminal):
    project.write(TYPED_DECK)
    quiz = terminal()
    quiz.wait_for_text("heads?")
    quiz.send_keys("junk\x15/2 + word\x17\x7f\x7f\x7f\x011", "> 1/2\n")
    assert "✓ 1/2 is right" in quiz.send_keys("\r", "✓")


def test_sighup_ends_the_session(project, terminal, learner):
    project.write(make_deck(2))
    quiz = terminal()
    quiz.send_keys(" 4", "Question c2?")
    quiz.child.kill(signal.SIGHUP)
    assert quiz.wait_for_exit() == 0
    assert learner.get_stats()["reviews"] == 1


def test_other_keys_do_not_consume_the_next_key(project, terminal):
    project.write(make_deck(2))
    quiz = terminal()
    quiz.wait_for_text("Question c1?")
    quiz.send_keys("\x1b \x18\x1b[15~4", "Question c2?")
    assert "1 answer on 1 card" in quiz.send_keys("q", "Easy 1")


@pytest.mark.parametrize("key", ["\x03", "\x04"])
def test_a_quit_key_works_as_soon_as_the_first_card_is_visible(project, terminal, key):
    project.write(make_deck(1))
    quiz = terminal()
    quiz.child.expect("reveal")
    quiz.send_keys(key)
    assert quiz.wait_for_exit() == 0


@pytest.mark.parametrize(("box", "hint"), [("7", "Enter check"), (r"\text{yes}", "s suspend")])
def test_the_question_is_drawn_before_the_grader_decides_whether_to_ask_for_typing(
    project, terminal, box, hint
):
    project.write(f"- question: Which one?\n  answer: $\\boxed{{{box}}}$\n")
    quiz = terminal()
    assert "Which one?" in quiz.wait_for_text(hint)
    first_page = quiz.output.split(b"\x1b[H")[1]
    assert b"Which one?" in first_page
    assert hint.split()[1].encode() not in first_page
    quiz.send_keys(" ", "1 Again")
