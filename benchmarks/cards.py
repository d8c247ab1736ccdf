"""Distinct cards of about 440 characters and four formulas, in each tool's format.

One card in five is a worked example. The others hold a definition and, in turn, an identity, an
equation, an inequality or a plain expression.
"""

import csv
import math
import random
from pathlib import Path

import yaml

WORDS = (  # noqa: SIM905
    "model sample feature weight boundary margin gradient loss risk class score vector matrix "
    "estimate prior noise signal kernel layer batch depends grows shrinks controls measures "
    "predicts separates bounds the the of of a a with under each every and so because which"
).split()
LETTERS = ["a", "b", "p", "q", "s", "t", "x", "z", r"\alpha", r"\beta", r"\theta", r"\lambda"]
LENGTH = 440


def generate_prose(generator, length):
    words = generator.choices(WORDS, k=max(length // 6, 2))
    words[1] = f"**{words[1]}**"
    return " ".join(words)


def generate_worked_example(generator):
    kind = generator.randrange(4)
    a, b, c = (generator.randint(2, 99) for _ in range(3))
    if kind == 0:
        w, x = (
            [generator.randint(1, 9) / 10 for _ in range(3)],
            [generator.randint(1, 5) for _ in range(3)],
        )
        terms = [round(p * q, 1) for p, q in zip(w, x, strict=True)]
        z = round(sum(terms), 1)
        return (
            rf"\mathbf{{w}}={tuple(w)}",
            rf"\mathbf{{x}}={tuple(x)}",
            rf"\mathbf{{w}}^\top\mathbf{{x}}={'+'.join(map(str, terms))}={z}",
            rf"\sigma({z})\approx {1 / (1 + math.exp(-z)):.3f}",
        )
    if kind == 1:
        return (
            f"a={a}",
            f"b={b}",
            rf"a^2+b^2={a * a}+{b * b}={a * a + b * b}",
            rf"\sqrt{{{a * a + b * b}}}\approx {math.hypot(a, b):.2f}",
        )
    if kind == 2:
        return (
            rf"P(A)=\frac{{{a}}}{{{a + b}}}",
            f"n={c}",
            rf"\frac{{{a}}}{{{a + b}}}\approx {a / (a + b):.3f}",
            rf"\binom{{{c}}}{{2}}=\frac{{{c}\cdot {c - 1}}}{{2}}={math.comb(c, 2)}",
        )
    return (
        f"f(x)={a}x^2+{b}x",
        f"x={c}",
        rf"f({c})={a}\cdot {c}^2+{b}\cdot {c}={a * c * c + b * c}",
        rf"\ln {c}\approx {math.log(c):.3f}",
    )


def generate_theory(generator):
    x, y, z = generator.sample(LETTERS, 3)
    n, k = generator.randint(2, 999), generator.randint(2, 99)
    definition = generator.choice((
        rf"L_{{{k}}}({x})=\frac{{1}}{{1+e^{{-{n}{x}}}}}",
        rf"{z}_{{{k}}}=\mathbf{{w}}^\top\mathbf{{x}}+{n}{y}",
        rf"R_{{{k}}}=\frac{{1}}{{{n}}}\sum_{{i=1}}^{{{n}}}({x}_i-{y}_i)^2",
        rf"P({x}\mid {y}_{{{n}}})=\frac{{P({y}_{{{n}}}\mid {x})P({x})}}{{P({y}_{{{n}}})}}",
    ))  # fmt: skip
    other = generator.choice((
        rf"({x}+{n})^2={x}^2+{2 * n}{x}+{n * n}",
        rf"{k}{x}+{y}={n}",
        rf"\|\mathbf{{w}}\|\le {n}{y}",
        rf"\exp(-{n}{x}^2/{k})",
    ))  # fmt: skip
    return rf"{x}_{{{n}}}", rf"\mathbf{{x}}\in\mathbb{{R}}^{{{n + k}}}", definition, other


def generate_card(number):
    generator = random.Random(number)
    formulas = generate_worked_example(generator) if number % 5 == 0 else generate_theory(generator)
    text_length = (LENGTH - sum(map(len, formulas)) - 45) // 5
    first, second, third, fourth = (f"${formula}$" for formula in formulas)
    texts = [generate_prose(generator, text_length) for _ in range(5)]
    question = f"What {texts[0]} {first}, {texts[1]} {second}?"
    answer = f"The {texts[2]} {third}.\n\nThen {texts[3]} {fourth}, {texts[4]}.\n"
    return {"id": f"card-{number}", "question": question, "answer": answer}


def generate_plot_card(number):
    formulas = (rf"y=\sin({number + 1}x)", f"y=x^2-{number}", f"x^2+y^2={number + 1}")
    plot = formulas[number % 3]
    return {"id": f"plot-{number}", "question": f"Sketch ${plot}$.", "answer": "So.", "plot": plot}


class Dumper(yaml.CSafeDumper):
    def represent_text(self, text):
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


Dumper.add_representer(str, Dumper.represent_text)


def dump_yaml(path: Path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = yaml.dump(data, Dumper=Dumper, sort_keys=False, allow_unicode=True, width=10_000)
    path.write_text(text, encoding="utf-8")


def write_flashgen(directory: Path, cards, per_file=100):
    for start in range(0, len(cards), per_file):
        part = start // per_file + 1
        deck = {"deck": f"Bench::Part {part}", "cards": cards[start : start + per_file]}
        dump_yaml(directory / "cards" / f"part-{part}.yaml", deck)


TEMPLATES = [{"name": "Card", "qfmt": "{{Front}}", "afmt": "{{FrontSide}}<hr>{{Back}}"}]


def write_anki_yaml_tool(directory: Path, cards):
    config = {"name": "M", "deck-name": "Bench", "fields": ["Front", "Back"]}
    data = [{"id": c["id"], "front": c["question"], "back": c["answer"]} for c in cards]
    dump_yaml(directory / "d.yaml", {"config": config | {"templates": TEMPLATES}, "data": data})


def write_anki_librarian(directory: Path, cards):
    fields = [{"name": "Front"}, {"name": "Back"}]
    model = {"id": 1607392319, "name": "M", "fields": fields, "templates": TEMPLATES}
    dump_yaml(directory / "in/ml/deck.yaml", {"id": 2059400110, "name": "Bench", "models": [model]})
    notes = [[c["question"], c["answer"]] for c in cards]
    dump_yaml(directory / "in/ml/c.yaml", {"cards": {"model": "M", "notes": notes}})
    (directory / "out").mkdir(exist_ok=True)


def write_csv(path: Path, cards):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = ((c["question"], c["answer"]) for c in cards)
        csv.writer(file).writerows([("question", "answer"), *rows])


def write_hashcards(path: Path, cards):
    text = "".join(f"Q: {c['question']}\nA: {c['answer']}\n" for c in cards)
    path.write_text(text, encoding="utf-8")
