"""What the library does beyond Prolog: privacy, replacement, limits and bad arguments."""

from itertools import islice
from random import Random

import pytest
from random_programs import prover_for

from cilog.engine.protocol import Builtin
from cilog.errors import CilogError, LimitError
from cilog.library import catalog
from cilog.library.catalog import StandardLibrary
from cilog.standard import standard_library
from cilog.syntax.parser import read_term
from cilog.terms.walk import copy


def test_files_are_parsed_only_when_needed(monkeypatch):
    parsed = set()
    clause_from = catalog.clause_from

    def recording(term, source, offset):
        parsed.add(source.name)
        return clause_from(term, source, offset)

    monkeypatch.setattr(catalog, "clause_from", recording)
    library = StandardLibrary()
    assert library.documentation() and library.find(("is", 2)) and not parsed
    assert library.find(("maplist", 2)) and parsed == {"lib/apply.cil"}


@pytest.mark.parametrize("key", [("same_length", 2), ("bags", 2), ("unprovable", 1)])
def test_private_predicates_are_for_the_library_alone(kb, key):
    assert kb.database.meaning(key) is None
    assert kb.database.meaning(key, in_library=True) is not None


def test_library_keeps_its_own_while_goals_reach_the_users(kb):
    kb.tell("member(mine, _). sort(_, mine). select(mine, _, _).")
    assert kb.values("setof(A, member(A, [b]), X).") == ["[mine]"]
    assert kb.values("memberchk(X, [b]).") == ["b"]
    assert kb.values("permutation([a], X).") == ["[a]"]
    assert kb.values("maplist(sort, [a], X).") == ["[mine]"]


def test_local_variables_of_a_negation_do_not_split_bags(kb):
    kb.tell("e(a, 1). n(a). n(b). n(c).")
    assert kb.values("bagof(N, (n(N) & ~e(N, _)), X).") == ["[b, c]"]


def test_bagof_keeps_a_waiting_difference(kb):
    query = "bagof(A, (member(A, [1, 2]) & K \\= a), L) & member(K, [a, b]) & X = K-L."
    assert kb.values(query) == ["b-[1, 2]"]


def test_caret_hides_a_variable_without_brackets_round_the_conjunction(kb):
    assert kb.values("setof(A, K^member(K-A, [a-2, b-1, c-0]) & A > 0, X).") == ["[1, 2]"]


def test_no_list_has_a_negative_length_or_index(kb):
    assert kb.values("length(X, -1) ; nth0(-1, [a], X).") == []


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


def test_long_lists(kb):
    query = (
        "numlist(1, 50000, _A) & reverse(_A, _B) & append(_A, _B, _C) & sort(_C, _D) & "
        "last(_D, L) & length(_C, N) & nth1(50001, _C, E) & sum_list(_D, S) & X = [L, N, E, S]."
    )
    assert kb.values(query) == ["[50000, 100000, 50000, 1250025000]"]


@pytest.mark.parametrize(
    "goal", ["numlist(1, N, X)", "length(X, N)", "functor(X, f, N)", "nth0(N, X, a)"]
)
def test_enormous_terms_are_refused(kb, goal):
    with pytest.raises(LimitError):
        kb.values(f"N is 10**30 & {goal}.")


def test_random_choices_cover_their_range(kb):
    def seen(goal):
        return kb.values(f"setof(A, I^(between(1, 200, I) & {goal}), X).")

    assert seen("random_between(1, 3, A)") == seen("A is 1 + random(3)") == ["[1, 2, 3]"]
    assert seen("random_member(A, [a, b])") == ["[a, b]"]
    assert seen("random_permutation([a, b], A)") == ["[[a, b], [b, a]]"]


ODD_TERMS = (
    "odd(_, a, '', [], 0, -1, 2, 55296, 1000000000000000000000, 2.5, 1.0Inf, 1.5NaN, \"s\", f(_), "
    "a-1, 1/0, @<, [a], [_], [1, 2], [a|_], [a|b], [a-1, b], [[a]], [55296], [f, 1], [1, 2.5])."
)


def test_any_arguments_give_solutions_or_an_error_of_ours():
    library, random = standard_library(), Random(1)
    terms = read_term(ODD_TERMS).term[1:]
    prover, solved = prover_for(""), 0
    prover.write = str.encode
    context = prover.query("true").stepping().attempt
    for definition in map(library.find, library.public_keys()):
        for _ in range(300 if isinstance(definition, Builtin) else 0):
            arguments = [copy(random.choice(terms)) for _ in definition.inputs]
            try:
                found = definition.run(context, *arguments)
                solutions = list(islice(found, 3)) if definition.many else [found]
            except CilogError:
                continue
            for solution in filter(None, solutions):
                assert len(solution) == len(definition.outputs)
                assert all(part is not None and type(part) is not float for part in solution)
                solved += 1
    assert solved > 1000
