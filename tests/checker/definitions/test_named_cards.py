"""Table entries against cards in common notation, each with a correct and an incorrect answer."""

import pytest

from tests.checker.checking import list_card_verdicts

Q_UPDATE = r"$Q(s,a)\leftarrow Q(s,a)+\alpha[r+\gamma\max_{a'}Q(s',a')-Q(s,a)]$"


@pytest.mark.parametrize(
    ("question", "answer", "correct_text", "incorrect_text"),
    [
        ("Q-learning update", Q_UPDATE, "-Q", "+Q"),
        ("Bellman equation", r"$Q(s,a)=r+\gamma\max_{a'}Q(s',a')$", "r+", "r-"),
        ("TD error", r"$\delta_t=r_{t+1}+\gamma V(s_{t+1})-V(s_t)$", "-V", "+V"),
        ("Adam's first moment", r"$m_t=\beta_1m_{t-1}+(1-\beta_1)g_t$", "(1-", "(1+"),
        ("RMSProp update", r"$v_t=\rho v_{t-1}+(1-\rho)g_t^2$", "^2", ""),
        ("Momentum update", r"$v\leftarrow\beta v+\nabla L(\theta)$", r"\beta v", r" v/\beta"),
        ("Mutual information", "$I=H(X)+H(Y)-H(X,Y)$", "-H", "+H"),
        ("Perceptron loss", r"$\max(0,-yz)$", "-y", "y"),
        ("Distance to a hyperplane", r"$\frac{|w\cdot x+b|}{\|w\|}$", r"\|}", r"\|^2}"),
        ("False negative rate for TP = 9, FN = 1", "0.1", "0.1", "0.9"),
        ("Correlation coefficient", r"$\frac{\mathrm{Cov}(X,Y)}{\sigma_X\sigma_Y}$", "_X", "_X+"),
        ("Law of total probability", "$P(A)=P(A|B)P(B)+P(A|B^c)P(B^c)$", "+", "-"),
        ("Moment of inertia of a rod about one end", r"$I=\frac{ML^2}{3}$", "3", "12"),
        ("Margin width for $w=(6,8)$", "0.2", "0.2", "0.4"),
        ("Present value", r"$PV=\frac{FV}{(1+r)^n}$", "1+", "1-"),
    ],
)
def test_only_the_incorrect_answer_is_refuted(question, answer, correct_text, incorrect_text):
    assert set(list_card_verdicts(answer, question)) == {"holds"}
    assert "wrong" in list_card_verdicts(answer.replace(correct_text, incorrect_text), question)


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    [
        (
            "Markov's inequality",
            r"$P(X\ge a)\le E[X]/a$. If $E[X]=6$, then $P(X\ge24)\le0.1$.",
            "unchecked",
        ),
        ("Slopes of perpendicular lines", "$m_1m_2=-1$. A slope of 2 gives $-3$.", "wrong"),
    ],
)
def test_a_correct_formula_does_not_verify_its_worked_instance(question, answer, verdict):
    assert sorted(list_card_verdicts(answer, question)) == ["holds", verdict]


def test_a_correct_description_does_not_verify_the_formula_next_to_it():
    answer = r"The share of actual positives that get detected is $R=\frac{TP}{TP+FP}$."
    assert "holds" not in list_card_verdicts(answer, "Recall of a classifier")
