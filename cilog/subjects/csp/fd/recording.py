"""Records each propagation of a replay, with the domains that it leaves, for `show`."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum

from cilog.errors import LimitError
from cilog.pictures.scene import MAX_STEPS
from cilog.session.subject import Replay
from cilog.subjects.csp.fd.changes import Choice, Wipeout, representative
from cilog.subjects.csp.fd.domains import INTEGERS, Domain, complement, intersection
from cilog.subjects.csp.fd.names import Candidates, Place, in_scope
from cilog.subjects.csp.fd.store import Constraint, Store
from cilog.terms.model import Term, Var, deref, name_of, new_var
from cilog.terms.walk import copy, variables

MAX_VARIABLES = 2_000
MAX_CONSTRAINTS = 10_000


class Kind(Enum):
    POST = "post"
    CHOOSE = "choose"
    UNIFY = "unify"
    REQUIRE = "require"  # a better objective
    SOLVED = "solved"
    IMPROVED = "best so far"
    EXHAUSTED = "no choices are left to try"


@dataclass(eq=False)
class Round:
    """One propagation. Its terms hold stand-ins, which no binding changes, for the variables."""

    kind: Kind
    goal: Term  # the constraint or the choice; for an improvement, its cost
    parent: Round | None  # the one before it on its branch
    domains: dict[Var, Domain] = field(default_factory=dict)
    posted: Constraint | None = None
    removals: list[tuple[Var, Domain, Constraint]] = field(default_factory=list)
    is_failure: bool = False
    emptied: Var | None = None
    culprit: Constraint | None = None
    tie: tuple[str, list[Var]] | None = None  # the selection, and the variables it liked best

    @property
    def is_quiet(self) -> bool:
        before = self.parent.domains if self.parent else {}
        is_same = all(before.get(v, INTEGERS) == domain for v, domain in self.domains.items())
        return self.kind is Kind.POST and is_same and not self.is_failure


class Recording:
    """Observes a store. A variable that its first constraint binds is plain arithmetic: it is
    left out, and so is a round that concerns no other.
    """

    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self.rounds: list[Round] = []
        self.goals: dict[Constraint, Term] = {}
        self.candidates: dict[Var, Candidates] = {}  # for the name of each stand-in that is drawn
        self.matrix: Place | None = None  # the first list of lists to hold one of them
        self.solutions: dict[int, Round] = {}  # the last labelling before each answer
        self.is_full = False  # after which only solutions are recorded
        self._tie: tuple[str, list[Var]] | None = None
        self._stand_ins: dict[Var, Var] = {}  # by origin
        self._drawn: dict[Var, Var] = {}  # some of those
        self._steps = 0

    def began(self, store: Store, cause: Constraint | Choice) -> None:
        if self.is_full:
            if self._replay.seeks_answer:
                return
            self._give_up()
        parent = store.bindings.state.get(Recording)
        self._cause, self._new = cause, {}
        if isinstance(cause, Choice):
            value = self._snapshot(store, cause.value)
            goal: Term = (cause.relation, self._stand_in(store, cause.variable), value)
            self._round = Round(Kind(cause.verb), goal, parent, tie=self._tie)
            self._tie = None
            return
        goal = self.goals.setdefault(cause, self._snapshot(store, cause.goal))
        self._round = Round(Kind.POST, goal, parent, posted=cause)
        if new := [v for v in variables(cause.goal) if store.origins.get(v, v) not in self._drawn]:
            names = in_scope(self._replay.search.state.resolvent[0])
            self._new = {v: names.get(v) or Candidates(name_of(v)) for v in new}

    def narrowed(self, store: Store, variable: Var, old: Domain, new: Domain) -> None:
        if store.active and variable in store.origins and not self.is_full:
            removed = intersection(old, complement(new))
            self._round.removals.append((self._stand_in(store, variable), removed, store.active))

    def ended(self, store: Store, wipeout: Wipeout | None) -> None:
        if self.is_full:
            return
        latest = self._round
        for variable, candidates in self._new.items():
            if variable in store.origins and (wipeout or type(deref(variable)) is Var):
                stand_in = self._drawn[store.origins[variable]] = self._stand_in(store, variable)
                self.candidates[stand_in] = candidates
                if not self.matrix and (item := candidates.item) and len(item.path) == 2:
                    self.matrix = Place(item.name, self._snapshot(store, item.value))
        latest.domains = self._domains(store)
        if wipeout:
            latest.is_failure, latest.culprit = True, store.active
            if emptied := wipeout.variable:
                latest.emptied = self._drawn.get(store.origins.get(emptied, emptied))
        if any(variable in self.candidates for variable in variables(latest.goal)):
            self._keep(latest)
            store.bindings.assign(store.bindings.state, Recording, latest)
        elif isinstance(self._cause, Constraint):
            del self.goals[self._cause]

    def tied(self, store: Store, selection: str, best: list[Var]) -> None:
        stand_ins = [*dict.fromkeys(self._stand_in(store, variable) for variable in best)]
        self._tie = (selection, stand_ins) if len(stand_ins) > 1 else None

    def labelled(self, store: Store, is_solved: bool, cost: int | None = None) -> None:
        kind = Kind.EXHAUSTED if not is_solved else Kind.SOLVED if cost is None else Kind.IMPROVED
        if parent := store.bindings.state.get(Recording):
            latest = Round(kind, cost, parent, self._domains(store))
            if kind is Kind.SOLVED:
                self.solutions[len(self._replay.solutions)] = latest
            if not self.is_full:
                self._keep(latest)

    def _keep(self, latest: Round) -> None:
        self._steps += not latest.is_quiet
        if len(self._drawn) > MAX_VARIABLES or len(self.goals) > MAX_CONSTRAINTS:
            self._give_up()
        self.is_full = self._steps >= MAX_STEPS
        if latest.is_quiet and latest.parent and len(latest.parent.domains) == len(latest.domains):
            latest.domains = latest.parent.domains
        self.rounds.append(latest)

    def _give_up(self) -> None:
        self.is_full = self._replay.is_behind = True
        raise LimitError("the picture is full")

    def _domains(self, store: Store) -> dict[Var, Domain]:
        """Return those of this branch's variables. One that was bound wrongly keeps its own."""
        found = {}
        for origin, stand_in in self._drawn.items():
            if origin in store.domains:
                variable = representative(origin)
                domain = store.domains.get(variable, INTEGERS)
                own = store.domain(variable) if type(variable.ref) is int else domain
                found[stand_in] = intersection(domain, own) or domain
        return found

    def _stand_in(self, store: Store, variable: Var) -> Var:
        origin = store.origins.get(variable, variable)
        return self._stand_ins.setdefault(origin, new_var(name_of(origin)))

    def _snapshot(self, store: Store, term: Term) -> Term:
        return copy(term, {v: self._stand_in(store, v) for v in variables(term)})
