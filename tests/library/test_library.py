"""The library's limits, its choicepoints, and what it does with bad arguments."""

from itertools import islice
from random import Random

import pytest
from queries import TooLong, interpreter, kb_with

from cilog import CilogError, KnowledgeBase, LimitError
from cilog.standard import standard_library
from cilog.syntax.parser import read_term


@pytest.mark.parametrize(
    "goal",
    [
        "between(1, 9, 4)",
        "length([a], _)",
        "length(_, 2)",
        "nth0(1, [a, b, c], _)",
        "nth1(2, _, a)",
        "arg(1, f(a, b), _)",
        "atom_concat(a, _, ab)",
    ],
)
def test_deterministic_modes_tell_the_engine_that_no_choice_is_left(goal):
    name, *arguments = read_term(goal + ".").term
    definition = standard_library().find((name, len(arguments)))
    solutions = definition.run(None, *(arguments[place] for place in definition.inputs))
    assert type(solutions) is list and len(solutions) == 1


@pytest.mark.parametrize(
    "goal", ["numlist(1, N, X)", "length(X, N)", "functor(X, f, N)", "nth0(N, X, a)"]
)
def test_enormous_terms_are_refused(goal):
    with pytest.raises(LimitError):
        next(KnowledgeBase().ask(f"N is 10**30 & {goal}"))


ODD_TERMS = [
    "_",
    "a",
    "''",
    "[]",
    "0",
    "-1",
    "2",
    "55296",
    "1000000000000000000000",
    "2.5",
    "1.0Inf",
    "1.5NaN",
    '"s"',
    "f(_)",
    "a-1",
    "1/0",
    "@<",
    "[a]",
    "[_]",
    "[1,2]",
    "[a|_]",
    "[a|b]",
    "[a-1,b]",
    "[[a]]",
    "[55296]",
    "[f,1]",
    "[1,2.5]",
]


@pytest.mark.filterwarnings("ignore::cilog.CilogWarning")
@pytest.mark.thorough
def test_any_arguments_give_solutions_or_an_error_of_ours():
    program = " ".join(f"odd({n}, {term})." for n, term in enumerate(ODD_TERMS))
    program += " run(Name, Ns) <- maplist(odd, Ns, Terms) & Goal =.. [Name|Terms] & call(Goal)."
    # The interpreter spares each of these many queries a compilation.
    kb, random, solved = kb_with(program, bound=30), Random(1), 0
    library = standard_library()
    for name, arity in library.public_keys():
        if not hasattr(library.find((name, arity)), "run"):
            continue  # it is written in clauses
        if name == "sleep":
            continue  # it would wait for as long as it is told to
        for _ in range(min(40, len(ODD_TERMS) ** arity)):
            picks = [random.randrange(len(ODD_TERMS)) for _ in range(arity)]
            if arity > 1 and random.random() < 0.7:
                picks[-1] = 0  # most results are last
            kb.strategy = interpreter(60)
            try:
                answers = kb.ask("run(Name, Ns)", Name=name, Ns=picks)
                solved += len([str(answer) for answer in islice(answers, 3)])
            except (CilogError, TooLong):
                continue
    assert solved > 300
