"""Builtins give SWI-Prolog's answers in its order, in every mode."""

from itertools import islice
from pathlib import Path

import pytest

from cilog.errors import GoalError
from cilog.syntax.parser import read_term
from cilog.syntax.printer import format_term
from cilog.terms.model import make_list
from cilog.terms.walk import variant_key

LINES = Path(__file__).with_name("prolog_results.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(("query", "expected"), [line.split("  ==>  ") for line in LINES[1:]])
def test_result(kb, query, expected):
    answers = islice(kb.answers(query + " ."), 4)
    if expected == "error":
        with pytest.raises(GoalError):
            list(answers)
    else:
        found = make_list([answer.values["X"] for answer in answers])
        assert variant_key(found) == variant_key(read_term(expected + ".").term), format_term(found)
