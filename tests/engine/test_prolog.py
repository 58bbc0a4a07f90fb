"""On random programs with cut, negation, catch and assert, both engines and swipl agree."""

import shutil
import subprocess
from io import StringIO
from pathlib import Path
from random import Random

import pytest
from queries import interpreter
from sweeps import slow

from cilog import KnowledgeBase

pytestmark = pytest.mark.filterwarnings("ignore::cilog.CilogWarning")

# It prints each answer, then how the query ended. The context of an error is left out.
DRIVER = r"""
:- dynamic(f/1).
report(G) :-
    retractall(f(_)), assertz(f(a)), assertz(f(1)),
    catch((G, shown(G), fail ; write(end)), Ball, ball(Ball)), findall(X, f(X), Xs), shown(Xs), nl.
ball(error(Formal, _)) :- !, shown(Formal).
ball(Ball) :- shown(Ball).
shown(T) :- var(T), !, write('_ ').
shown(T) :- T =.. [Name|Arguments], write(Name), write(' '), shown_all(Arguments).
shown_all([]).
shown_all([T|Ts]) :- shown(T), shown_all(Ts).
"""


class Writer:
    """A predicate calls only those after it, so every program ends."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.level = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def term(self):
        return self.pick("X", "X", "Y", "Y", "Z", "_", "a", "b", "1", "2", "g(W)", "[a]")

    def simple(self):
        one, two, variable = self.term(), self.term(), self.pick("X", "Y", "Z")
        later = f"p{self.random.randint(self.level + 1, 4)}({one}, {two})"
        return self.pick(
            *[later] * 6,
            *["!"] * 3,
            *("true", "fail", f"{variable} = {one}", f"{variable} \\= {one}", f"{one} == {two}"),
            *(f"member({variable}, [a, 1, 2])", f"var({variable})", f"f({one})"),
            *(f"write({self.pick('u', 'v', 'w')})", f"throw({self.pick('a', 'b', 'g(X)')})"),
            *(f"{variable} is {self.pick('X + 1', '1 / 0', 'a', 'Y * 2')}", f"{variable} > 1"),
            *(f"assertz(f({one}))", f"asserta(f({two}))", f"retract(f({one}))"),
            *(f"assertz((f({one}) :- !, write(r)))", f"dif({variable}, {self.pick('a', '1')})"),
        )

    def goal(self, depth):
        if not depth or self.random.random() < 0.65:
            return self.simple()
        one, two, three = (self.body(depth - 1) for _ in range(3))
        return self.pick(
            *(f"({one} ; {two})", f"({one} -> {two} ; {three})", f"({one} -> {two})"),
            *(f"({one} *-> {two} ; {three})", f"\\+ ({one})", f"call(({one}))", f"once(({one}))"),
            f"catch(({one}), {self.pick('a', '_', 'g(Z)', 'error(type_error(_, _), _)')}, ({two}))",
            f"findall({self.pick('a', 'V')}, (member(V, [1, 2]), {one}), Z)",
        )

    def body(self, depth=2):
        return ", ".join(self.goal(depth) for _ in range(self.pick(1, 1, 2, 2, 3)))

    def program(self):
        clauses = ["p4(a, 1).", "p4(b, 2).", "p4(1, _)."]
        for self.level in range(4):
            for _ in range(self.pick(1, 2, 3, 3, 4)):
                head = f"p{self.level}({self.term()}, {self.term()})"
                clauses.append(
                    f"{head}." if self.random.random() < 0.2 else f"{head} :- {self.body()}."
                )
        queries = ", ".join(
            f"report(p{n}({a}))" for n in range(3) for a in ("_, _", "a, _", "1, 2")
        )
        return "\n".join([DRIVER, *clauses, f"main :- {queries}.\n"])


def ours(path, strategy="depth_first"):
    written = StringIO()
    kb = KnowledgeBase(output=written, strategy=strategy)
    kb.load(path)
    assert kb.ask("main")
    return written.getvalue()


def saved(folder, seed):
    path = Path(folder, f"random{seed}.pl")
    path.write_text(Writer(seed).program())
    return path


@pytest.mark.parametrize("seeds", [range(6), slow(range(6, 150))])
def test_the_engines_agree(seeds, tmp_path):
    for seed in seeds:
        path = saved(tmp_path, seed)
        assert ours(path) == ours(path, interpreter(10**7)), path.read_text()


@pytest.mark.thorough
@pytest.mark.skipif(not shutil.which("swipl"), reason="needs SWI-Prolog")
def test_swipl_agrees(tmp_path):
    for seed in range(200):
        path = saved(tmp_path, seed)
        command = ["swipl", "-q", "-g", "main", "-t", "halt", path]
        theirs = subprocess.run(command, capture_output=True, text=True, timeout=60).stdout
        assert ours(path) == theirs, path.read_text()
