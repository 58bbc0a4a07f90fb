"""Prolog's builtins give what SWI-Prolog does: the same answers, output and error terms.

Each line of a `.goals` file is a goal and what `driver.pl` prints for it. `extra.goals` has what
the reference's version lacks or gets wrong, so it alone is not checked against `swipl`.
"""

import os
import subprocess
from io import StringIO
from pathlib import Path

import pytest
from queries import interpreter

from cilog import KnowledgeBase

FOLDER = Path(__file__).parent / "conformance"
DRIVER = FOLDER / "driver.pl"
FILES = sorted(path.stem for path in FOLDER.glob("*.goals"))
ARROW = "  ==>  "


def cases(name):
    lines = (FOLDER / f"{name}.goals").read_text(encoding="utf-8").splitlines()
    return dict(line.split(ARROW) for line in lines)


def results(goals, strategy="depth_first"):
    output = StringIO()
    kb = KnowledgeBase(output=output, strategy=strategy)
    kb.load(DRIVER)
    for goal in goals:
        next(iter(kb.ask("run(Goal)", Goal=goal)))
    return dict(zip(goals, output.getvalue().splitlines(), strict=True))


@pytest.mark.parametrize("name", FILES)
def test_goals_give_the_recorded_results(name):
    assert results(cases(name)) == cases(name)


@pytest.mark.thorough
@pytest.mark.parametrize("name", FILES)
def test_the_interpreter_gives_them_too(name):
    assert results(cases(name), interpreter(10**7)) == cases(name)


@pytest.mark.thorough
@pytest.mark.parametrize("name", [name for name in FILES if name != "extra"])
def test_the_recorded_results_are_those_of_swipl(name, tmp_path):
    quoted = [goal.replace("\\", "\\\\").replace("'", "\\'") for goal in cases(name)]
    facts = tmp_path / "goals.pl"
    facts.write_text("".join(f"goal('{goal}').\n" for goal in quoted), encoding="utf-8")
    done = subprocess.run(
        ["swipl", "-q", "-g", "prompt(_,''),forall(goal(G),run(G))", "-t", "halt", DRIVER, facts],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "LC_ALL": "C.UTF-8"},
        timeout=60,
    )
    assert dict(zip(cases(name), done.stdout.splitlines(), strict=True)) == cases(name)
