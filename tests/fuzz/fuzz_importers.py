"""Other tools' notes through `flashgen import`'s readers, and the card file that it writes."""

from contextlib import ExitStack, suppress
from pathlib import Path

from harness import instrument_packages, run_fuzzer

instrument_packages("importers")

from flashgen.core.errors import FlashgenError  # noqa: E402
from flashgen.formats.yaml.card_file import read_raw_notes  # noqa: E402
from flashgen.importers.notes import ImportOptions  # noqa: E402
from flashgen.importers.sources import SourceReader  # noqa: E402
from flashgen.importers.validation import validate_notes  # noqa: E402
from flashgen.importers.writer import format_card_file  # noqa: E402
from flashgen.model.imported_note import ImportDiagnostic  # noqa: E402

SUFFIXES = {b"M": ".md", b"C": ".csv", b"Y": ".yaml"}
SEEDS = [
    "M---\ntags: [a]\n---\n#flashcards/x\none::two\n\nthree\n?\nfour\n<!--SR:!2024-01-02,3,250-->\n"
    "\nA ==b== c ![[p.png]] [[n|m]]\n",
    "MTARGET DECK: A\nSTART\nBasic\nFront: a\nBack: b\nTags: t\n<!--ID: 1-->\nEND\n"
    "STARTI [Cloze] a {b} ENDI\nq #flashcard\nr\n",
    "MQ: a $x$\nA: b\n\n---\nC: a [b] c\n",
    "M> [!question]- a\n> b\n\n## What is c?\nd\n```\ne\n```\n",
    "TCard 1\nFront: a\nBack: b\n\n**Q:** c\n**A:** d\n",
    "TWeek 1\n\n1. Define a.\nb\n\n2. Name c:\n1. d\n2. e\n3. Why?\nAnswer: f\n",
    "Ta - b\n- **c** – d\n  e\nWho? Me.\n",
    "M#flashcards\nup:: [[a]]\n\nq::![[notes#H]] ![[#^b1]]\n\n## H\nc ![[notes]] ^b1\n",
    "C#html:true\na,<svg style='width:1em'><text>b</text></svg><iframe>\n",
    "C__a__,\\* `$b$` $c$\n",
    "TLecture 1\n\nDefinition: A margin is the distance to a plane.\n- Loss: $x^2$\n",
    "T#separator:tab\n#html:true\n#tags column:3\na<br><b>b</b>\t<anki-mathjax>x</anki-mathjax>"
    "\tt\n<ul><li>{{c1::a}}</li></ul>\t<table><tr><td>[$]x[/$]</tr></table><img src=p.png>\t\n",
    'CTitle\nFront;Back;Tags\n"a;""b";<pre>c&amp;</pre>;d\n',
    "Ydeck: A\ncards:\n  - front: a\n    back: b\n    tags: [c]\n  - {q: d, a: e}\n",
]
TOKENS = [
    *r"""Q: A: C: Front: Back: :: ::: ?? == ** {{c1:: }} $ $$ \( \) ``` --- #flashcard #card START
    END STARTI ENDI Cloze <!-- --> <!--SR:! <!--ID: ![[ ]] ]( [!question] %% <div> </div> <br> <pre>
    <code> <sub> <ol> <li> <table> <tr> <td> <img <a href= src= &# &nbsp; [latex] [/latex] [$] [/$]
    <svg> </svg> Question: [sound: #separator:
    #columns: #deck column: "" &a *a cards: notes: fields: \newcommand
    é""".split(),  # noqa: SIM905
    *("\n\n", "\r\n", "\t", "\n> ", "\n## ", "\n- ", "\n?\n", "\u2028", "\x85", "\ufeff"),
]


def run_target(data):
    """The first byte picks the file's extension."""
    path = Path("source", "notes" + SUFFIXES.get(data[:1], ".txt"))
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data[1:])
    with suppress(FlashgenError), ExitStack() as files:
        reader = SourceReader(path, ImportOptions(None, None, "utf-8", None, None), files)
        (source,) = reader.read_sources(set(), lambda count, total: None)
        notes = [
            note
            for note in validate_notes(source, "Deck", None)
            if not isinstance(note, ImportDiagnostic)
        ]
        if notes:
            written, diagnostics = format_card_file(notes, source.macros, "").encode(), []
            raw_notes = read_raw_notes(
                written, Path("deck.yaml").resolve(), Path.cwd(), diagnostics
            )
            assert not diagnostics, diagnostics
            assert len(raw_notes) == len(notes)


run_fuzzer(run_target, SEEDS, TOKENS)
