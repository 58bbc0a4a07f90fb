"""Tests of what a term is now. They never wait for a variable to get a value."""

from cilog.library.declare import builtin
from cilog.library.kinds import is_nil
from cilog.terms.model import Float, Term, Text, Var, is_callable, split_list
from cilog.terms.walk import is_ground


@builtin("var(@Term)")
def var(term: Term) -> bool:
    """Term is a variable with no value yet.

    cilog: ask var(X).
    Answer: var(X).
    """
    return type(term) is Var


@builtin("nonvar(@Term)")
def nonvar(term: Term) -> bool:
    """Term has a value, though there may be variables inside it.

    cilog: ask nonvar(f(X)).
    Answer: nonvar(f(X)).
    """
    return type(term) is not Var


@builtin("ground(@Term)")
def ground(term: Term) -> bool:
    """Term has no variable without a value, anywhere inside it.

    cilog: ask ground(f(X)).
    No.
    """
    return is_ground(term)


@builtin("atom(@Term)")
def atom(term: Term) -> bool:
    """Term is an atom. The empty list counts as one.

    cilog: ask atom(pear).
    Answer: atom(pear).
    """
    return type(term) is str


@builtin("number(@Term)")
def number(term: Term) -> bool:
    """Term is an integer or a float. An expression is neither.

    cilog: ask number(1+2).
    No.
    """
    return type(term) is int or type(term) is Float


@builtin("integer(@Term)")
def integer(term: Term) -> bool:
    """Term is an integer.

    cilog: ask integer(3.0).
    No.
    """
    return type(term) is int


@builtin("float(@Term)")
def is_float(term: Term) -> bool:
    """Term is a float.

    cilog: ask float(3.0).
    Answer: float(3.0).
    """
    return type(term) is Float


@builtin("string(@Term)")
def string(term: Term) -> bool:
    """Term is a string, written in double quotes.

    cilog: ask string("pear").
    Answer: string("pear").
    """
    return type(term) is Text


@builtin("atomic(@Term)")
def atomic(term: Term) -> bool:
    """Term is an atom, a number or a string.

    cilog: ask atomic(3).
    Answer: atomic(3).
    """
    return type(term) not in (Var, tuple, list)


@builtin("compound(@Term)")
def compound(term: Term) -> bool:
    """Term has arguments. A list with an item in it is compound.

    cilog: ask compound(f(a)).
    Answer: compound(f(a)).
    """
    return type(term) is tuple or type(term) is list


@builtin("callable(@Term)")
def can_be_called(term: Term) -> bool:
    """Term has the form of a goal: an atom or a compound term, but not a list.

    cilog: ask callable(likes(ann, bob)).
    Answer: callable(likes(ann, bob)).
    """
    return is_callable(term)


@builtin("is_list(@Term)")
def is_list(term: Term) -> bool:
    """Term is a list that is known to its end.

    cilog: ask is_list([a|Rest]).
    No.
    """
    return is_nil(split_list(term)[1])
