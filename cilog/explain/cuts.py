"""Says what a cut removed. A search is run again with one cut at a time made harmless."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from cilog.engine.derivation import Inference, State, Subgoal, ancestors
from cilog.engine.goals import Cut, Goal
from cilog.engine.interpreter import Interpreter
from cilog.engine.outcomes import StepLimit
from cilog.engine.query import Query
from cilog.engine.strategies import Tracer
from cilog.errors import CilogError
from cilog.explain.mismatch import cited, shown
from cilog.syntax.locating import cut_position
from cilog.terms.clause import Clause
from cilog.terms.model import Term
from cilog.terms.walk import copy

MAX_STEPS = 20_000  # of each run
MAX_CUTS_TRIED = 12


class CutSite(NamedTuple):
    """One `!` in the user's text."""

    clause: Clause | None  # None for the query
    ordinal: int  # among the cuts of its body

    def __str__(self) -> str:
        if self.clause is None:
            return "cut in the query"
        at = cut_position(self.clause, self.ordinal) if self.clause.origin.file else None
        return f"cut at {at.file}:{at.line}" if at else f"cut in {cited(self.clause)[:-1]}"


def _cuts_in(goals: Sequence[Goal]) -> Iterator[Goal]:
    pending = list(reversed(goals))
    while pending:
        if isinstance(goal := pending.pop(), Cut):
            yield goal
        pending += reversed(goal.parts)


def _use_holding(goal: Subgoal) -> Inference:
    """Return the use of the clause, or the query, in whose text a goal stands."""
    return next(one.parent for one in ancestors(goal) if one.parent.clause and not one.in_library)


def site_of(goal: Subgoal) -> CutSite | None:
    """Return the site of a goal, if it is one of the user's cuts."""
    if goal.in_library or not isinstance(goal.node, Cut):
        return None
    use = _use_holding(goal)
    cuts = list(_cuts_in([subgoal.node for subgoal in use.subgoals]))
    ordinal = cuts.index(goal.node) if goal.node in cuts else 0  # one inside `call` is not listed
    return CutSite(use.clause if use.goal else None, ordinal)


class _Pruning(Tracer):
    """Notes the cuts that remove something, and puts back what one of them removes."""

    def __init__(self, search: Interpreter, harmless: CutSite | None = None) -> None:
        self.search, search.tracer = search, self
        self.harmless = harmless
        self.sites: dict[CutSite, None] = {}
        self.taken: list[State] = []  # of the states that were put back
        self._spared: dict[int, State] = {}

    def pruned(self, state: State, removed: list[State]) -> None:
        if removed and (site := site_of(state.resolvent[0])):
            self.sites[site] = None
            if site == self.harmless:
                self._spared |= {id(one): one for one in removed}
                self.search.searches[-1].frontier.add(removed)

    def selected(self, state: State | None) -> None:
        if state and id(state) in self._spared:
            self.taken.append(state)

    def finds_solution(self) -> bool:
        # Off the program's own path, an error or a loop shows only that this cut was needed.
        with suppress(StepLimit, CilogError):
            return self.search.next(MAX_STEPS)
        return False

    def removed_choice(self) -> Inference | None:
        """Return the first step of the solution that the cut would have removed."""
        steps, history = [], self.search.state.history
        while history:
            steps.append(history)
            history = history[1]
        latest: dict[int, Inference] = {id(step): step[0] for step in steps}
        following: dict[int, Inference] = {id(step[1]): step[0] for step in steps}
        for state in self.taken:
            if choice := (following if state.more else latest).get(id(state.history)):
                return choice
        return None


@dataclass(frozen=True)
class Removal:
    """A cut without which a query that fails would succeed."""

    site: CutSite
    answer: str
    call: str | None = None  # whose alternative it removed
    clause: Clause | None = None  # that alternative, if it is one of the user's clauses
    instance: str | None = None  # of the call, in that answer

    def lines(self) -> list[str]:
        without = f"Without that cut, the answer would be {self.answer}."
        if self.clause:
            said = f"The {self.site} removed a clause that would have succeeded for {self.call}:"
            return [said, f"  {cited(self.clause)}", without]
        choice = f": {self.instance}" if self.instance else ""
        return [f"The {self.site} removed a choice that would have succeeded{choice}.", without]


def removal_in(query: Query) -> Removal | None:
    """Return the latest cut that is the reason for a query's failure, if one is."""
    usual = _Pruning(query.interpreter())
    if usual.finds_solution():
        return None
    for site in list(usual.sites)[: -MAX_CUTS_TRIED - 1 : -1]:
        if (spared := _Pruning(query.interpreter(), site)).finds_solution():
            return _removal(query.goal, site, spared)
    return None


def _removal(asked: Term, site: CutSite, spared: _Pruning) -> Removal:
    search, choice = spared.search, spared.removed_choice()
    solution = search.state.moment
    answer = shown(solution.snapshot(copy(asked, search.root.renaming)))
    if choice is None or choice.goal is None:  # it lay inside a sub-search
        return Removal(site, answer)
    goal = next(one for one in ancestors(choice.goal) if not one.in_library)
    call, instance = (shown(moment.snapshot(goal.term)) for moment in (choice.moment, solution))
    is_own = (
        goal is choice.goal and choice.clause and choice.clause.key in search.database.predicates
    )
    return Removal(site, answer, call, choice.clause if is_own else None, instance)


class _Commitment(Tracer):
    def __init__(self) -> None:
        self.site: CutSite | None = None

    def pruned(self, state: State, removed: list[State]) -> None:
        cut = state.resolvent[0]
        if site := site_of(cut):
            use = _use_holding(cut)
            if use.goal and not use.goal.parent.goal and cut.parent.barrier is use.barrier:
                self.site = self.site or (site if use.barrier else None)


def commitment_in(query: Query) -> CutSite | None:
    """Return the cut that commits a query of one goal to one of its clauses, if any does."""
    search, tracer = query.interpreter(), _Commitment()
    search.tracer = tracer
    with suppress(CilogError):
        search.run_through(MAX_STEPS)
    return tracer.site


def split_at_cut(goals: list[Term]) -> tuple[list[Term], list[Term]]:
    """Return the goals before the first cut among them, and those from it on."""
    cuts = (n for n, goal in enumerate(goals) if type(goal) is str and goal == "!")
    place = next(cuts, len(goals))
    return goals[:place], goals[place:]
