"""Minimal explanations, conflicts and diagnoses, worked out from what answers assume."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from cilog.engine.outcomes import Answer, Outcome
from cilog.engine.query import Query
from cilog.errors import GoalError, LimitError
from cilog.subjects.abduction.assumptions import Nogood
from cilog.subjects.abduction.hitting_sets import minimal_hitting_sets
from cilog.syntax.printer import format_term
from cilog.terms.model import Term, Var, make_list
from cilog.terms.order import sort_terms
from cilog.terms.unify import unifiable
from cilog.terms.walk import copy, is_ground, variables, variant_key

MAX_PROOFS = 100_000


@dataclass
class Proofs:
    """The distinct answers to one query, with no nogood applied."""

    query: Query
    _answers: dict[Hashable, Answer] = field(default_factory=dict)
    _count: int = 0

    @classmethod
    def of(cls, goal: Term, start: Callable[[Term], Query]) -> "Proofs":
        query = start(goal)
        query.log.state["nogoods"] = ()
        return cls(query)

    @property
    def answers(self) -> list[Answer]:
        return list(self._answers.values())

    def add(self, answer: Answer) -> None:
        self._count += 1
        if self._count > MAX_PROOFS:
            goal = format_term(self.query.goal, limit=200)
            raise LimitError(f"{goal} has more than {MAX_PROOFS:,} proofs to compare")
        self._answers.setdefault(answer.variant_key(), answer)

    def gather(self) -> Outcome:
        """Take every answer, and return how the search ended."""
        while isinstance(outcome := self.query.next(), Answer):
            self.add(outcome)
        return outcome


def minimal_conflicts(proofs_of_false: Iterable[Answer]) -> list[Nogood]:
    """Return the assumptions that prove `false` and include no others that do, smallest first."""
    return [Nogood(one.assuming, one.waiting) for one in _minimal(proofs_of_false)]


def minimal_explanations(answers: Iterable[Answer], conflicts: Sequence[Nogood]) -> list[Answer]:
    """Return the answers that hold no conflict and assume no more than they must."""
    return [
        answer
        for answer in _minimal(answers)
        if not any(_covers(one.terms, one.provided, answer) for one in conflicts)
    ]


def minimal_diagnoses(conflicts: Sequence[Nogood]) -> Iterator[list[Term]]:
    """Yield the least sets of assumptions to give up so that no conflict is left."""
    atoms = [atom for conflict in conflicts for atom in conflict.terms]
    for atom in atoms:
        if not is_ground(atom):
            raise GoalError(
                f"a conflict assumes {format_term(atom, limit=200)}, which has a variable, "
                "so no list can name all that is wrong",
                "In the rules for false, give the variable a value, as in component(C) & ok(C).",
            )
    atoms = sort_terms(atoms, unique=True)
    numbers = {variant_key(atom): number for number, atom in enumerate(atoms)}
    sets = [frozenset(numbers[variant_key(atom)] for atom in one.terms) for one in conflicts]
    return ([atoms[number] for number in chosen] for chosen in minimal_hitting_sets(sets))


def _minimal(answers: Iterable[Answer]) -> list[Answer]:
    """Drop each answer that follows from another, and sort the rest by size."""
    found = [*map(_without_idle_conditions, answers)]
    ranks = [("rank", len(one.assuming), one.goal, make_list(one.assuming)) for one in found]
    ground: dict[Hashable, list[frozenset[Hashable]]] = {}  # what is kept, for each goal
    general: list[Answer] = []
    kept: list[Answer] = []
    for answer in sort_terms(found, by=ranks):
        atoms = frozenset(map(variant_key, answer.assuming))
        rivals = ground.setdefault(variant_key(answer.goal), [])
        if any(rival <= atoms for rival in rivals) or any(_implies(g, answer) for g in general):
            continue
        if is_ground(make_list(_parts(answer))):
            rivals.append(atoms)
        else:
            kept = [one for one in kept if not _implies(answer, one)]
            general.append(answer)
        kept.append(answer)
    return kept


def _parts(answer: Answer) -> tuple[Term, ...]:
    return (("$goal", answer.goal), *answer.assuming, *answer.waiting)


def _implies(general: Answer, other: Answer) -> bool:
    return _covers((("$goal", general.goal), *general.assuming), general.waiting, other)


def _covers(terms: tuple[Term, ...], provided: tuple[Term, ...], answer: Answer) -> bool:
    """Say whether an answer holds an instance of some terms, and makes their `\\=` goals true."""
    parts = _parts(answer)
    if Nogood(terms, provided).is_among(parts):
        return True
    mirrored = [(goal[0], goal[2], goal[1]) for goal in answer.waiting if _is_disequality(goal)]
    return bool(provided) and Nogood((*terms, *provided)).is_among([*parts, *mirrored])


def _is_disequality(goal: Term) -> bool:
    return goal[0] in ("\\=", "dif")


def _without_idle_conditions(answer: Answer) -> Answer:
    """Drop each `\\=` that a variable found nowhere else in the answer can always satisfy."""
    if not answer.waiting:
        return answer
    used = set(variables(("used", answer.goal, *answer.assuming)))
    values: dict[Var, Term] = {
        variable: variable if variable in used else ("$other", number)
        for number, variable in enumerate(variables(make_list(answer.waiting)))
    }
    waiting = tuple(
        goal
        for goal in answer.waiting
        if not _is_disequality(goal) or unifiable(*copy(goal, values)[1:])
    )
    return Answer(answer.goal, answer.values, waiting, answer.assuming)
