"""A check of a hand trace gives credit for the steps before the first mistake."""

import pytest

CHECKS = """
load romania.
exercise mine/1.
check mine(T) => trace_of(search(astar, arad, _)).
"""


@pytest.mark.parametrize(
    ("trace", "credit", "account"),
    [
        ("[arad, sibiu, rimnicu_vilcea, fagaras, pitesti]", 1, ""),
        ("[arad, sibiu, fagaras]", 0.4, "Next is rimnicu_vilcea (f=413), before fagaras (f=415)."),
        ("[arad, sibiu, rimnicu_vilcea, fagaras]", 0.8, "Right through step 4."),
        ("[]", 0, "Step 1 is wrong."),
        ("[Arad]", 0, "lower case"),
        ("arad", 0, "A trace is a list"),
    ],
)
def test_credit(grade, trace, credit, account):
    (result,) = grade(CHECKS, f"mine({trace}).")
    assert (result.passed, result.credit) == (credit == 1, credit)
    assert account in result.details
