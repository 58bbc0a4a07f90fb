"""A check of a hand trace gives credit for the steps before the first mistake."""

import pytest

CHECKS = """
load romania.
exercise mine/1.
check mine(T) => trace_of(search(astar, arad, _)), points(10).
"""


@pytest.mark.parametrize(
    ("trace", "score", "account"),
    [
        ("[arad, sibiu, rimnicu_vilcea, fagaras, pitesti]", "10", ""),
        ("[arad, sibiu, fagaras]", "4", "Next is rimnicu_vilcea (f=413), before fagaras (f=415)."),
        ("[arad, sibiu, rimnicu_vilcea, fagaras]", "8", "Right through step 4."),
        ("[]", "0", "Step 1 is wrong."),
        ("[Arad]", "0", "lower case"),
        ("arad", "0", "A trace is a list"),
    ],
)
def test_credit(command, tmp_path, trace, score, account):
    (tmp_path / "checks.cil").write_text(CHECKS)
    (tmp_path / "sam.cil").write_text(f"mine({trace}).")
    _, output, _ = command("test", "checks.cil", "sam.cil")
    assert f"sam.cil: {score} of 10 points" in output and account in output
