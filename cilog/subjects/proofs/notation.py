"""Writes terms, clauses and substitutions in a program's own syntax."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from cilog.subjects.proofs.unification import Substitution
from cilog.syntax.operators import CILOG_OPERATORS, MAX_PRIORITY, Operators, operators_in_use
from cilog.syntax.printer import format_term
from cilog.terms.clause import Language
from cilog.terms.model import Term, Var

MAX_TERM_LENGTH = 400  # characters
EQUALS_SIDE = 699  # the priority of an operand of `=`
SLASH_SIDE = 399


class Notation(NamedTuple):
    operators: Operators = CILOG_OPERATORS
    neck: str = "<-"
    conjunction: str = "&"
    names: dict[Var, str] | None = None  # if set, it keeps the name that each variable is given

    @classmethod
    def of(cls, language: Language) -> Notation:
        if language is Language.PROLOG:
            return cls(operators_in_use(is_prolog=True), ":-", ",")
        return cls(operators_in_use())

    def term(self, term: Term, limit: int = MAX_TERM_LENGTH, priority: int = MAX_PRIORITY) -> str:
        return format_term(
            term, self.names, priority=priority, limit=limit, operators=self.operators
        )

    def goals(self, goals: Iterable[Term]) -> str:
        priority = self.operators.infix[self.conjunction].left
        between = ", " if self.conjunction == "," else f" {self.conjunction} "
        return between.join(self.term(goal, priority=priority) for goal in goals)

    def answer_clause(self, head: Term, goals: Iterable[Term]) -> str:
        return f"{self.term(head)} {self.neck} {self.goals(goals)}".rstrip()

    def equations(self, equations: Iterable[tuple[Term, Term]]) -> str:
        return ", ".join(
            " = ".join(self.term(side, priority=EQUALS_SIDE) for side in sides)
            for sides in equations
        )

    def substitution(self, substitution: Substitution) -> str:
        """Return `{X/a, Y/f(Z)}`."""
        return f"{{{', '.join(self.binding(*pair) for pair in substitution)}}}"

    def binding(self, variable: Var, value: Term) -> str:
        return f"{self.term(variable)}/{self.term(value, priority=SLASH_SIDE)}"
