"""Each drill, solved again with NumPy from the numbers that the learner sees.

Nothing here uses flashgen's parser or evaluator to find an answer.
"""

import re
from pathlib import Path

import numpy as np
import pytest
from numpy.linalg import norm

from flashgen.checker.grading import Grade, get_expected_answer, grade_answer
from flashgen.model.cards import FORWARD, build_card, get_plain_text
from flashgen.templates.variants import build_checked_variants, build_exported_variants
from tests.templates.notes import read_notes

CARDS = Path(__file__).parents[2] / "cards"
DRILLS = {
    note.id: note
    for path in sorted(CARDS.rglob("0[12]*.yaml"))
    for note in read_notes(path.read_text(encoding="utf-8"))
    if note.vary
}
NUMBER = r"-?\d+(?:\.\d+)?"


def parse_vectors(text):
    tuples = re.findall(rf"\(({NUMBER}(?:, {NUMBER})+)\)", text)
    return [np.array(entries.split(", "), dtype=float) for entries in tuples]


def parse_after(lead, text):
    return [float(number) for number in re.findall(rf"{lead}({NUMBER})", text)]


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


# Each takes the question, and gives the result and any words that the answer must have.


def solve_odds(question):
    (p,) = parse_after("p=", question)
    return p / (1 - p), ""


def solve_logit(question):
    (p,) = parse_after(r"\(", question)
    return round(np.log(p / (1 - p)), 3), "is positive" if p > 0.5 else "is negative"


def solve_sigmoid_value(question):
    (z,) = parse_after(r"\(", question)
    return round(sigmoid(z), 3), ""


def solve_confidence(question):
    w, x = parse_vectors(question)
    chances = [1 - sigmoid(w @ x), sigmoid(w @ x)]
    return round(max(chances), 3), f"**class {np.argmax(chances)}**"


def solve_predicted_class(question):
    score = re.search(r"z=(-?\d*)x_1([-+]\d*)x_2([-+]\d+)\.", question)
    weights = [float(text if text[-1:].isdigit() else f"{text}1") for text in score.groups()]
    z = np.dot(weights, [*parse_after(r"x_\d=", question), 1])
    return int(z >= 0), ["is negative", "is zero", "is positive"][int(np.sign(z)) + 1]


def solve_odds_ratio(question):
    (w,), (rise,) = parse_after("weight ", question), parse_after("up by ", question)
    before, later = sigmoid(0.3), sigmoid(0.3 + w * rise)
    ratio = (later / (1 - later)) / (before / (1 - before))
    return round(ratio, 3), "odds rise" if ratio > 1 else "odds fall"


def solve_isocontour(question):
    (constant,), (level,) = parse_after(r"y\^2\}", question), parse_after("isovalue ", question)
    return level - constant, ""


def solve_dot_product(question):
    return np.dot(*parse_vectors(question)), ""


def solve_length(question):
    return norm(*parse_vectors(question)), ""


def solve_unit_vector(question):
    (x,) = parse_vectors(question)
    return x / norm(x), ""


def solve_angle(question):
    x, y = (complex(*vector) for vector in parse_vectors(question))
    degrees = abs(np.angle(x / y, deg=True))
    return round(degrees), "acute" if degrees < 90 else "obtuse"


def solve_signed_distance(question):
    (x, w), (alpha,) = parse_vectors(question), parse_after("alpha=", question)
    on_plane = -alpha * w / (w @ w)
    distance = (x - on_plane) @ w / norm(w)
    return distance, "points to" if distance > 0 else "points away"


def solve_centroid_mean(question):
    return np.mean(parse_vectors(question), axis=0), ""


def solve_centroid(question):
    inside, outside, x = parse_vectors(question)
    nearer_by = (norm(x - outside) ** 2 - norm(x - inside) ** 2) / 2
    return nearer_by, "is in class C" if nearer_by > 0 else "is not in class C"


def solve_perceptron_loss(question):
    (w, x), (y,) = parse_vectors(question), parse_after("y=", question)
    return (0, "correct sign") if np.sign(w @ x) == y else (abs(w @ x), "wrong sign")


def solve_perceptron_risk(question):
    w, *samples = parse_vectors(question)
    scores = np.array(samples) @ w
    wrong = np.sign(scores) != parse_after(r"y_\d=", question)
    verdicts = ".*".join(": misclassified" if miss else ": correct" for miss in wrong)
    return np.abs(scores[wrong]).sum(), re.compile(verdicts, re.DOTALL)


SOLVERS = {
    "odds-drill": solve_odds,
    "logit-drill": solve_logit,
    "sigmoid-drill": solve_sigmoid_value,
    "confidence-drill": solve_confidence,
    "predicted-class-drill": solve_predicted_class,
    "odds-ratio-drill": solve_odds_ratio,
    "isocontour-drill": solve_isocontour,
    "dot-product-drill": solve_dot_product,
    "norm-drill": solve_length,
    "unit-vector-drill": solve_unit_vector,
    "angle-drill": solve_angle,
    "signed-distance-drill": solve_signed_distance,
    "centroid-mean-drill": solve_centroid_mean,
    "centroid-drill": solve_centroid,
    "perceptron-loss-drill": solve_perceptron_loss,
    "perceptron-risk-drill": solve_perceptron_risk,
}


def parse_printed_value(tex):
    """A number, a fraction, a multiple of a root, or a vector of them."""
    tex = re.sub(r"\\left|\\right|\^\\circ", "", tex)
    if tex.startswith("("):
        return [parse_printed_value(entry) for entry in tex[1:-1].split(", ")]
    if fraction := re.fullmatch(r"(-?)\\frac\{(\d+)\}\{(\d+)\}", tex):
        return int(fraction[1] + fraction[2]) / int(fraction[3])
    if root := re.fullmatch(r"(\d*)\\sqrt\{(\d+)\}", tex):
        return int(root[1] or 1) * np.sqrt(int(root[2]))
    return float(tex)


def test_every_drill_has_a_solver():
    assert set(DRILLS) == set(SOLVERS)


@pytest.mark.parametrize("name", SOLVERS)
def test_every_variant_of_a_drill_is_right(name):
    assert len(build_exported_variants(DRILLS[name])) >= 18
    for note in build_checked_variants(DRILLS[name]):
        result, words = SOLVERS[name](get_plain_text(note.question.parts))
        boxed = get_expected_answer(build_card(note, FORWARD)).removeprefix("≈")
        back = get_plain_text(note.answer.parts + note.extra.parts)
        assert parse_printed_value(boxed) == pytest.approx(result, abs=1e-9), note.drawn
        assert re.search(re.escape(words) if isinstance(words, str) else words, back), note.drawn
        assert not re.search(r"[-+] *-|\d{5}|-0(?:\.0+)?(?![.\d])", back), note.drawn

        right, wrong = (", ".join(f"{x:.6g}" for x in np.ravel(result) + miss) for miss in (0, 1))
        assert grade_answer(right, boxed) is Grade.RIGHT, (right, boxed)
        assert grade_answer(wrong, boxed) is Grade.WRONG, (wrong, boxed)
