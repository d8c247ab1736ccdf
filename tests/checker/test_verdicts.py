import re
from pathlib import Path

import pytest

from tests.checker.checking import check_card, list_card_verdicts

UNPARSED_CASES = (r"\rceil",)
MUTATION = re.compile(r"⟦([^⟧]*?)\|([^|⟧]*)⟧")


def read_cases(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def check_case(line):
    question, _, answer = line.rpartition(" ||| ")
    return check_card(question=question or "Recall.", answer=answer).claims


@pytest.mark.parametrize("line", read_cases("mutation_cases.txt"))
def test_the_right_card_holds_and_its_mutation_is_refuted(line):
    right = [claim.verdict for claim in check_case(MUTATION.sub(r"\1", line))]
    assert "holds" in right
    assert "wrong" not in right
    assert "wrong" in [claim.verdict for claim in check_case(MUTATION.sub(r"\2", line))]


@pytest.mark.parametrize("line", read_cases("false_positive_cases.txt"))
def test_a_false_positive_case_is_parsed_and_not_refuted(line):
    claims = check_case(line)
    assert [claim for claim in claims if claim.verdict == "wrong"] == []
    # A case that does not parse would pass without exercising the classification.
    is_unparsed = any(
        re.search("can't parse|is closed by|numbers stand side", it.reason) for it in claims
    )
    assert claims or line.startswith("`")
    assert is_unparsed == any(text in line for text in UNPARSED_CASES)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (r"$\sigma(2.1)\approx 0.981$", "σ(2.1) is 0.891, not 0.981"),
        (r"$\sigma(2.1)\approx\boxed{0.981}$", "σ(2.1) is 0.891, not 0.981"),
        (r"$0.1+0.2+1.8=2.2$", "0.1+0.2+1.8 is 2.1, not 2.2"),
        (r"$3/8=35\%$", "3/8 is 37.5%, not 35%"),
        (r"$(1,2)+(3,4)=(4,5)$", "(1,2)+(3,4) is (4, 6), not (4,5)"),
        (r"$7\cdot12=74^\circ$", "7 · 12 is 84°, not 74°"),
        (r"$0.875\times100=8.75\%$", "0.875 × 100 is 87.5%, not 8.75%"),
        (r"$3/13=2/13$", "3/13 is 0.2308, not 2/13"),
        (r"$1+1=\boxed3$", "1+1 is 2, not 3"),
        (r"$e^{-15}=2$", "e⁻¹⁵ is 3.05902e-7, not 2"),
        ("1/6 + 1/3 = 2/9 of the cake", "1/6 + 1/3 is 0.5, not 2/9"),
        (r"$2.1\le 0$", "2.1 ≤ 0 is false"),
    ],
)
def test_a_finding_gives_the_right_value(answer, message):
    (finding,) = check_card(question="Recall.", answer=answer).findings
    assert finding.message == message


@pytest.mark.parametrize("answer", [r"$80-25\%=55$", "$12:4=4$"])
def test_an_ambiguous_mistake_does_not_hold(answer):
    assert list_card_verdicts(answer) == ["unchecked"]


def test_j_may_be_the_imaginary_unit():
    assert list_card_verdicts("$(3+4j)(3-4j)=25$") == ["holds"]


@pytest.mark.parametrize(
    "card",
    [
        {"answer": r"$\sum_{i=1}^n j=\frac{n(n+1)}{2}$"},
        {"answer": "With $f(i)=i+j$, $f(2)=4$."},
        {"answer": "$j+1=3$", "given": "i = 2"},
    ],
)
def test_j_does_not_take_the_value_of_another_i(card):
    assert "holds" not in [claim.verdict for claim in check_card(question="Recall.", **card).claims]


def test_a_squared_function_may_have_a_number_after_it():
    assert check_card(question="Recall.", answer=r"$\sin^22x$").findings == []


def test_a_wrong_solution_names_all_its_values():
    (finding,) = check_card(question="Solve $x+y=5$, $x-y=1$.", answer="$x=2$, $y=3$").findings
    assert finding.message == "y = 3 does not solve x-y=1 with x = 2"


def test_a_false_identity_comes_with_a_counterexample():
    (finding,) = check_card(question="Recall.", answer="$(x+1)^2=x^2-2x+1$").findings
    x, left, right = map(float, re.findall(r"(?:x =|is) (-?[\d.]+)", finding.message))
    assert (left, right) == pytest.approx(((x + 1) ** 2, x**2 - 2 * x + 1), abs=1e-3)


def test_a_definition_is_no_claim():
    assert list_card_verdicts(r"$a=3$, $f(x)=x^2$ and $g(z)=\frac{1}{1+e^{-z}}$, so $1+1=2$") == [
        "holds"
    ]


def test_an_unchecked_claim_says_what_would_settle_it():
    (claim,) = check_card(question="Recall.", answer="$2r+1=7$").claims
    assert claim.verdict == "unchecked"
    assert "given: r" in claim.reason
    assert (
        check_card(question="Recall.", answer="$2r+1=7$", given="r=3").claims[0].verdict == "holds"
    )
    assert (
        check_card(question="Recall.", answer="$2r+1=7$", given="r=4").claims[0].verdict == "wrong"
    )


def test_a_stated_domain_lets_an_identity_hold():
    assert list_card_verdicts(r"$\sqrt{x^2}=x$ for $x\ge0$") == ["holds"]
    assert list_card_verdicts(r"$\sqrt{x^2}=x$") == ["unchecked"]


@pytest.mark.parametrize(
    "answer",
    ["$|x+t|=|x|+|t|$", r"$\sqrt{a^2c^2}=ac$", r"$\arcsin(\sin x)=x$", "$|x-5|=5-x$ for $x>5$"],
)
def test_what_is_true_only_near_zero_or_for_one_sign_does_not_hold(answer):
    assert "holds" not in list_card_verdicts(answer)


def test_a_cloze_is_checked_filled_in():
    for text in ("$6\\cdot7={{c1::%d}}$", "6 × 7 = {{c1::%d}}", "{{c1::$6\\cdot7=%d$::a product}}"):
        assert [claim.verdict for claim in check_card(cloze=text % 42).claims] == ["holds"]
        assert [claim.verdict for claim in check_card(cloze=text % 48).claims] == ["wrong"]


@pytest.mark.parametrize(
    ("line", "rules"),
    [
        (r"e^{0.5} - 1 \approx 65\%", []),
        (r"e^{0.5} - 1 \approx 56\%", ["wrong-value"]),
        ("1 = 2", ["wrong-value"]),
        ("y + 1 = 2", ["unverifiable"]),
        ("y = 2", ["unverifiable"]),
        ("2 + 2", ["unverifiable"]),
        (r"\oint x = 1", ["unverifiable"]),
    ],
)
def test_a_verify_line_must_be_checkable(line, rules):
    findings = check_card(question="Recall.", answer="So.", verify=line).findings
    assert [finding.rule for finding in findings] == rules


def test_a_power_without_its_braces_is_reported():
    (finding,) = check_card(question="Recall.", answer="$2^10 = 1024$").findings
    assert "`^{10}`" in finding.message


def test_a_running_total_is_a_warning():
    checked = check_card(question="Recall.", answer=r"$2+3=5\times2=10$")
    assert [(f.rule, f.severity) for f in checked.findings] == [("running-total", "warning")]


def test_an_ignore_silences_its_rule_until_it_is_not_needed():
    ignore = {"wrong-value": "the mistake is the lesson"}
    needed = check_card(question="Recall.", answer="$2+2=5$", ignore=ignore)
    assert (needed.findings, needed.claims[0].verdict) == ([], "unchecked")
    unused = check_card(question="Recall.", answer="$2+2=4$", ignore=ignore)
    assert [finding.rule for finding in unused.findings] == ["unused-ignore"]


@pytest.mark.parametrize(
    "answer",
    [
        "$9^{9^{9^9}}=1$",
        "$e^{e^{e^{e^{9}}}}=1$",
        "$1000000!=1$",
        r"$\binom{10^{30}}{10^{20}}=1$",
        r"$\sum_{k=1}^{10^{12}}\sin k=1$",
        r"$\sum_{a=1}^{9999}\sum_{b=1}^{9999}\sum_{c=1}^{9999}abc=1$",
        r"$\sum_{a=1}^{9999}\sum_{b=1}^{9999}\sum_{c=1}^{9999}1=1$",
        "$" + r"\int_0^1" * 5 + r"1\,dx\,dy\,dz\,du\,dv=2$",
        r"$\ln" + "'" * 30 + "(2)=1$",
        r"$\sum_{n=1}^\infty\frac1n=1$",
        "$f(x)=f(x+1)+1$, so $2f(1)=3$",
        r"$\int_1^\infty\frac{\sin(x^3+\ln x)}{\sqrt[3]{x+\tan^{-1}x}}\,dx=1$",
        r"$\lim_{x\to\infty}\sin x=1$",
        "$" + "(" * 5000 + "1" + ")" * 5000 + "=1$",
        "$" + "1/" * 5000 + "1=2$",
    ],
    ids=lambda answer: answer[:30],
)
def test_an_unbounded_computation_ends_and_does_not_hold(answer):
    *others, last = list_card_verdicts(answer + ", while $1+1=2$")
    assert others
    assert "holds" not in others
    assert last == "holds"


def test_a_card_with_too_many_relations_is_refused():
    findings = check_card(question="Recall.", answer="$1+1=3$, " * 501).findings
    assert [finding.rule for finding in findings] == ["too-large"]


def test_a_cards_text_is_never_run(tmp_path):
    proof = tmp_path / "ran"
    code = f"__import__('pathlib').Path('{proof.as_posix()}').touch()"
    check_card(
        question="Recall.", answer=rf"$1\text{{ {code} }}=2\text{{ m}}$", verify=f"{code} = 1"
    )
    assert not proof.exists()
