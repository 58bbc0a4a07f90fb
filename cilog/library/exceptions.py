"""Leaving a goal early: throw and halt."""

from cilog.errors import Halt, Thrown
from cilog.library.declare import builtin
from cilog.syntax.printer import format_term
from cilog.terms.model import Term
from cilog.terms.walk import copy


@builtin("throw(+Ball)")
def throw(ball: Term) -> bool:
    """Leaves every goal up to the innermost catch/3 whose catcher unifies with a copy of Ball.

    cilog: ask catch(throw(stop(1)), stop(N), true).
    Answer: catch(throw(stop(1)), stop(1), true).
    """
    raise Thrown(copy(ball), f"nothing caught the exception {format_term(ball, limit=200)}")


@builtin("halt")
def halt() -> bool:
    """Ends the run.

    cilog: ask 1 > 2 & halt.
    No.
    """
    raise Halt


@builtin("halt(+Status:int)")
def halt_with(status: int) -> bool:
    """Ends the run, with this exit status if that ends the command.

    cilog: ask 1 > 2 & halt(1).
    No.
    """
    raise Halt(status)
