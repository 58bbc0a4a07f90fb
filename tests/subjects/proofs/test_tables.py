"""The working of `unify` and `consequences` as data."""

import csv
import json
from pathlib import Path

from transcripts import Screen

RULES = "p <- q & r. q <- t. r <- t & q. u <- w. t."


def test_each_atom_has_its_round_and_premises(command):
    arguments = "--ask", "p", "--view", "consequences", "--show", "--json"
    steps = json.loads(command(*arguments, program=RULES)[1])["step_data"]
    assert [(one["round"], one["atom"], one["premises"]) for one in steps] == [
        (1, "t", []),
        (2, "q", ["t"]),
        (3, "r", ["t", "q"]),
        (4, "p", ["q", "r"]),
    ]


def test_a_unification_is_the_same_table_from_the_prompt_and_the_command_line(command):
    Screen().type("unify p(X, X), p(Y, f(Y)).", "draw 'typed.csv'.")
    command("--ask", "p(X, X) = p(Y, f(Y))", "--view", "unification", "--table", "asked.csv")
    typed, asked = (Path(f"{name}.csv").read_text("utf-8") for name in ("typed", "asked"))
    assert typed == asked
    assert [row[1:4] for row in csv.reader(typed.splitlines()[1:])] == [
        ["p(X, X) = p(Y, f(Y))", "decompose", "{}"],
        ["X = Y", "bind", "{X/Y}"],
        ["Y = f(Y)", "occurs check", ""],
    ]


def test_only_an_equation_has_a_unification(command):
    status, _, errors = command("--ask", "true", "--view", "unification", "--show")
    assert status == 2 and "needs an equation" in errors
