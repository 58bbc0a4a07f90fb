"""Commands that ask, and that set how queries are proved."""

from cilog.engine.prover import AUTO
from cilog.engine.stepping.frontier import STRATEGIES
from cilog.session import proving, statements
from cilog.session.command import Conversation, command
from cilog.session.dialog import Dialog, Request, line


@command("ask QUERY")
def ask(conversation: Conversation, request: Request) -> Dialog[None]:
    """Find the answers to a query.

    Join goals with &, and negate one with ~. Words with a capital are variables.
    After an answer, "more." looks for another and "ok." stops. For example:
        ask parent(X, bob) & ~male(X).
    """
    return proving.answer_query(conversation, statements.goal_of(request.statement))


@command("bound [N|none|auto]", is_lasting=True)
def bound(conversation: Conversation, request: Request) -> Dialog[None]:
    """Show or set how deep a proof may be.

    N is the greatest height of a proof tree, and none lifts the limit. With auto, the
    default, a search starts at 30 and goes deeper by itself unless it finds a loop.
    """
    prover = conversation.workspace.prover
    if request.argument is not None:
        prover.bound = statements.bound_of(request.statement).value
    else:
        shown = "auto" if prover.bound is AUTO else "none" if prover.bound is None else prover.bound
        yield line(f"Current depth bound is {shown}")


@command("strategy [STRATEGY]", is_lasting=True)
def strategy(conversation: Conversation, request: Request) -> Dialog[None]:
    """Show or set the order in which proofs are sought.

    depth_first, the default, is much the fastest. breadth_first and iterative_deepening
    find short proofs first, so with "bound none." they get past left recursion.
    """
    prover = conversation.workspace.prover
    if request.argument is not None:
        prover.strategy = statements.strategy_of(request.statement).value
    else:
        names = (name for name, known in STRATEGIES.items() if known is prover.strategy)
        yield line(f"The strategy is {next(names, 'one set from Python')}.")


@command("occurs_check [on|off]", is_lasting=True)
def occurs_check(conversation: Conversation, request: Request) -> Dialog[None]:
    """Show or set whether X is kept from unifying with f(X).

    It is on by default. Off, as in Prolog, a term can come to contain itself.
    """
    prover = conversation.workspace.prover
    if request.argument is not None:
        prover.occurs_check = statements.occurs_check_of(request.statement).value
    else:
        yield line(f"The occurs check is {'on' if prover.occurs_check else 'off'}.")


@command("seed N", is_lasting=True)
def seed(conversation: Conversation, request: Request) -> None:
    """Start the random numbers again from a seed.

    The same seed gives the same numbers on every run.
    """
    if type(request.argument) is not int:
        raise statements.refusal(request.typed, "a seed is an integer", "For example: seed 7.")
    conversation.workspace.prover.seed(request.argument)


@command("stats [runtime|none]", is_lasting=True)
def stats(conversation: Conversation, request: Request) -> Dialog[None]:
    """Count the clauses, or turn the timing of each answer on or off."""
    if request.argument is None:
        predicates = conversation.workspace.database.predicates.values()
        clauses = sum(len(predicate.clauses) for predicate in predicates)
        timing = "on" if conversation.reports_runtime else "off"
        yield line(f"Predicates: {len(predicates):,}. Clauses: {clauses:,}. Timing is {timing}.")
    elif type(request.argument) is str and request.argument in ("runtime", "none"):
        conversation.reports_runtime = request.argument == "runtime"
        if conversation.reports_runtime:
            yield line('Runtime report turned on. Type "stats none." to turn it off.')
    else:
        raise statements.refusal(
            request.typed, "stats takes runtime or none", "For example: stats runtime."
        )
