"""Right cards that name a formula, but use another convention or ask for something else."""

import pytest

from tests.checker.checking import verdicts


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Sample variance", r"$\frac1n\sum_i(x_i-\bar x)^2$, the biased version"),
        ("What is the entropy?", r"$S=k\ln W$"),
        ("Cross-entropy", r"$-\frac1n\sum_i y_i\log\hat y_i$"),
        ("Coulomb's law", r"$\vec F=\frac{kq_1q_2}{r^3}\vec r$"),
        ("Law of gravitation", r"$\vec F=-\frac{GMm}{r^3}\vec r$"),
        ("Kinetic energy", r"It doubles with the mass, since $K\propto m$. Momentum is $p=mv$."),
        ("Ohm's law", r"The power is then $P=I^2R$."),
        ("Pythagorean theorem", r"With hypotenuse $b$: $b^2=a^2+c^2$"),
        ("Triangle inequality", r"$\|u-v\|\ge\|u\|-\|v\|$"),
        ("Triangle inequality", r"$|a+b|\le|a|+|b|$"),
        ("Chebyshev's inequality", r"$P(|X-\mu|<\epsilon)\ge1-\frac{\sigma^2}{\epsilon^2}$"),
        ("Quadratic formula for $ax^2+2bx+c=0$", r"$x=\frac{-b\pm\sqrt{b^2-ac}}{a}$"),
        ("Discriminant of $ax^2+2bx+c$", "$4b^2-4ac$"),
        ("Quotient rule", r"$(g/f)'=\frac{g'f-gf'}{f^2}$"),
        ("Quotient rule for $v/u$", r"$\frac{v'u-vu'}{u^2}$"),
        ("Geometric series", r"The $n$th term is $ar^{n-1}$."),
        ("Geometric series", r"$\sum_{k=2}^\infty r^k=\frac{r^2}{1-r}$"),
        ("Geometric series", r"It converges if $|r|<1$."),
        ("Normal equations", r"$X^T(y-Xw)=0$"),
        ("Ridge regression", r"$w=X^T(XX^T+\lambda I)^{-1}y$"),
        ("Ridge objective", r"$\|y-Xw\|^2+\lambda\|w\|^2$"),
        ("Mean squared error", r"$\sum_i(y_i-\hat y_i)^2$ divided by the sample size"),
        ("Hinge loss", r"Zero if $yf\ge1$, and otherwise $1-yf$."),
        ("ReLU", "$f(x)=x$ for positive inputs, and zero otherwise."),
        ("What is the derivative of ReLU?", "$f'(x)=1$ if $x>0$"),
        ("KL divergence of $Q$ from $P$", r"$\sum_i q_i\log\frac{q_i}{p_i}$"),
        ("KL divergence $D(q\\|p)$", r"$\sum_i q_i\log\frac{q_i}{p_i}$"),
        ("Area of a circle", r"$A=\frac12Cr$"),
        ("Area of a circle with radius 50 cm", r"$0.785$ m²"),
        ("Area of a circle with radius 3", r"$A=9\pi$, and the circumference is $6\pi$."),
        ("Radius of a circle with circumference 10", "1.59"),
        ("The area of a circle is 10. Find the radius.", "1.78"),
        ("The sigmoid is 0.5. What is the input?", "0"),
        ("Accuracy for TP = 1, TN = 2, FP = 3, FN = 4", "30 %"),
        ("Parameters of a layer with 3 inputs and 2 outputs, no bias", "6"),
        ("The cross-entropy loss is 2. What is the probability?", "0.135"),
        ("Volume of a sphere in terms of $d$", r"$V=\frac{\pi d^3}{6}$"),
        ("Thin lens equation", r"$\frac1f=\frac1u+\frac1v$"),
        ("Sum of the interior angles of a polygon", r"$(n-2)\cdot180^\circ$"),
    ],
)
def test_a_right_card_is_not_refuted(question, answer):
    assert "wrong" not in verdicts(answer, question)
