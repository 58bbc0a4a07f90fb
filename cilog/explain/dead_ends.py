"""Watches a search that fails, picks the dead end that got furthest, and says why it failed.

In one use of a clause, the last goal reached is the one that never held, so dead ends under
earlier goals were only backtracking. Between clauses, or between the values that a goal was tried
with, an undefined predicate comes first, then the longest partial proof, then the earliest.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from itertools import islice
from typing import TypeAlias

from cilog.engine.arithmetic import evaluate, to_term
from cilog.engine.askables import Reply, Value
from cilog.engine.builtin import Control
from cilog.engine.derivation import Inference, Moment, Rule, State, Subgoal, ancestors
from cilog.engine.goals import IfThenElse, Not
from cilog.engine.interpreter import Interpreter
from cilog.engine.predicate import Predicate
from cilog.engine.strategies import Subsearch, Tracer
from cilog.errors import GoalError
from cilog.explain.grammars import terminals_refused, words_refused
from cilog.explain.mismatch import (
    Mismatch,
    cited,
    is_list,
    joined,
    look_alikes,
    mismatch,
    nearest,
    needs,
    shown,
    slips,
    swaps,
)
from cilog.session.subject import Assuming
from cilog.terms.clause import Clause
from cilog.terms.model import (
    Key,
    Term,
    Var,
    deref,
    has_functor,
    is_callable,
    key_of,
    make_list,
    name_of,
)
from cilog.terms.unify import unifiable
from cilog.terms.walk import identical, variables, variant_key

MAX_CLAUSES_COMPARED = 2_000
COMPARISONS = ("<", ">", "=<", ">=", "=:=", "=\\=")
GATHERERS = (("bagof", 3), ("setof", 3))

Suggest: TypeAlias = Callable[[Key], str | None]


@dataclass(frozen=True, eq=False, slots=True)
class DeadEnd:
    """A goal that no step could be taken from."""

    goal: Subgoal
    moment: Moment  # when it was called
    state: State
    rank: tuple[bool, int, int]
    inner: Subsearch | None = None  # the search that decided a `~` or a `findall`
    proof: State | None = None  # of a negated goal
    counterexample: Moment | None = None  # when a `~` inside a library goal met its proof
    objection: Callable[[Term], str] | None = None  # from a constraint that refused the goal


class DeadEnds(Tracer):
    """Observes a search from its start."""

    def __init__(self, search: Interpreter) -> None:
        self.search = search
        self.all: list[DeadEnd] = []
        self.calls: Counter[Key] = Counter()
        self.matched: set[Key] = set()  # the predicates that some call got a step further with
        # For each inference, parents first: the last subgoal with a dead end, and the best of them.
        self._best: dict[Inference, tuple[int, DeadEnd] | None] = {}
        self._openers: list[State] = []  # of the inner searches that began in their turn
        self._empty: set[tuple[Subgoal, Moment]] = set()  # calls of findall that needed a solution
        self.has_pruned = False
        search.tracer = self

    def pruned(self, state: State, removed: list[State]) -> None:
        self.has_pruned |= bool(removed)

    def furthest(self) -> DeadEnd | None:
        """Return the dead end that best accounts for the failure of the whole query."""
        for inference in reversed(self._best):
            best, goal = self._best[inference], inference.goal
            if best and goal and not self._is_only_a_test(inference, best[0]):
                end = best[1]
                if end.goal.in_library and not goal.in_library:
                    found = end.proof.moment if end.proof else None
                    end = DeadEnd(
                        goal,
                        inference.moment,
                        end.state,
                        end.rank,
                        None,
                        None,
                        found,
                        end.objection,
                    )
                self._offer(goal.parent, goal.index, end)
        best = self._best.get(self.search.root)
        return best[1] if best else None

    def _is_only_a_test(self, inference: Inference, index: int) -> bool:
        """Say whether a subgoal can fail without its parent failing."""
        if inference.rule is Rule.CONTROL and inference.goal and len(inference.subgoals) == 2:
            self.search.bindings.move_to(inference.moment)
            return index == 0 and has_functor(deref(inference.goal.term), ";", 2)
        if inference.rule is Rule.FINDALL:
            return (inference.goal, inference.moment) not in self._empty
        return inference.rule is Rule.NEGATION

    def called(self, state: State) -> None:
        self.search.bindings.objection = None

    def expanded(self, state: State, children: list[State]) -> None:
        goal = state.resolvent[0]
        term = deref(goal.term)
        key = key_of(term) if is_callable(term) else ("call", 1)
        inner = self.search.searches[-1]
        opens = inner.outer is state and inner.node is not None
        if opens:
            self._openers.append(state)
        goes_on = opens or bool(children)
        if not goal.in_library and not state.repeated:
            self.calls[key] += 1
            if goes_on:
                self.matched.add(key)
        if not goes_on:
            is_undefined = self.search.database.meaning(key, goal.in_library) is None
            rank, objection = self._rank(state, is_undefined), self.search.bindings.objection
            self._add(goal, DeadEnd(goal, state.moment, state, rank, objection=objection))

    def closed(self, inner: Subsearch, states: list[State]) -> None:
        outer = inner.outer
        has_waited = not self._openers or self._openers[-1] is not outer
        if not has_waited:
            self._openers.pop()
        if states or isinstance(inner.node, IfThenElse):
            return
        goal, rest = outer.resolvent
        if inner.solutions and not inner.solutions.items:
            self._empty.add((goal, outer.moment))
        proof = self.search.state if isinstance(inner.node, Not) else None
        end = DeadEnd(goal, outer.moment, outer, self._rank(outer, False), inner, proof)
        # A `~` that waited has got as far as the goal that was next when it woke.
        self._add(rest[0] if has_waited and rest else goal, end)
        if has_waited and not rest and len(self.search.searches) == 1:
            self._offer(self.search.root, len(self.search.root.subgoals), end)

    def _rank(self, state: State, is_undefined: bool) -> tuple[bool, int, int]:
        return is_undefined, state.steps, -len(self.all)

    def _add(self, reached: Subgoal, end: DeadEnd) -> None:
        self.all.append(end)
        unseen = []
        for goal in ancestors(reached):
            if goal.parent in self._best:
                break
            unseen.append(goal.parent)
        self._best.update(dict.fromkeys(reversed(unseen)))
        self._offer(reached.parent, reached.index, end)

    def _offer(self, inference: Inference, index: int, end: DeadEnd) -> None:
        best = self._best[inference]
        if best is None or (index, end.rank) > (best[0], best[1].rank):
            self._best[inference] = index, end


class Cause(Enum):
    """The kinds of reason for which a goal fails."""

    MISMATCH = "mismatch"  # no head matches it, or the sides of `=` do not unify
    COMPARISON = "comparison"  # arithmetic came out otherwise
    NEGATION = "negation"
    DIFFERENCE = "difference"  # a `\=`, perhaps one that was waiting
    UNDEFINED = "undefined"
    TOLD = "told"  # the user said so
    INCONSISTENT = "inconsistent"  # it cannot be assumed with what has been
    BUILTIN = "builtin"


@dataclass(frozen=True)
class FailureReason:
    """Why a goal failed."""

    cause: Cause
    text: str
    clause: Clause | None = None  # the nearest miss, or the one that proved a negated goal
    argument: int | None = None  # that did not match, counted from 1
    guesses: tuple[str, ...] = ()  # at the slip behind it


def name_and_arity(key: Key) -> str:
    """Return `name/arity`."""
    return f"{shown(key[0])}/{key[1]}"


def reason_for(
    end: DeadEnd, search: Interpreter, suggest: Suggest, hypotheses: Assuming | None
) -> FailureReason:
    """Return the reason for a dead end. The timeline must be at the moment of its call."""
    goal = deref(end.goal.term)
    if not is_callable(goal) or variant_key(goal) in search.run.log.overrides:
        return FailureReason(Cause.TOLD, "You told me to let it fail.")
    if end.objection:
        return FailureReason(Cause.BUILTIN, end.objection(goal))
    key = key_of(goal)
    meaning = search.database.meaning(key, language=end.goal.node.scope.language)
    if meaning is None:
        guess = suggest(key)
        text = f"{name_and_arity(key)} has no clauses."
        return FailureReason(Cause.UNDEFINED, text, guesses=(guess,) if guess else ())
    if meaning is Control.NOT and not end.proof:
        text = f"Nothing more can be assumed that would make {shown(goal[1])} false."
        return FailureReason(Cause.INCONSISTENT, text)
    if end.proof:
        return _negation(end, end.proof, search)
    if isinstance(meaning, Predicate) and not meaning.in_library:
        return (
            _refused(end, meaning, search, hypotheses)
            or _told(end, meaning, search)
            or _by_clauses(end, meaning)
        )
    if meaning is Control.DIFFER and not identical(goal[1], goal[2]):
        text = "Its two sides can unify, and in Prolog \\= tests that at once."
        guess = "Give its variables their values first, or use dif/2, which waits for them."
        return FailureReason(Cause.DIFFERENCE, text, guesses=(guess,))
    if meaning is Control.DIFFER:
        return FailureReason(Cause.DIFFERENCE, "Its two sides are identical.")
    if meaning is Control.UNIFY and not unifiable(goal[1], goal[2]):
        guesses = tuple(look_alikes(deref(goal[1]), deref(goal[2])))
        text = terminals_refused(end.goal) or "Its two sides do not unify."
        return FailureReason(Cause.MISMATCH, text, guesses=guesses)
    if key == ("forall", 2) and end.counterexample:
        _, condition, test = end.counterexample.snapshot(goal)
        return FailureReason(
            Cause.BUILTIN, f"{shown(condition)} holds, but {shown(test)} does not."
        )
    if key[1] == 2 and key[0] in ("is", *COMPARISONS) and key not in search.database.functions:
        return _broken_difference(end) or _arithmetic(goal)
    return _broken_difference(end) or _builtin(end, goal)


def mismatches(goal: Term, clauses: Iterable[Clause]) -> list[Mismatch]:
    """Return how a goal differs from the heads that it does not match."""
    compared = (mismatch(goal, clause) for clause in islice(clauses, MAX_CLAUSES_COMPARED))
    return [found for found in compared if found]


def _by_clauses(end: DeadEnd, predicate: Predicate) -> FailureReason:
    goal = deref(end.goal.term)
    clauses = list(islice(predicate.clauses, MAX_CLAUSES_COMPARED))
    found = mismatches(goal, clauses)
    if len(found) < len(clauses) and (broken := _broken_difference(end)):
        return broken
    name = name_and_arity(predicate.key)
    if len(found) < len(clauses) and predicate.is_declared("table", goal):
        text = f"{name} is tabled, and when its tables are complete no clause gives this answer."
        return FailureReason(Cause.MISMATCH, text, guesses=("whynot steps through its clauses.",))
    if not found:
        return FailureReason(Cause.UNDEFINED, f"{name} has no clause that applies.")
    closest = nearest(found)
    first = closest[0]
    part = "Part of argument" if first.is_inside else "Argument"
    text = f"{part} {first.argument} does not match: {name} {needs(closest)}."
    text = words_refused(goal, closest) or text
    guesses = tuple(slips(first)) or tuple(islice(swaps(goal, clauses), 1))
    return FailureReason(Cause.MISMATCH, text, first.clause, first.argument, guesses)


def _refused(
    end: DeadEnd, predicate: Predicate, search: Interpreter, hypotheses: Assuming | None
) -> FailureReason | None:
    goal, log = deref(end.goal.term), search.run.log
    for _, obstacle in (
        hypotheses.ways(goal, predicate, end.state.assumed, log) if hypotheses else ()
    ):
        if obstacle:
            return FailureReason(Cause.INCONSISTENT, f"It cannot be assumed, as {obstacle}.")
    return None


def _told(end: DeadEnd, predicate: Predicate, search: Interpreter) -> FailureReason | None:
    goal = deref(end.goal.term)
    if predicate.is_declared("askable", goal):
        reply = search.run.log.state["replies"].recall(goal)
        if isinstance(reply, Value):
            return FailureReason(
                Cause.TOLD, f"You told me {shown(goal[1])} is {shown(reply.term)}."
            )
        if reply is Reply.NO:
            return FailureReason(Cause.TOLD, "You told me it is false.")
        if not predicate.clauses:
            return FailureReason(Cause.TOLD, "You told me it is unknown, and it has no clauses.")
    return None


def _broken_difference(end: DeadEnd) -> FailureReason | None:
    own = set(variables(end.goal.term))
    waiting = [
        goal for goal in end.state.bindings.residual_goals() if own.intersection(variables(goal))
    ]
    if not waiting:
        return None
    goals = joined(waiting, end.goal.node.scope.language)
    return FailureReason(Cause.DIFFERENCE, f"It has no answer that keeps the waiting {goals} true.")


def _negation(end: DeadEnd, proof: State, search: Interpreter) -> FailureReason:
    history = proof.history
    while history[1][0].goal is not end.goal or history[1][0].rule is not Rule.NEGATION:
        history = history[1]
    inference = history[0]
    search.bindings.move_to(proof.moment)
    held, clause = shown(inference.goal.term), inference.clause
    if clause and clause.key not in search.database.predicates:
        clause = None
    if inference.rule is Rule.TOLD:
        because = f"you told me {held} is true"
    elif inference.rule is Rule.ASSUMED:
        because = f"{held} can be assumed"
    elif clause and clause.body:
        body = joined((subgoal.term for subgoal in inference.subgoals), clause.language)
        because = f"{held} follows from {body}"
    else:
        because = f"{held} is a fact" if clause else f"{held} holds"
    search.bindings.move_to(end.moment)
    text = f"{shown(end.goal.term)} fails because {because}."
    is_early = isinstance(end.goal.node, Not) and not end.goal.node.waits
    if is_early and (unbound := [one for one in variables(end.goal.term) if _is_named(one)]):
        guess = f"{shown(unbound[0])} has no value yet, so this asks that no value at all would do."
        return FailureReason(Cause.NEGATION, text, clause, guesses=(guess,))
    return FailureReason(Cause.NEGATION, text, clause)


def _is_named(variable: Var) -> bool:
    return not (name_of(variable) or "_").startswith("_")


def _value(expression: Term) -> Term:
    return to_term(evaluate(expression))


def _arithmetic(goal: Term) -> FailureReason:
    try:
        left, right = deref(goal[1]) if goal[0] == "is" else _value(goal[1]), _value(goal[2])
    except GoalError:
        return FailureReason(Cause.COMPARISON, "It is false for the random number that was drawn.")
    if goal[0] != "is":
        values = shown((goal[0], left, right))
        said = "It is false." if values == shown(goal) else f"It comes to {values}, which is false."
        return FailureReason(Cause.COMPARISON, said)
    text = f"{shown(goal[2])} comes to {shown(right)}, not {shown(left)}."
    guesses = ('"is" works out only its right side.',) if type(left) is tuple else ()
    return FailureReason(Cause.COMPARISON, text, guesses=guesses)


def _builtin(end: DeadEnd, goal: Term) -> FailureReason:
    key = key_of(goal)
    if end.inner and end.inner.solutions:
        found = shown(make_list(end.inner.solutions.items))
        return FailureReason(Cause.MISMATCH, f"It finds {found}, not {shown(goal[3])}.", argument=3)
    if key in GATHERERS:
        text = f"Its goal has proofs, but they do not give {shown(goal[3])}."
        return FailureReason(Cause.MISMATCH, text, argument=3)
    if key == ("retract", 1):
        return FailureReason(Cause.MISMATCH, f"No clause matches {shown(goal[1])}.", argument=1)
    guesses = []
    if key in (("member", 2), ("append", 3)):
        lists = goal[2:] if key[0] == "member" else goal[1:]
        items = [part for part in map(deref, lists) if not is_list(part) and not variables(part)]
        guesses += [f"{name_and_arity(key)} needs a list and got {shown(i)}." for i in items]
    return FailureReason(Cause.BUILTIN, "It is built-in and fails.", guesses=tuple(guesses))


def reason_lines(reason: FailureReason) -> list[str]:
    """Return a reason and the clause that it points to."""
    clause, is_negation = reason.clause, reason.cause is Cause.NEGATION
    if clause is None or (is_negation and clause.is_row and not clause.origin.file):
        return [reason.text]
    lead = "That is by" if is_negation else "The nearest clause is"
    return [reason.text, f"{lead}: {cited(clause)}"]
