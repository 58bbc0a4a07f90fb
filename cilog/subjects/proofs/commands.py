"""The commands that give the working of a proof procedure."""

from functools import partial

from cilog.engine.outcomes import BoundReached, Exhausted
from cilog.engine.run import NeedsInput
from cilog.errors import GoalError, Halt, LimitError
from cilog.explain.ask import answer_query, settle, verdict
from cilog.session.command import SessionState, command
from cilog.session.dialog import Dialog, Request, hint, line
from cilog.session.messages import Kind, Message, described
from cilog.session.statements import goal_of, refusal
from cilog.terms.clause import Language
from cilog.terms.model import has_functor


@command("derivation QUERY")
def derivation(state: SessionState, request: Request) -> Dialog[None]:
    """Ask a query, and show the answer clauses that lead to each answer.

    Each step gives the clause used, with the step's number added to its variables, and the
    unifier. "more." gives the next derivation, and "draw" makes a picture of the last.
    """
    from cilog.explain.show import watched
    from cilog.subjects.proofs.watching import ShownDerivation

    return answer_query(state, goal_of(request.statement), partial(watched, kind=ShownDerivation))


@command("sld QUERY")
def sld(state: SessionState, request: Request) -> Dialog[None]:
    """Show the whole SLD tree of a query, true or false.

    It has the resolvents, unifiers, dead ends and successes, a sub-tree for each negation, and
    the branches that a cut or the depth bound removed. For a picture of the top of a large one:
        bound 4.
        sld ancestor(X, bob).
        draw 'tree.html'.
    """
    from cilog.subjects.proofs.watching import ShownTree

    workspace, goal = state.workspace, goal_of(request.statement)
    state.last_query = goal
    state.advise(goal)
    query = state.query(goal)
    query.log.state["input"].can_ask = True
    shown = ShownTree(query, keep=state.recent.begin(workspace).update)
    while True:
        try:
            shown.search()
            break
        except NeedsInput as question:
            if not (yield from settle(state, shown.query, question)):
                return
    yield Message.of_steps(shown.new_pages(None), shown.latest)
    last = shown.results[-1] if shown.results else None
    if isinstance(last, Halt):
        state.exit_status = last.status
        yield hint("The program called halt.")
    elif isinstance(last, GoalError | LimitError):
        yield Message(Kind.ERROR, described(last))
    elif isinstance(last, BoundReached | Exhausted) and len(shown.results) == 1:  # no success
        yield from verdict(workspace, goal, last)


@command("consequences")
def consequences(state: SessionState, request: Request) -> Dialog[None]:
    """Derive bottom-up all that follows from the clauses.

    Each round applies every clause to the atoms of earlier rounds, and each new atom is listed
    with the clause that gave it. Bodies may hold builtins, ";" and stratified negation.
    """
    from cilog.subjects.proofs import bottom_up, text, working_view

    found = bottom_up.consequences(state.workspace.prover)
    state.recent.begin(state.workspace).update([working_view.consequences_scene(found)])
    yield line("\n".join(text.consequence_lines(found)))


@command("unify TERM, TERM")
def unify(state: SessionState, request: Request) -> Dialog[None]:
    """Show the steps to the most general unifier of two terms, or to the clash.

    A variable that is in both terms is one variable. The occurs check is always made. For example:
        unify p(X, f(Y)), p(a, f(X)).
    """
    from cilog.subjects.proofs.notation import Notation
    from cilog.subjects.proofs.text import unification_lines
    from cilog.subjects.proofs.unification import unification
    from cilog.subjects.proofs.working_view import unification_scene

    both = request.statement.term
    if not has_functor(both, ",", 2) or has_functor(both[2], ",", 2):
        message = "unify needs two terms, with a comma between them"
        raise refusal(request.typed, message, "For example: unify p(X, b), p(a, Y).")
    notation = Notation.of(Language.CILOG)
    work = unification(both[1], both[2])
    state.recent.begin(state.workspace).update([unification_scene(work, notation)])
    yield line("\n".join(unification_lines(work, notation)))
