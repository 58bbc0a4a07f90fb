"""A proof as a tree of the user's goals. The library's own steps are left out."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from cilog.engine.bound import Bound
from cilog.engine.derivation import Inference, Rule, State, Subgoal, ancestors
from cilog.engine.goals import And, ByClauses, MetaCall
from cilog.engine.interpreter import Interpreter
from cilog.engine.query import Query
from cilog.session.messages import Kind, Message, ProofRow
from cilog.syntax.printer import format_term
from cilog.terms.clause import Clause, Language
from cilog.terms.model import Term, Var, deref, has_functor, split_list
from cilog.terms.unify import unifiable
from cilog.terms.walk import copy, variant_key

COLLECTORS = ("findall", "bagof", "setof")
MAX_LINES = 500
MAX_PROOF_GOAL_LENGTH = 2000
MAX_INDENT = 30
MAX_COLUMN_WIDTH = 64


class Reason(Enum):
    """Why a goal holds."""

    RULE = "rule"
    FACT = "fact"
    PARTS = "parts"  # a query of several goals, a `;`, a `call` or the like
    BUILTIN = "builtin"
    NEGATION = "negation"
    COLLECTED = "collected"  # its children prove the items of its list
    TOLD = "told"
    ASSUMED = "assumed"
    DECIDED = "decided"
    WAITING = "waiting"  # a `~` that has not run yet, in a proof that is not finished


_REASONS = {
    Rule.QUERY: Reason.PARTS,
    Rule.CONTROL: Reason.PARTS,
    Rule.TABLED: Reason.BUILTIN,
    Rule.BUILTIN: Reason.BUILTIN,
    Rule.NEGATION: Reason.NEGATION,
    Rule.FINDALL: Reason.COLLECTED,
    Rule.ASSUMED: Reason.ASSUMED,
    Rule.TOLD: Reason.TOLD,
    Rule.OVERRIDDEN: Reason.DECIDED,
}


_NOTES = {
    Reason.PARTS: "",
    Reason.BUILTIN: "built-in",
    Reason.COLLECTED: "built-in",
    Reason.NEGATION: "no proof exists",
    Reason.ASSUMED: "assumed",
    Reason.TOLD: "you told me",
    Reason.DECIDED: "you let it succeed",
    Reason.WAITING: "still waiting",
}


class Derivation:
    """The inferences that led to a state, back to the one for the goal `since` if it is given."""

    def __init__(self, state: State, bound: Bound, since: Subgoal | None = None) -> None:
        self.bound = bound
        self.moment = state.moment
        self.inferences: dict[Subgoal | None, Inference] = {}
        history = state.history
        while history and (since is None or since not in self.inferences):
            inference, history = history
            self.inferences[inference.goal] = inference

    def value(self, term: Term) -> Term:
        """Return a term as this derivation binds it, which holds until another is read."""
        self.moment.timeline.move_to(self.moment)
        return deref(term)


class ProofNode:
    """One goal and how it was proved. Children are made when they are wanted."""

    def __init__(
        self, derivation: Derivation, goal: Subgoal | None, inference: Inference | None = None
    ):
        self._derivation = derivation
        self._goal = goal
        self._inference = inference or derivation.inferences.get(goal)
        self._own = derivation  # which gives the goal its values
        if self._inference and self._inference.rule is Rule.TABLED:
            self._look_in_table(self._inference.subgoals[0].term)

    def _look_in_table(self, reading: Term) -> None:
        """Go on with the proof that first put this answer in its table."""
        table, values = reading[1], self._own.value(reading[-1])
        if state := table.proof_of(values):
            by_clauses = state.resolvent[0].parent.subgoals[state.resolvent[0].index - 1]
            self._derivation = Derivation(state, self._own.bound, since=by_clauses)
            self._inference = self._derivation.inferences[by_clauses]

    @property
    def term(self) -> Term:
        """The goal, to be printed or copied before another proof's is read."""
        if self._goal is None:
            return "yes"
        term = self._own.value(self._goal.term)
        return deref(term[1]) if isinstance(self._goal.node, ByClauses) else term

    @property
    def bound(self) -> Bound:
        """What was left of the depth bound for this goal."""
        bound = self._derivation.bound
        return bound - self._goal.parent.depth if self._goal and isinstance(bound, int) else bound

    @property
    def language(self) -> Language:
        """The language in which the goal is written."""
        return self._goal.node.scope.language if self._goal else Language.CILOG

    @property
    def clause(self) -> Clause | None:
        is_users = self._inference and self.reason in (Reason.RULE, Reason.FACT)
        return self._inference.clause if self._inference and is_users else None

    @cached_property
    def reason(self) -> Reason:
        inference = self._inference
        if inference is None:
            return Reason.WAITING
        if inference.rule is Rule.CLAUSE:
            return Reason.RULE if inference.subgoals else Reason.FACT
        if inference.rule is Rule.LIBRARY:
            collects = any(has_functor(self.term, name, 3) for name in COLLECTORS)
            return Reason.COLLECTED if collects else Reason.BUILTIN
        return _REASONS[inference.rule]

    @cached_property
    def children(self) -> list[ProofNode]:
        if self.reason is Reason.COLLECTED:
            return self._proofs_of_items()
        return [
            ProofNode(self._derivation, goal)
            for goal in _users_goals(self._derivation, self._inference)
        ]

    def _proofs_of_items(self) -> list[ProofNode]:
        """Return, for each item of the list, the proof of the solution that gave it."""
        _, template, called, result = self.term
        wanted = copy(("solution", template, _unquantified(called)))
        items = [variant_key(item) for item in split_list(result)[0]]
        found: dict[object, list[ProofNode]] = {}
        for inference in self._searches():
            for state in reversed(inference.solutions):
                derivation = Derivation(state, self._derivation.bound, since=inference.goal)
                solution = copy(derivation.value(("solution", template, _unquantified(called))))
                if unifiable(solution, wanted) or inference is self._inference:
                    proof = _proof_under(derivation, derivation.inferences[inference.goal])
                    found.setdefault(variant_key(solution[1]), []).append(proof)
        return [found[item].pop() for item in items if found.get(item)]

    def _searches(self) -> Iterator[Inference]:
        pending = [self._inference]
        while pending:
            if inference := pending.pop():
                if inference.rule is Rule.FINDALL:
                    yield inference
                pending += map(self._derivation.inferences.get, inference.subgoals)


def proof_of(query: Query) -> ProofNode:
    """Return the proof of a query's latest answer."""
    return proof_in(query.replay()())


def proof_in(search: Interpreter) -> ProofNode:
    """Return the proof of the solution that a search has just found."""
    return _proof_under(Derivation(search.state, search.run.log.setting), search.root)


def _proof_under(derivation: Derivation, inference: Inference) -> ProofNode:
    goals = _users_goals(derivation, inference)
    if len(goals) == 1:
        return ProofNode(derivation, goals[0])
    whole = Inference(None, Rule.QUERY, inference.moment, inference.depth, subgoals=tuple(goals))
    return ProofNode(derivation, None, whole)


def _users_goals(derivation: Derivation, inference: Inference | None) -> list[Subgoal]:
    """Return the nearest goals below an inference that are the user's, through `&` and `call`."""
    goals, pending = [], list(reversed(inference.subgoals)) if inference else []
    while pending:
        goal = pending.pop()
        below = derivation.inferences.get(goal)
        is_transparent = isinstance(goal.node, And | MetaCall) and below and below.subgoals
        if not goal.in_library and not is_transparent:
            goals.append(goal)
        elif below:
            pending += reversed(below.subgoals)
    return goals


def _unquantified(goal: Term) -> Term:
    while has_functor(goal := deref(goal), "^", 2):
        goal = goal[2]
    return goal


class OpenRule(NamedTuple):
    """A rule under way. The goals of its body before the current one have been proved."""

    head: ProofNode
    body: list[ProofNode]
    current: int


def open_rules(query: Query) -> list[OpenRule]:
    """Return the rules behind the question or error at which a query has stopped."""
    state = query.stopped().state
    derivation = Derivation(state, query.log.setting)
    return [
        OpenRule(
            ProofNode(derivation, goal.parent.goal, goal.parent),
            [ProofNode(derivation, sibling) for sibling in goal.parent.subgoals],
            goal.index,
        )
        for goal in ancestors(state.resolvent[0])
        if goal.parent.rule in (Rule.CLAUSE, Rule.QUERY)
    ]


def note_on(proof: ProofNode) -> str:
    """Return a few words on what justifies a goal, such as `rule at family.cil:12`."""
    if proof.clause is None:
        return (
            "cut" if proof.reason is Reason.BUILTIN and proof.term == "!" else _NOTES[proof.reason]
        )
    at = proof.clause.position if proof.clause.origin.file else None
    return f"{proof.reason.value} at {at.file}:{at.line}" if at else proof.reason.value


def in_preorder(proof: ProofNode) -> Iterator[tuple[ProofNode, int]]:
    """Yield each goal of a proof with its level, parents first."""
    pending = [(proof, 0)]
    while pending:
        proof, level = pending.pop()
        yield proof, level
        pending += ((child, level + 1) for child in reversed(proof.children))


def tree_lines(proof: ProofNode) -> list[str]:
    """Return a line for each goal, under the goal that it helps to prove."""
    return _lines(_rows(proof))


def tree_message(proof: ProofNode) -> Message:
    """Return those lines as a message, with their rows for a front end that draws a tree."""
    rows = _rows(proof)
    return Message(Kind.LINE, "\n".join(_lines(rows)), proof=tuple(rows))


def _rows(proof: ProofNode) -> list[ProofRow]:
    names: dict[Var, str] = {}
    rows: list[ProofRow] = []
    for part, level in in_preorder(proof):
        if len(rows) == MAX_LINES:
            cut = f'... The tree is cut at {MAX_LINES} lines; "how" reaches the rest.'
            return [*rows, ProofRow(0, cut, "")]
        goal = format_term(part.term, names, limit=MAX_PROOF_GOAL_LENGTH)
        at = part.clause.position if part.clause and part.clause.origin.file else None
        rows.append(ProofRow(level, goal, note_on(part), at))
    return rows


def _lines(rows: list[ProofRow]) -> list[str]:
    pairs = [
        ("  " * min(level, MAX_INDENT) + f"[{level}] " * (level > MAX_INDENT) + goal, note)
        for level, goal, note, _ in rows
    ]
    column = max((len(goal) for goal, _ in pairs if len(goal) <= MAX_COLUMN_WIDTH), default=0)
    return [f"{goal:{column}}  % {note}" if note else goal for goal, note in pairs]
