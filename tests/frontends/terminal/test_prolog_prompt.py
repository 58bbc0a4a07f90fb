"""`cilog --prolog`, and Prolog programs on the command line."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]


def cilog(*arguments, typed=""):
    command = [sys.executable, "-m", "cilog", *map(str, arguments)]
    return subprocess.run(command, input=typed, capture_output=True, text=True, cwd=ROOT)


def test_the_prompt_answers_as_prolog_does(tmp_path):
    program = tmp_path / "p.pl"
    program.write_text("p(1).\np(2).\ncheck :- write(mine).\nq(X) :- p(X), !.\n")
    typed = (
        "p(X), Y = f(X, _, Z).\n;\np(3).\nX = Y, dif(X, a).\np(X).\n\ncheck.\n"
        "X is foo + 1.\nq(X).\nhow.\nX = 1, Y = 1.\nhalt(4).\nwrite(late).\n"
    )
    done = cilog("--prolog", program, typed=typed)
    shown = done.stdout.partition("loaded.\n")[2]
    assert shown.startswith(
        "?- X = 1,\nY = f(1, _, Z) ;\nX = 2,\nY = f(2, _, Z).\n\n?- false.\n\n"
        "?- X = Y,\ndif(Y, a).\n\n?- X = 1 .\n\n?- mine\ntrue.\n\n?- ?- X = 1.\n\n?- "
    )
    assert "1: p(1)" in shown
    assert shown.endswith("X = Y, Y = 1.\n\n?- ")
    assert ("foo" in done.stderr, done.returncode) == (True, 4)


def test_ask_reads_prolog_when_told_to():
    assert cilog("--prolog", "--ask", "X \\= a, X = b").returncode == 1
    assert cilog("--ask", "X \\= a, X = b").returncode == 0


def test_halt_in_a_directive_ends_the_command(tmp_path):
    program = tmp_path / "script.pl"
    program.write_text(":- initialization(main, main).\nmain :- write(hi), nl.\n")
    done = cilog(program, typed="ask write(late).\n")
    assert ("hi\n" in done.stdout, "late" in done.stdout, done.returncode) == (True, False, 0)


def test_the_habits_of_swi_prologs_prompt_work():
    typed = (
        "[user].\nage(ann, ten).\nold(X) :-\n  age(X, A), A > 20.\nend_of_file.\n"
        "trace, age(ann, A).\n\nage(bob, _).\nold(X).\nhelp(append/3).\n"
    )
    done = cilog("--prolog", typed=typed)
    assert "Exit: age(ann, ten)" in done.stdout and "age(bob" not in done.stdout
    assert "user:3:14: error: ten is not a number" in done.stderr
    assert "The goal was: ten>20" in done.stderr
    assert "append(?" in done.stdout


def test_a_term_that_the_input_ends_inside_is_a_syntax_error():
    goal = "read(a), catch(read(_), error(E, _), (print(E), nl)), read(end_of_file)"
    done = cilog("--prolog", "--ask", goal, typed="a. b")
    assert (done.stdout.splitlines()[0], done.returncode) == ("syntax_error(end_of_file)", 0)
