"""Finds where a goal and the head of a clause part company, and guesses the slip behind it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from cilog.syntax.operators import ARGUMENT_PRIORITY
from cilog.syntax.printer import format_clause, format_term
from cilog.terms.clause import Clause, Language
from cilog.terms.model import NIL, Float, Term, Text, Var, arguments_of, deref
from cilog.terms.unify import Bindings, unifiable
from cilog.terms.walk import copy, is_ground

MAX_TERM_LENGTH = 200  # characters
MAX_NAME_LENGTH = 40
MAX_VALUES = 4
MAX_ARGUMENTS_TO_SWAP = 6
ARITHMETIC = ("+", "-", "*", "/", "//", "mod")


@dataclass(frozen=True, eq=False)
class Mismatch:
    """The first argument of a goal that a head does not match, and the parts of it that clash."""

    clause: Clause
    argument: int  # counted from 1
    needed: Term
    got: Term
    is_inside: bool  # the clash is in a part of the argument
    count: int  # of the arguments that do not match


def shown(term: Term) -> str:
    """Return a term as text of a readable length."""
    return format_term(term, limit=MAX_TERM_LENGTH)


def joined(goals: Iterable[Term], language: Language) -> str:
    """Return goals as a conjunction is written in a language."""
    texts = (format_term(goal, priority=ARGUMENT_PRIORITY, limit=MAX_TERM_LENGTH) for goal in goals)
    return (", " if language is Language.PROLOG else " & ").join(texts)


def cited(clause: Clause) -> str:
    """Return a clause, with its file and line if it came from a file."""
    text = (
        format_clause(clause)
        if clause.as_written() is not clause.head
        else f"{shown(clause.head)}."
    )
    return text + place_of(clause)


def place_of(clause: Clause) -> str:
    """Return a clause's file and line, to end a line with; nothing if it was typed."""
    at = clause.position
    return f"  ({at.file}:{at.line})" if at and clause.origin.file else ""


def mismatch(goal: Term, clause: Clause) -> Mismatch | None:
    """Compare a goal with a clause's head, and bind nothing. None means that they unify."""
    bindings, clashes = Bindings(), []
    pairs = zip(arguments_of(copy(clause.head)), arguments_of(goal), strict=True)
    for number, (needed, got) in enumerate(pairs, 1):
        mark = len(bindings.trail)
        if clash := _clash(needed, got, bindings):
            clashes.append((number, *clash))
            bindings.undo(mark)
    bindings.undo(0)
    return Mismatch(clause, *clashes[0], len(clashes)) if clashes else None


def _clash(needed: Term, got: Term, bindings: Bindings) -> tuple[Term, Term, bool] | None:
    pending = [(needed, got, False)]
    while pending:
        needed, got, is_inside = pending.pop()
        needed, got = deref(needed), deref(got)
        if needed is not got and _have_one_functor(needed, got):
            parts = zip(reversed(needed), reversed(got), strict=True)
            pending += ((left, right, True) for left, right in parts)
        elif not bindings.unify(got, needed):
            return needed if type(needed) is Var else copy(needed), got, is_inside
    return None


def _have_one_functor(left: Term, right: Term) -> bool:
    if type(left) is tuple and type(right) is tuple:
        return bool(left[0] == right[0] and len(left) == len(right))
    return type(left) is list and type(right) is list


def nearest(mismatches: Sequence[Mismatch]) -> list[Mismatch]:
    """Return those that come closest to matching. They all clash in the same argument."""

    def distance(found: Mismatch) -> tuple[int, bool, int, bool]:
        return found.count, not _is_misspelt(found), -found.argument, not found.is_inside

    distances = [distance(found) for found in mismatches]
    least = min(distances)
    return [found for found, its in zip(mismatches, distances, strict=True) if its == least]


def needs(mismatches: Sequence[Mismatch]) -> str:
    """Return `needs ... here and got ...` for some clashes in one argument."""
    first = mismatches[0]
    if Var in (type(first.needed), type(first.got)):
        return "would need a term that contains itself here"
    got = shown(first.got)
    values = [*dict.fromkeys(_kind(m.needed, m.got) for m in mismatches if shown(m.got) == got)]
    if len(values) > MAX_VALUES:
        values[MAX_VALUES - 1 :] = ["another of its values"]
    wanted = " or ".join(filter(None, [", ".join(values[:-1]), values[-1]]))
    return f"needs {wanted} here and got {got}"


def _kind(needed: Term, got: Term) -> str:
    if is_list(needed) and not is_list(got):
        return "a list"
    return "a list with an item in it" if type(needed) is list and is_list(got) else shown(needed)


def is_list(term: Term) -> bool:
    """Say whether a dereferenced term is `[]` or a list cell."""
    return type(term) is list or (type(term) is str and term == NIL)


def is_arithmetic(term: Term) -> bool:
    """Say whether a dereferenced term looks like a sum that was meant to be worked out."""
    return type(term) is tuple and len(term) == 3 and term[0] in ARITHMETIC


def look_alikes(left: Term, right: Term) -> Iterator[str]:
    """Say so if two terms differ only in kind, as a number and a sum do."""
    for one, other in ((left, right), (right, left)):
        if type(one) in (int, Float) and is_arithmetic(other):
            yield f'{shown(other)} was never worked out: only "is" does arithmetic, not "=".'
        elif type(one) is int and type(other) is Float and one == other.value:
            yield "An integer never unifies with a float. =:= compares their values."
        elif type(one) is Text and type(other) is str and one.value == other:
            yield "Double quotes make a string, which is not the atom of the same letters."


def slips(found: Mismatch) -> Iterator[str]:
    """Yield the likely causes of one clash."""
    needed, got = found.needed, found.got
    yield from look_alikes(needed, got)
    if _is_misspelt(found):
        yield f"Is one of {shown(got)} and {shown(needed)} a misspelling of the other?"
    elif type(needed) is list and type(got) is not Var and not is_list(got):
        wrapped = got
        while type(needed) is list:
            wrapped, needed = [wrapped, NIL], needed[0]
        yield f"Did you mean {shown(wrapped)} in place of {shown(got)}?"
    elif type(got) is list and unifiable(got, [needed, NIL]):
        yield f"{shown(got)} is a list of one item, which is not the same as {shown(needed)}."


def swaps(goal: Term, clauses: Sequence[Clause]) -> Iterator[str]:
    """Say so if a goal would match a fact with two of its arguments swapped."""
    arity = min(len(arguments_of(goal)), MAX_ARGUMENTS_TO_SWAP)
    for first, second in combinations(range(1, arity + 1), 2):
        parts = list(goal)
        parts[first], parts[second] = parts[second], parts[first]
        # Variables on both sides would match either way round, which is no evidence.
        is_definite = is_ground(parts[first]) and is_ground(parts[second])
        for clause in clauses:
            if (is_definite or clause.is_row) and unifiable(tuple(parts), copy(clause.head)):
                other_way = f"The other way round, it matches {shown(clause.head)}."
                yield f"Are arguments {first} and {second} swapped? {other_way}"
                return


def _is_misspelt(found: Mismatch) -> bool:
    needed, got = found.needed, found.got
    if type(needed) is tuple and type(got) is tuple and len(needed) == len(got):
        needed, got = needed[0], got[0]
    return type(needed) is str and type(got) is str and are_alike(needed, got)


def are_alike(needed: str, got: str) -> bool:
    """Say whether one name could be a misspelling of another."""
    from difflib import SequenceMatcher

    if max(len(needed), len(got)) > MAX_NAME_LENGTH:
        return False
    if needed.rstrip("0123456789") == got.rstrip("0123456789"):
        return False  # room1 and room2 are two things
    likeness = SequenceMatcher(None, needed.lower(), got.lower())
    return likeness.quick_ratio() >= 0.75 and (
        likeness.ratio() >= 0.75 or sorted(needed) == sorted(got)
    )
