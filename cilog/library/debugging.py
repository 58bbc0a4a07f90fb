"""What programs call to debug themselves, and what depth_limit.pl needs from Python."""

from cilog.engine.predicate import Predicate
from cilog.engine.run import Context
from cilog.errors import LimitError
from cilog.library.database import is_readable
from cilog.library.declare import also, builtin
from cilog.terms.clause import Language
from cilog.terms.model import Term, is_callable, key_of


@builtin("trace", language=Language.PROLOG)
def trace(context: Context) -> bool:
    """Holds, with a hint. Only whole queries are traced: after `trace.`, or as `trace, Goal.`

    cilog: ?- fail, trace, debug, spy(p/1).
    No.
    """
    context.hint('This goal does not turn tracing on. At the prompt, type "trace, Goal."')
    return True


def _spy(context: Context, predicates: Term) -> bool:
    return bool(trace.function(context))


debug = also(trace, "debug", trace.function)
spy = also(trace, "spy(@Predicates)", _spy)


@builtin("abort", language=Language.PROLOG)
def abort() -> bool:
    """Stops the query, which is then neither true nor false. catch/3 cannot prevent that.

    cilog: ?- fail, abort.
    No.
    """
    raise LimitError("the program called abort")


@builtin("prolog_current_choice(-Choice)", language=Language.PROLOG)
def prolog_current_choice(context: Context) -> int:
    """Choice is a number that stays the same across a goal unless that leaves a choicepoint.
    While a query is traced it is always 0.

    cilog: ?- prolog_current_choice(A), member(X, [a, b]), prolog_current_choice(A), X == a.
    No.
    """
    height = 0 if context.proof_state else len(getattr(context.caller, "choicepoints", ()))
    return next(context.call_once("choicepoints", lambda: iter([height])))


@builtin("has_only_clauses(@Goal)", private=True)
def has_only_clauses(context: Context, goal: Term) -> bool:
    """Goal is proved by clauses that clause/2 can read, with no table or question before them."""
    database = context.database
    meaning = is_callable(goal) and database.meaning(key_of(goal), language=Language.PROLOG)
    if not isinstance(meaning, Predicate):
        return False
    return is_readable(meaning, database) and not database.handlers(meaning)
