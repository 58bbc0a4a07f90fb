"""The working of `unify` and `consequences`, in words."""

from collections.abc import Iterator
from itertools import groupby

from cilog.session.messages import MAX_GOAL_LENGTH
from cilog.subjects.proofs.bottom_up import Consequences
from cilog.subjects.proofs.model import Consequence
from cilog.subjects.proofs.notation import Notation
from cilog.subjects.proofs.unification import Action, Rewrite, Unification, functor_of
from cilog.terms.clause import Clause
from cilog.terms.model import Term, Var, name_of
from cilog.terms.walk import substitute, variables

MAX_LISTED_OF_UNFINISHED = 50  # atoms, when the fixed point was not reached
MAX_COLUMN = 40  # characters, to which the atoms of a round are padded

Texts = dict[Clause | tuple[Var, Term], str]  # of clauses and of bindings to constants, which recur


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def unification_lines(work: Unification, notation: Notation) -> Iterator[str]:
    """Yield each equation taken, what was done with it and what is left, and then the result."""
    notation = naming(work, notation)
    for number, step in enumerate(work.steps, 1):
        yield from rewrite_lines(number, step, notation)
    yield from unifier_lines(work, notation)


def rewrite_lines(number: int, step: Rewrite, notation: Notation) -> Iterator[str]:
    yield f"{number}. {notation.equations([step.equation])}"
    margin = " " * (len(str(number)) + 2)
    yield margin + _action(step, notation)
    if step.equations and not step.is_failure:
        yield f"{margin}Still to solve: {notation.equations(step.equations)}"


def unifier_lines(work: Unification, notation: Notation) -> Iterator[str]:
    if work.unifier is None:
        yield "The terms do not unify."
    else:
        yield f"Most general unifier: {notation.substitution(work.unifier)}"
        yield f"Common instance: {notation.term(substitute(work.left, dict(work.unifier)))}"


def _action(step: Rewrite, notation: Notation) -> str:
    left, right = (notation.term(side) for side in step.equation)
    match step.action:
        case Action.DELETE:
            return "Delete: the sides are identical."
        case Action.DECOMPOSE:
            return "Decompose: equate the arguments."
        case Action.BIND:
            return f"Bind {left} to {right}, giving {notation.substitution(step.substitution)}."
        case Action.OCCURS:
            return f"Occurs check: {left} occurs in {right}, so no finite term is both."
    first, second = (_symbol(side, notation) for side in step.equation)
    return f"Clash: {first} is not {second}."


def _symbol(term: Term, notation: Notation) -> str:
    name, arguments = functor_of(term)
    if type(term) is list:
        return "a list with a first item"
    return f"{notation.term(name)}/{len(arguments)}" if arguments else notation.term(name)


def naming(work: Unification, notation: Notation) -> Notation:
    """Name every variable, even a lone `_`, which may be mentioned again."""
    names: dict[Var, str] = {}
    both = variables(("both", work.left, work.right))
    Notation(names=names).term(("twice", *both * 2), limit=10**9)
    return notation._replace(names=names)


def consequence_lines(found: Consequences) -> Iterator[str]:
    """Yield each round's atoms, each with its clause, and then whether there are others."""
    atoms = found.atoms[: MAX_LISTED_OF_UNFINISHED if found.limit else None]
    has_strata = bool(atoms) and atoms[-1].stratum > 1
    written = Texts()
    for (stratum, number), group in groupby(atoms, lambda one: (one.stratum, one.round)):
        yield f"Round {number}{f', in stratum {stratum}' * has_strata}:"
        rows = [consequence_row(one, written) for one in group]
        width = min(MAX_COLUMN, max(len(atom) for atom, _ in rows))
        yield from (f"  {atom:{width}}  {reason}" for atom, reason in rows)
    if len(atoms) < len(found.atoms):
        yield f"  ... and {len(found.atoms) - len(atoms):,} more"
    yield from ending_lines(found)


def ending_lines(found: Consequences) -> Iterator[str]:
    if found.limit is None:
        yield f"Nothing more follows: the fixed point has {counted(len(found.atoms), 'atom')}."
        return
    yield f"Stopped short of the fixed point: {found.limit}."
    yield "These atoms do follow, but so may others. The model may be infinite."


def consequence_row(one: Consequence, written: Texts) -> tuple[str, str]:
    """Return an atom and the reason for it."""
    clause = one.clause
    notation = Notation.of(clause.language)
    if not clause.body:
        return notation.term(one.atom), "a fact"
    if clause not in written:
        written[clause] = notation.term(clause.as_term(), MAX_GOAL_LENGTH)
    notation = notation._replace(names={})
    pairs = []
    for pair in one.substitution:
        if name_of(pair[0]) == "_":
            continue
        if type(pair[1]) not in (str, int):
            pairs.append(notation.binding(*pair))
            continue
        if pair not in written:
            written[pair] = notation.binding(*pair)
        pairs.append(written[pair])
    values = f" with {{{', '.join(pairs)}}}" if pairs else ""
    return notation.term(one.atom), f"by {written[clause]}{values}"
