"""Any text gives a result or one of our own errors. CILOG_FUZZ_SEEDS=5000 makes a longer run."""

import os
import re
from random import Random

import pytest
from interrupts import interrupted_after
from sweeps import seeds_up_to
from transcripts import COMMANDS as ALL_COMMANDS
from transcripts import Screen

from cilog.errors import Source
from cilog.resources import folder
from cilog.syntax.operators import CILOG_OPERATORS
from cilog.syntax.parser import read_program, read_term
from cilog.syntax.printer import format_term

SEEDS = seeds_up_to(8, int(os.environ.get("CILOG_FUZZ_SEEDS", 25)))
LINES_FOR_A_COMMAND = 150_000
PROGRAMS = {
    path.stem: path.read_text("utf-8") for path in sorted(folder("programs").glob("*/*.cil"))
}
COMMANDS = {name: c for name, c in ALL_COMMANDS.items() if name not in ("cd", "quit", "exit")}
PIECES = [
    *CILOG_OPERATORS.infix,
    *CILOG_OPERATORS.prefix,
    *"()[]{}|,.'\"%\\ \n\t\0\ufeff\u201c\u00e9\u00b2\u0663\U0001f600",
    *["/*", "*/", "0'", "0x", "1e999", "36'z", "'\\x110000\\'", "'\\xd800\\'", ". ", "ask ", "X"],
]
LEAVES = [
    *["X", "Y", "_", "a", "b", "p", "[]", "{}", "''", '"s"', "(-)", "true", "false", "none", "all"],
    *["0", "1", "2", "3", "-1", "0.5", "1.0Inf", "1.5NaN", "9" * 400, "[a]", "[[a]]", "[X|Y]"],
    *["bfs", "astar", "alphabeta", "depth(2)", "p/1", "p(X)", "q(X, Y)", "r"],
]
FILES = ["f", "'f.svg'", "'f.html'", "'f.dot'", "'f.cil'", "'no/f.svg'", "''", "'\\0\\'", "X", "1"]
REPLIES = [
    *["more", "how", "how 0", "how 1", "why", "whynot", "up", "yes", "no", "unknown", "where"],
    *["fail", "succeed", "proceed", "retry", "debug", "worlds", "explanations", "0", "1", "2"],
]


def mutated(random, text):
    for _ in range(random.randint(1, 4)):
        at = random.randint(0, len(text))
        text = text[:at] + random.choice(["", *PIECES]) + text[at + random.choice([0, 0, 1, 5]) :]
    return text


def term(random, heads, depth=2):
    kind = random.random()
    if depth == 0 or kind < 0.25:
        return random.choice(LEAVES)
    if kind < 0.75:
        return goal(random, heads, depth - 1)
    operator = random.choice(
        ["&", "&", ",", ":", "=", "is", "<-", random.choice(list(CILOG_OPERATORS.infix))]
    )
    return f"({term(random, heads, depth - 1)} {operator} {term(random, heads, depth - 1)})"


def goal(random, heads, depth=1):
    name, arity = random.choice(heads)
    arguments = [
        random.choice("XYZW") if random.random() < 0.5 else term(random, heads, depth)
        for _ in range(arity)
    ]
    return f"{name}({', '.join(arguments)})" if arity else name


def heads_in(text):
    terms = [statement.term for statement in read_program(Source("program", text))[0]]
    heads = [t[1] if type(t) is tuple and t[0] == "<-" else t for t in terms]
    return sorted({(h[0], len(h) - 1) for h in heads if type(h) is tuple and h[0].isidentifier()})


def command(random, heads, queries):
    name = random.choice([*COMMANDS, *["ask", "tell", "show", "whynot", "explain", "predict"] * 4])
    chosen = COMMANDS[name]
    if not chosen.takes_argument or (not chosen.needs_argument and random.random() < 0.3):
        return f"{name}."
    if "FILE" in chosen.arguments:  # only names inside the test's folder
        return f"{name} {random.choice(FILES)}{random.choice(['', '', ', 1'])}."
    if "QUERY" in chosen.arguments and queries and random.random() < 0.4:
        return f"{name} {random.choice(queries)}."
    if "CLAUSE" in chosen.arguments:
        return f"{name} {goal(random, heads, 0)} <- {goal(random, heads)} & {goal(random, heads)}."
    choices = [goal(random, heads, 0), term(random, heads), random.choice(chosen.arguments).lower()]
    return f"{name} {random.choice([*choices, random.choice(LEAVES)])}."


@pytest.mark.parametrize("seed", SEEDS)
def test_any_text_is_read_or_refused(seed):
    random = Random(seed)
    for _ in range(30):
        lines = re.findall(r"^[^%\n].*\n", random.choice(list(PROGRAMS.values())), re.M)
        start = random.randint(0, len(lines))
        noise = "".join(random.choices(PIECES + LEAVES, k=8))
        for text in (mutated(random, "".join(lines[start : start + 4])), f"{noise}."):
            statements, errors = read_program(Source("text", text))
            assert all(str(error).startswith("text:") for error in errors)
            for statement in statements:
                written = format_term(statement.term)
                assert format_term(read_term(written).term) == written


@pytest.mark.parametrize("seed", SEEDS)
def test_the_prompt_survives_any_conversation(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random, screen = Random(seed), Screen()
    name = random.choice(list(PROGRAMS))
    heads = [("p", 1), ("q", 2), ("r", 0), ("~", 1), ("findall", 3), ("length", 2), ("search", 4)]
    if random.random() < 0.7:
        screen.type(f"load {name}.")
        heads += heads_in(PROGRAMS[name])
    else:
        screen.type("tell p(a). tell p(X) <- q(X, b) & r. askable q(X, Y). assumable r.")
    queries = re.findall(r"^%.*\b(?:ask|show|predict) (.*\))\.$", PROGRAMS[name], re.M)
    for _ in range(40):
        if screen.session.prompt != "cilog: " and random.random() < 0.8:
            offered = re.findall(r"[a-z]+", screen.session.prompt)
            text = f"{random.choice([*REPLIES, *offered * 3, term(random, heads)])}."
        else:
            text = command(random, heads, queries)
        if random.random() < 0.1 and not any(file in text for file in FILES[:6]):
            text = mutated(random, text)
        print(ascii(text))  # shown if the test fails
        with interrupted_after(LINES_FOR_A_COMMAND):
            screen.type(text)
        assert all(screen.session.completions(text[: random.randint(0, len(text))]))
        if screen.session.pending:
            screen.session.interrupt()
        if screen.session.finished:
            return
    screen.session.interrupt()
    assert "Answer: fine(1)." in screen.type("clear. tell fine(1). bound auto. ask fine(X).")
