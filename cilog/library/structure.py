"""Taking terms apart and building them."""

from collections.abc import Sequence

from cilog.library.declare import builtin
from cilog.library.kinds import check_length, items_of
from cilog.library.signature import refusal
from cilog.terms.model import CONS, Term, Var, make_compound, make_list, new_var
from cilog.terms.walk import copy


def _parts(term: Term) -> tuple[Term, ...]:
    """Return a term's name followed by its arguments."""
    if type(term) is tuple:
        return term
    return (CONS, *term) if type(term) is list else (term,)


def _built(name: Term, arguments: Sequence[Term], predicate: str) -> Term:
    if type(name) is str:
        return make_compound(name, arguments)
    if arguments or type(name) in (Var, tuple, list):
        raise refusal(name, f"{predicate} needs an atom to name the term that it builds")
    return name


@builtin("functor(?Term:term, ?Name:term, ?Arity:count)")
def functor(term: Term, name: Term, arity: int | None) -> tuple[Term, Term, int]:
    """Term has this Name, and Arity arguments. Given only those, it builds a term.

    cilog: ask functor(edge(a, b), Name, Arity) & functor(T, Name, 1).
    Answer: functor(edge(a, b), edge, 2) & functor(edge(_A), edge, 1).
    """
    if type(term) is not Var:
        parts = _parts(term)
        return term, parts[0], len(parts) - 1
    if arity is None:
        raise refusal(term, "functor/3 needs either Term, or both Name and Arity")
    check_length(arity, "functor/3")
    return _built(name, [new_var() for _ in range(arity)], "functor/3"), name, arity


@builtin("arg(?N:int, +Term:compound, ?Argument)", many=True)
def arg(n: int | None, term: Term) -> list[tuple[int, Term]]:
    """Argument is argument number N of Term, counting from 1.

    cilog: ask arg(2, edge(a, b), X).
    Answer: arg(2, edge(a, b), b).
    """
    parts = _parts(term)
    if n is None:
        return list(enumerate(parts[1:], start=1))
    return [(n, parts[n])] if 0 < n < len(parts) else []


@builtin("?Term:term =.. ?List:term")
def univ(term: Term, parts: Term) -> tuple[Term, Term]:
    """List is the name of Term followed by its arguments.

    cilog: ask T =.. [edge, a, b].
    Answer: edge(a, b)=..[edge, a, b].
    """
    if type(term) is not Var:
        return term, make_list(_parts(term))
    if type(parts) is not list:
        raise refusal(parts, "=.. needs either a term, or a list that starts with a name")
    name, *arguments = items_of(parts, "=..", "List")
    return _built(name, arguments, "=.."), parts


@builtin("copy_term(@Term, -Copy)")
def copy_term(term: Term) -> Term:
    """Copy is Term with new variables.

    cilog: ask copy_term(f(X, X), f(a, Y)).
    Answer: copy_term(f(X, X), f(a, a)).
    """
    return copy(term)
