"""Topics against values that scipy computes independently."""

import pytest
from scipy import special, stats
from scipy.spatial import distance

from tests.checker.checking import list_card_verdicts


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Entropy in bits of the counts (7, 2, 4)", stats.entropy([7, 2, 4], base=2)),
        ("KL in nats for P = (0.1, 0.9), Q = (0.6, 0.4)", stats.entropy([0.1, 0.9], [0.6, 0.4])),
        ("Huber loss with δ = 1.5 for a residual of -4", special.huber(1.5, -4)),
        (
            "Minkowski distance of order 3 for (1, 5) and (4, 3)",
            distance.minkowski([1, 5], [4, 3], 3),
        ),
        ("Chebyshev distance between (1, 5) and (4, 3)", distance.chebyshev([1, 5], [4, 3])),
        ("Cosine distance between (1, 5) and (4, 3)", distance.cosine([1, 5], [4, 3])),
        (
            "MCC for TP = 2, FP = 1, FN = 1, TN = 3",
            stats.pearsonr([1, 1, 0, 1, 0, 0, 0], [1, 1, 1, 0, 0, 0, 0])[0],
        ),
        ("Sign test with 3 of 11 positive: two-sided p-value?", stats.binomtest(3, 11).pvalue),
        ("Odds ratio for a = 7, b = 3, c = 2, d = 9", stats.fisher_exact([[7, 3], [2, 9]])[0]),
        (
            "p = 0.4. Probability of the second success on the fifth trial?",
            stats.nbinom.pmf(3, 2, 0.4),
        ),
        (
            "X, Y are independent and uniform on [0, 1]. $P(X+Y<1.4)$?",
            stats.triang.cdf(1.4, 0.5, scale=2),
        ),
    ],
)
def test_a_topic_agrees_with_scipy(question, value):
    assert list_card_verdicts(f"{value:.5f}", question) == ["holds"]
    assert list_card_verdicts(f"{value * 1.1:.5f}", question) == ["wrong"]
