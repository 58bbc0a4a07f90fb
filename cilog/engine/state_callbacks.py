"""Callbacks for the rules of a search or a game, which are asked about one frozen state at a time.

Each method tries the quickest way that is open to it. They all give what general code would.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from typing import Any

from cilog.engine import goals
from cilog.engine.callbacks import Callback
from cilog.engine.compiler.direct.runtime import BAILS
from cilog.engine.database import Database
from cilog.engine.predicate import Predicate
from cilog.engine.run import Context
from cilog.terms.codec import Codec
from cilog.terms.frozen import Frozen, freeze
from cilog.terms.model import ATOMIC, Term, Var

CALLS_BEFORE_SHORTCUT = 500  # of direct code. A shorter search would not repay making one.
MAX_LISTED = 1000


class StateCallback(Callback):
    """A predicate whose one input is a state.

    `read` checks the outputs of a proof, and `absent` is called on a state that has no proof.
    Both can find the state's term in the codec, which all the rules of one search share.
    """

    def __init__(
        self,
        context: Context,
        goal: Term,
        outputs: int,
        codec: Codec,
        read: Callable[..., Any] | None = None,
        absent: Callable[[Frozen], Any] | None = None,
    ) -> None:
        machine: Any = context.caller
        super().__init__(machine, goal, 1, outputs, False, 0)
        self._codec = codec
        self._read: Any = read
        self._absent = absent
        self._outputs_in = itemgetter(0, 1) if outputs == 2 else itemgetter(0)
        # A way to answer without the state's term, which lasts as long as the direct code does.
        self._shortcut: Any = None
        self._calls_left = CALLS_BEFORE_SHORTCUT

    def holds_for(self, state: Frozen) -> bool:
        """Say whether a predicate with no output holds."""
        is_current = self._generation == self._database.generation
        if is_current and self._shortcut:
            return state in self._shortcut
        if self.first_for(state):
            return True
        self._calls_left -= is_current
        if not self._calls_left:  # a failure has tried every clause, so none is cut off
            self._shortcut = _listed_states(self._plan.predicate, self._database)
            self._calls_left = -1
        return False

    def first_for(self, state: Frozen) -> Any:
        """Return what is read from the one output of the first proof."""
        codec = self._codec
        if state is not codec.state:
            codec.state, codec.term = state, codec.thaw(state)
        if self._linker.machine is self._machine and self._generation == self._database.generation:
            try:
                term = codec.term
                if (answer := self._first[term is state](term, 0)) is not None:
                    return self._read(answer) if self._read else True
            except BAILS as error:
                self._close(error)
            else:
                return self._absent and self._absent(state)
        found = self._solve((codec.term,), self._read, None)
        return self._absent(state) if found is None and self._absent else found

    def all_for(self, state: Frozen) -> Any:
        """Return the keys of every proof's outputs. `read` must give them too, or raise."""
        found = None
        if self._linker.machine is self._machine and self._generation == self._database.generation:
            try:
                if self._shortcut and (answers := self._shortcut(state)):
                    found = list(map(self._outputs_in, answers))
                else:
                    found = self._frozen_answers(state)
            except BAILS as error:
                self._close(error)
        if found is None:
            found = self.all(self._read, self._codec.focus(state))
        return found if found or not self._absent else self._absent(state)

    def lists_for(self, state: Frozen) -> Any:
        """Return a list of keys for each proof, whose output is a list that `read` freezes."""
        if self._linker.machine is self._machine and self._generation == self._database.generation:
            try:
                if self._shortcut and (answers := self._shortcut(state)):
                    return [list(map(self._outputs_in, answers))]
                self._count_call(state, is_listed=True)
            except BAILS as error:
                self._close(error)
        return self.all(self._read, self._codec.focus(state))

    def _frozen_answers(self, state: Frozen) -> list[Any] | None:
        """Return None unless the outputs are sure to be ground, and so need no `read`."""
        codec = self._codec
        term = codec.term if state is codec.state else codec.focus(state)
        each, are_flat, are_ground = self._each[term is state]
        if are_flat:  # and so are their own keys
            return list(map(self._outputs_in, each(term, 0)))
        self._count_call(state, is_listed=False)
        if not are_ground:
            return None
        found, frozen = [], codec.freeze
        if self._outputs == 1:
            for following, _ in each(term, 0):
                found.append(frozen(following))
        else:
            for move, following, _ in each(term, 0):
                found.append((move if type(move) in ATOMIC else freeze(move), frozen(following)))
        return found

    def _count_call(self, state: Frozen, is_listed: bool) -> None:
        self._calls_left -= 1
        if not self._calls_left:
            from cilog.engine.unboxing import unboxed  # a short search never needs it

            caution = self._linker.caution(self._plan)._replace(is_exhaustive=True)
            self._shortcut = unboxed(self._linker.direct, self._plan, caution, state, is_listed)

    def _look_for_direct_code(self) -> None:
        self._shortcut, self._calls_left = None, -1 if self._given else CALLS_BEFORE_SHORTCUT
        super()._look_for_direct_code()


def _listed_states(test: Predicate, database: Database) -> set[Frozen] | None:
    """Return the states that pass a test, if it has only ground facts and rules `p(X) <- q(X)`."""
    states: set[Frozen] = set()
    reached = [test]
    for predicate in reached:
        if len(states) + len(predicate.clauses) > MAX_LISTED:
            return None
        for clause in predicate.clauses:
            state = clause.head[1]
            if clause.is_row:
                states.add(freeze(state))
                continue
            match goals.body_of(clause, predicate, database):
                case [goals.Call(Predicate() as callee) as call] if callee not in reached:
                    if type(state) is not Var or callee.key[1] != 1 or call.term[1] is not state:
                        return None
                    reached.append(callee)
                case _:
                    return None
    return states
