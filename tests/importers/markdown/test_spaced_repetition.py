import json
from datetime import date, datetime

import pytest

from flashgen.study.log import GOOD
from flashgen.study.scheduler import compute_memory_state, estimate_difficulty, preview_answers
from flashgen.study.settings import Settings
from flashgen.study.store import History
from tests.importers.imported import ImportRun


def test_the_four_separators_and_the_decks(import_source):
    result = import_source("""
        #flashcards/science/physics
        Unit of force::newton
        - mass:::kilogram ^a1b2c3
        #flashcards/maths Only here?::Yes
        What does `std::max` give, or $a::b$?
        ?
        The larger.
        ```cpp
        int a;

        std::max(a, b);
        ```

        #flashcards/words
        ## Hund
        ??

        dog
        """)
    assert result.texts == [
        ("Only here?", "Yes"),
        ("Unit of force", "newton"),
        ("mass", "kilogram"),
        (
            "What does `std::max` give, or $a::b$?",
            "The larger.\n```cpp\nint a;\n\nstd::max(a, b);\n```",
        ),
        ("Hund", "dog"),
    ]
    assert result.decks == ["maths", *["science::physics"] * 3, "words"]
    assert [note.reverse for note in result.notes] == [False, False, True, False, True]


def test_clozes(import_source):
    result = import_source("""
        ---
        tags: [flashcards/geo]
        ---
        ==Paris== is on the ==Seine;;river==, and `a==b==c` is code.

        ==2;;A== and ==2;;B== and ==$x==y$==.

        ==Old==^[hint][^3] style.

        If a == b and c == d, no card.
        """)
    assert result.texts == [
        ("{{c1::Paris}} is on the {{c2::Seine::river}}, and `a==b==c` is code.",),
        ("{{c2::A}} and {{c2::B}} and {{c1::$x==y$}}.",),
        ("{{c3::Old::hint}} style.",),
    ]
    assert set(result.decks) == {"geo"}


def test_due_dates_are_imported(import_source):
    result = import_source(
        "a:::b\n<!--SR:!2030-01-10,4,270!2030-02-01,9,250-->\nc::d <!--SR:2030-03-01,1,2-->"
    )
    assert result.texts == [("a", "b"), ("c", "d")]
    dues = sorted(date.fromordinal(it.due).isoformat() for it in History().states.values())
    assert dues == ["2030-01-10", "2030-02-01", "2030-03-01"]


def import_schedule(import_source, schedule):
    import_source(f"a::b\n<!--SR:!{schedule}-->")
    history = History()
    (card_key,) = history.states
    return history.get_events(card_key)


@pytest.mark.parametrize("ease", [210, 250])
def test_a_mature_card_keeps_its_memory_state(import_source, ease):
    events = import_schedule(import_source, f"2030-01-10,200,{ease}")
    now_ms = int(datetime(2030, 1, 10, 12).timestamp() * 1000)
    answer = preview_answers("card", events, now_ms, Settings())[GOOD]
    assert compute_memory_state(events).stability == 200
    difficulty = estimate_difficulty(200, ease / 100)
    assert compute_memory_state(events).difficulty == pytest.approx(difficulty, abs=1e-4)
    assert answer.step == -1
    assert answer.due - answer.day >= 190


@pytest.mark.parametrize(
    ("schedule", "expected"), [("2030-01-10,0,250", 1), ("2130-01-10,40000,250", 36_500)]
)
def test_stability_is_clamped(import_source, schedule, expected):
    assert compute_memory_state(import_schedule(import_source, schedule)).stability == expected


def test_the_vaults_settings(project, import_source):
    settings = {
        "flashcardTags": ["#karten"],
        "singleLineCardSeparator": ";;;",
        "multilineCardEndMarker": "+++",
        "clozePatterns": ["**[123;;]answer[;;hint]**"],
    }
    path = "source/.obsidian/plugins/obsidian-spaced-repetition/data.json"
    project.write(json.dumps({"settings": settings}), path)
    result = import_source(
        "#karten/a\n\nx;;;y\n\nLong?\n?\nOne.\n\nTwo.\n+++\n\nA **bold** ==claim==.\n"
    )
    assert result.texts == [
        ("x", "y"),
        ("Long?", "One.\n\nTwo."),
        ("A {{c1::bold}} <mark>claim</mark>.",),
    ]
    assert set(result.decks) == {"karten::a"}


def test_a_vaults_other_notes_give_no_cards(project):
    project.write("#flashcards\nq::a\n", "vault/cards.md")
    prose = (
        "due:: today\n\nUse std::vector.\n\nA ==highlight==.\n\nWhy me?\n\nTerm: a long story.\n"
    )
    project.write(prose + "\nMore.\n\nAnd more.\n", "vault/diary.md")
    result = ImportRun(project, "vault")
    assert result.texts == [("q", "a")]
    assert result.decks == ["vault::cards"]
    assert "diary.md: found no cards" in result.output


def test_dataview_fields_are_skipped(import_source):
    result = import_source("""
        #flashcards
        author:: Me
        Reviewed on:: 2024-01-01

        Capital of Peru::Lima
        Hund :: dog
        mood:: fine
        What is it?:: this
        a::b
        status:: Zustand
        <!--SR:!2030-01-10,4,270-->
        """)
    questions = ["Capital of Peru", "Hund", "What is it?", "a", "status"]
    assert [question for question, _ in result.texts] == questions
    assert list(result.skipped) == [2, 3, 7]


def test_fields_do_not_make_a_note_a_deck(import_source):
    assert import_source("# Monday\nsleep:: 7\nmood:: fine\n\nIt rained.\n").texts == []
    assert import_source("Hund:: dog\nKatze:: cat\n").texts == [("Hund", "dog"), ("Katze", "cat")]


def test_unpaired_dollar_sign_does_not_span_cards(import_source):
    result = import_source("#flashcards\nHome variable::$HOME\nUser's folder::/home/$USER\n")
    assert [question for question, _ in result.texts] == ["Home variable", "User's folder"]


def test_separator_priority(import_source):
    result = import_source("#flashcards\nio::Error :: a type\nWhy a::b?::scope\nx::y ::: z\n")
    assert result.texts == [("io::Error", "a type"), ("Why a::b?", "scope"), ("x::y", "z")]
    assert [note.reverse for note in result.notes] == [False, False, True]


def test_block_ids_and_trailing_tags_are_removed(import_source):
    result = import_source("""
        #flashcards
        Kuh::cow ^k1
        Hund::dog #pets #de/nouns ^h2
        White::it is #fff
        Directive::#include
        Power::2 ^10

        A ==cat== purrs #pets
        """)
    assert [it[-1] for it in result.texts] == [
        "cow", "dog", "it is #fff", "#include", "2 ^10", "A {{c1::cat}} purrs",
    ]  # fmt: skip
    assert result.tags == [set(), {"pets", "de/nouns"}, set(), set(), set(), {"pets"}]
    assert result.output.count("`#pets` became a tag") == 1


def test_untagged_notes_and_templates_in_a_tagged_vault(project):
    project.write("#flashcards\nq::a\nJinja::`{{title}}`\n", "vault/cards.md")
    project.write("Tried fs::read today.\n", "vault/log.md")
    project.write("Sure?::yes\n", "vault/more.md")
    project.write("#flashcards\nOn {{date:YYYY}}::b\nc::<% tp.file.title %>\n", "vault/new.md")
    result = ImportRun(project, "vault")
    assert result.texts == [("q", "a"), ("Jinja", "`{{title}}`"), ("Sure?", "yes")]
    assert "log.md: note: its lines with `::` gave no cards" in result.output
    assert result.output.count("skipped: this is a template") == 2


def test_two_way_separator_has_priority(import_source):
    assert import_source("#flashcards\n\nHund:::dog :: animal\n").texts == [
        ("Hund", "dog :: animal")
    ]
