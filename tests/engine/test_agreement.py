"""The compiler and the interpreter give the same answers, cut-offs and errors, in one order."""

import os
import re
from collections import Counter
from itertools import count, islice
from pathlib import Path

import pytest
from queries import TooLong, interpreter, kb_with, variant, variant_of
from random_programs import Writer
from sweeps import slow
from transcripts import Kind, Screen

from cilog import CutOffError, GoalError

PROGRAMS = int(os.environ.get("CILOG_RANDOM_PROGRAMS", "400"))
MAX_ANSWERS = 12
MAX_RULINGS = 5
MAX_STEPS = 3000
MAX_TRACE_LINES = 1500
VERDICT = re.compile(r"Answer|No\.|No more|Query failed|  Error in built-in")

pytestmark = pytest.mark.filterwarnings("ignore::cilog.CilogWarning")


def outcomes(kb, query, bound, strategy="depth_first"):
    """Return the first answers, and then how the search ended."""
    kb.bound, kb.strategy, found = bound, strategy, []
    try:
        found.extend(map(variant_of, islice(kb.ask(query), MAX_ANSWERS)))
    except CutOffError:
        return [*found, "cut off"]
    except GoalError:
        return [*found, "error"]
    return found + ["exhausted"] * (len(found) < MAX_ANSWERS)


def dialog(screen, query, trace):
    """Return the verdicts at the prompt, where each goal that gives an error is made to fail."""
    lines, typed, verdicts = count(), f"ask {query}.", []

    def watch(message):
        if next(lines) > MAX_TRACE_LINES:
            raise TooLong

    screen.session.interrupt()
    screen.type(f"trace {trace}.")  # what is traced is interpreted
    screen.watch, replies = watch, Counter()
    try:
        while replies["more."] < MAX_ANSWERS and replies["fail."] <= MAX_RULINGS:
            screen.messages.clear()
            screen.type(typed)
            said = [message.text for message in screen.messages if message.kind is not Kind.ERROR]
            verdicts += [verdict(text) for text in said if VERDICT.match(text)]
            typed = next((f"{w}." for w in ("fail", "more") if w in screen.session.prompt), None)
            if typed is None:
                break
            replies[typed] += 1
    finally:
        screen.watch = lambda message: None
    return verdicts


def verdict(text):
    assumed = re.search(r"\nAssuming: (.*)", text)
    atoms = (
        {variant(atom) for atom in re.split(r"(?:^\[|, )r(?=\()|\]\.$", assumed[1])}
        if assumed
        else ()
    )
    return text.split()[0], variant(re.sub(r"\nAssuming: .*", "", text)), atoms


@pytest.mark.parametrize("seeds", [range(30), slow(range(30, PROGRAMS))])
def test_engines_agree_on_random_programs(seeds, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seen = Counter()
    for seed in seeds:
        writer = Writer(seed)
        program = writer.program()
        kb, screen = kb_with(program), None
        for bound in (1, 2, 3, 4):
            query = writer.query()
            case = f"seed {seed}, bound {bound}: {query}\n{program}"
            try:
                expected = outcomes(kb, query, bound, interpreter(MAX_STEPS))
                found = outcomes(kb, query, bound)
                if found[-1] == "error":
                    # With a frontier of the user's, an error under a `~` is put off, and may prove
                    # moot. So the errors themselves are compared at the prompt, below.
                    expected[len(found) - 1 :] = ["error"]
                assert found == expected, case
                seen.update(one if isinstance(one, str) else "answer" for one in expected)
                if expected[-1] == "error":
                    screen = screen or loaded(program)
                    screen.session.interrupt()
                    screen.type(f"bound {bound}.")
                    verdicts = dialog(screen, query, "on")
                    assert dialog(screen, query, "off") == verdicts, case
                    seen["ruling"] += any(word == "Error" for word, *_ in verdicts[:-1])
            except TooLong:
                continue
    kinds = ("answer", "cut off", "exhausted", "error", "ruling")
    assert min(seen[kind] for kind in kinds) > len(seeds) // 10


def loaded(program):
    Path("random.cil").write_text(program)
    screen = Screen()
    assert screen.session.load("random.cil")
    return screen


@pytest.mark.thorough
def test_bound_auto_gives_each_proof_once_after_a_long_deep_search():
    # A search at depth 30 is cut off in `deep`, with many choicepoints, before it reaches the goal.
    prefix = (
        "down(0). down(N) <- N>0 & M is N-1 & down(M).\n"
        "deep <- between(1, {}, N) & down(40) & N = 1.\n"
    )
    answered = 0
    for seed in range(PROGRAMS // 2):
        writer, width = Writer(seed), 5 if seed % 10 else 400
        kb, goal = kb_with(prefix.format(width) + writer.program()), writer.query()
        try:
            expected = outcomes(kb, goal, 5, interpreter(MAX_STEPS // 2))
        except TooLong:
            continue
        if expected[-1] == "exhausted":
            found = outcomes(kb, f"deep & {goal}", "auto")
            assert found == outcomes(kb, f"deep & {goal}", 50), f"seed {seed}: {goal}"
            assert len(found) == len(expected), f"seed {seed}: {goal}"
            answered += len(found) > 1
    assert answered > 10
