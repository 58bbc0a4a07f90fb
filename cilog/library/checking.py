"""Checks a program's own arguments, and raises ISO's errors for it."""

from collections.abc import Callable

from cilog.engine.arithmetic import evaluate
from cilog.errors import GoalError
from cilog.library.arguments import is_nil, items_of, read_signature, refusal, shown
from cilog.library.declare import DeclaredBuiltin, also, builtin
from cilog.terms.model import Float, Term, Text, Var, deref, has_functor, is_callable, split_list
from cilog.terms.walk import identical, is_ground, variables

ITEM_TYPES = {"chars": "char", "codes": "code", "list": "any", "proper_list": "any"}


def _is_text(term: Term) -> bool:
    return type(term) in (str, Text) or has_type("chars", term) or has_type("codes", term)


TYPES: dict[str, Callable[[Term], bool]] = {
    "any": lambda term: True,
    "var": lambda term: type(term) is Var,
    "nonvar": lambda term: type(term) is not Var,
    "ground": is_ground,
    "atom": lambda term: type(term) is str and not is_nil(term),
    "atomic": lambda term: type(term) not in (Var, tuple, list),
    "callable": lambda term: is_callable(term) or type(term) is list,
    "compound": lambda term: type(term) in (tuple, list),
    "number": lambda term: type(term) in (int, Float),
    "float": lambda term: type(term) is Float,
    "integer": lambda term: type(term) is int,
    "rational": lambda term: type(term) is int,
    "nonneg": lambda term: type(term) is int and term >= 0,
    "positive_integer": lambda term: type(term) is int and term > 0,
    "negative_integer": lambda term: type(term) is int and term < 0,
    "boolean": lambda term: type(term) is str and term in ("true", "false"),
    "string": lambda term: type(term) is Text,
    "char": lambda term: type(term) is str and len(term) == 1,
    "code": lambda term: type(term) is int and 0 <= term <= 0x10FFFF,
    "text": _is_text,
    "pair": lambda term: has_functor(term, "-", 2),
    "list_or_partial_list": lambda term: is_nil(end := split_list(term)[1]) or type(end) is Var,
}


def _item_type(kind: Term) -> Term | None:
    if has_functor(kind, "list", 1) or has_functor(kind, "list_of", 1):
        return deref(kind[1])
    return ITEM_TYPES.get(kind) if type(kind) is str else None


def _fits(kind: Term, term: Term) -> bool:
    if type(kind) is str and kind in TYPES:
        return TYPES[kind](term)
    if has_functor(kind, "oneof", 1):
        return any(identical(term, one) for one in items_of(kind[1], "oneof/1", "its argument"))
    if has_functor(kind, "between", 2):
        allowed = (int,) if all(type(deref(end)) is not Float for end in kind[1:]) else (int, Float)
        return type(term) in allowed and evaluate(kind[1]) <= evaluate(term) <= evaluate(kind[2])
    error = refusal(kind, "a type such as integer, atom or list(atom) is needed")
    if type(kind) is not Var:
        error.formal = ("existence_error", "type", kind)
    raise error


def _misfit(kind: Term, term: Term) -> tuple[Term, Term] | None:
    """Return the first part of a term that is not of its type, with that type."""
    pending = [(kind, term)]
    while pending:
        kind, term = pending.pop()
        if (item_type := _item_type(kind)) is not None:
            items, end = split_list(term)
            if not is_nil(end):
                return kind, end if type(end) is Var else term
            pending += ((item_type, item) for item in reversed(items))
        elif not _fits(kind, term):
            return kind, term
    return None


def has_type(kind: Term, term: Term) -> bool:
    """Say whether a dereferenced term is of a type."""
    return _misfit(kind, term) is None


@builtin("must_be(+Type, @Term)")
def must_be(kind: Term, term: Term) -> bool:
    """Term is of this Type. If it is not, `must_be` raises an error and `is_of_type` fails. A type
    is the name of a type test, or nonneg, positive_integer, boolean, pair, char, chars, codes,
    text, list, list(Type), between(Low, High) or oneof(List).

    cilog: ask must_be(list(integer), [1]) & is_of_type(nonneg, -1).
    No.
    """
    if (misfit := _misfit(kind, term)) is None:
        return True
    kind, term = misfit
    if identical(kind, "var"):
        message = f"must_be/2 needs a variable with no value, but got {shown(term)}"
        raise GoalError(message, formal=("uninstantiation_error", term))
    culprit = variables(term)[0] if identical(kind, "ground") else term
    raise refusal(culprit, f"must_be/2 needs a term of the type {shown(kind)}", of_type=kind)


is_of_type = also(must_be, "is_of_type(+Type, @Term)", has_type)


def _raiser(signature: str, message: str) -> DeclaredBuiltin:
    read = read_signature(signature)
    name, arity = read.key

    def throw(*parts: Term) -> bool:
        formal = name if name == "instantiation_error" else (name, *parts)
        if name == "existence_error" and identical(parts[0], "matching_rule"):
            repair = "A head before => must match the call without binding it."
            raise GoalError(f"no rule applies to {shown(parts[1])}", repair, formal)
        raise GoalError(message.format(*map(shown, parts)), formal=formal)

    goal = f"{name}({', '.join('abc'[:arity])})"
    text = (
        "Raises the ISO error of this name, which `catch/3` sees as `error(Error, Context)`.\n\n"
        f"cilog: ask catch({goal}, error(_, _), writeln(caught)) & fail.\ncaught"
    )
    return DeclaredBuiltin(read, throw, text, None)


raisers = [
    _raiser("type_error(@Type, @Term)", "a term of the type {} was needed, but {} was given"),
    _raiser("domain_error(@Domain, @Term)", "a term in the domain {} was needed, but {} was given"),
    _raiser("existence_error(@Kind, @Term)", "there is no {} {}"),
    _raiser("permission_error(@Action, @Kind, @Term)", "it is not permitted to {} the {} {}"),
    _raiser("instantiation_error(@Term)", "{} is not known well enough yet"),
    _raiser("uninstantiation_error(@Term)", "a variable was needed, but {} was given"),
    _raiser("resource_error(@Resource)", "there is not enough {}"),
    _raiser("representation_error(@Limit)", "a value is past the limit {}"),
    _raiser("syntax_error(@Cause)", "some text cannot be read: {}"),
]
