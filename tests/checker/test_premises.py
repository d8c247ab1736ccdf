"""Links that follow from an equation that the card states in words."""

import pytest

from tests.checker.checking import check_card, list_card_verdicts

BOUNDARY = (
    r"The decision boundary of $g(\mathbf x)=\mathbf v\cdot\mathbf x-c$ is the set where "
    r"$\mathbf v\cdot\mathbf x={{c1::VALUE}}$."
)
PLANE = r"$\mathbf a$ and $\mathbf b$ lie on the plane $\mathbf n\cdot\mathbf x=d$. What follows?"


@pytest.mark.parametrize(
    ("value", "verdict"), [("c", "holds"), ("-c", "wrong"), ("1", "unchecked")]
)
def test_a_boundary_is_the_zero_set_of_its_function(value, verdict):
    claims = check_card(cloze=BOUNDARY.replace("VALUE", value)).claims
    assert [claim.verdict for claim in claims] == [verdict]


@pytest.mark.parametrize(("value", "is_verified"), [("2d", True), ("d", False)])
def test_points_on_a_plane_satisfy_its_equation(value, is_verified):
    answer = rf"$\mathbf n\cdot(\mathbf a+\mathbf b)={value}$"
    assert ("holds" in list_card_verdicts(answer, PLANE)) == is_verified
