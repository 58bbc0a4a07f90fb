"""The commands `mark` and `quiz`."""

from cilog.errors import GoalError, LimitError
from cilog.explain.mismatch import shown
from cilog.session.command import SessionState, command
from cilog.session.dialog import Dialog, Prompt, Request, line, table
from cilog.session.messages import Kind, Message, described
from cilog.session.statements import goal_of, refusal
from cilog.subjects.marking.marker import END, marked, report, trace_of
from cilog.subjects.marking.trace import Trace
from cilog.terms.model import NIL, Term, conjunction, operands, split_list
from cilog.terms.walk import is_ground

MAX_QUESTIONS = 200
EXAMPLE = "For example: mark search(astar, arad, P), [arad, sibiu, fagaras]."
QUIZ_HELP = (
    ("end.", "there is no further step"),
    ("hint.", "show how things stand before this step"),
    ("ok.", "stop the quiz"),
)


@command("mark QUERY, TRACE")
def mark(state: SessionState, request: Request) -> Dialog[None]:
    """Compare a hand trace with an algorithm's, and explain the first wrong step.

    The trace is a list: the nodes that a search expands, the values of the leaves that a
    game search evaluates, or the assignments that solve_csp tries. For example:
        mark search(astar, arad, P), [arad, sibiu, fagaras].
        mark solve_csp([inference(none)], S), [a=1, b=1, b=2].
    """
    *goals, given = operands(request.argument, ",")
    written, end = split_list(given)
    if not goals or type(end) is not str or end != NIL:
        raise refusal(request.typed, "mark needs a query, a comma, and a list of steps", EXAMPLE)
    goal, start = conjunction(goals), state.workspace.prover.quiet_query
    try:
        yield line("\n".join(report(start, goal, marked(start, goal, written))))
    except (GoalError, LimitError) as error:
        yield Message(Kind.ERROR, described(error))


@command("quiz QUERY")
def quiz(state: SessionState, request: Request) -> Dialog[None]:
    """Ask you for each step of a search, a game search or solve_csp, and explain any slip.

    A step is what "mark" takes: a node, a leaf's value or an assignment. For example:
        quiz search(astar, arad, P).
    """
    goal = goal_of(request.statement)
    try:
        trace = trace_of(state.workspace.prover.quiet_query, goal, MAX_QUESTIONS)
    except (GoalError, LimitError) as error:
        yield Message(Kind.ERROR, described(error))
        return
    if not trace.is_over:
        message = f"this run has over {MAX_QUESTIONS} steps, which is too many for a quiz"
        raise refusal(request.typed, message, "Try a smaller problem.")
    yield line(f'The steps are {trace.form}. Give one at a time, and then "end."')
    right, asked = 0, 0
    for number in range(len(trace.steps) + (not trace.last_is_optional)):
        if (is_right := (yield from _ask_step(trace, number))) is None:
            break
        right, asked = right + is_right, asked + 1
    if asked:
        yield line(f"You got {right} of {asked} right.")


def _ask_step(trace: Trace, number: int) -> Dialog[bool | None]:
    """Say whether the reply was right; None if the user left."""
    text = f"Step {number + 1}. {trace.question} [end,hint,ok,help]: "
    while True:
        reply: Request = yield Prompt(text, (END, "hint", "ok", "help"), takes_terms=True)
        written: Term = reply.typed.term
        may_end = number >= len(trace.steps) - trace.last_is_optional
        if trace.matches(number, written) or (reply.choice == END and may_end):
            yield line("  Right.")
            return True
        if reply.choice in ("ok", "quit"):
            return None
        if reply.choice == "hint":
            yield line(f"  {trace.hint(number)}")
        elif reply.choice == "help" or reply.typed.command:
            yield table(QUIZ_HELP)
        elif reply.choice != END and (fault := _fault_in(trace, written)):
            yield line(f"  {shown(written)} {fault}.")
        else:
            yield line(f"  No. {trace.reason(number, None if reply.choice == END else written)}")
            return False


def _fault_in(trace: Trace, written: Term) -> str | None:
    if not is_ground(written):
        return "has a variable. Write names in lower case, or put them in quotes"
    return trace.fault_in(written)
