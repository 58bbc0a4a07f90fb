"""Prolog queries at the prompt, and their answers as a Prolog toplevel gives them."""

from collections import Counter
from collections.abc import Hashable
from functools import cache, partial
from itertools import count, pairwise

from cilog.engine.outcomes import Answer, BoundReached
from cilog.engine.query import Query
from cilog.explain.ask import INPUT_PROMPT, Begin, answer_query, likely_causes, traced
from cilog.explain.how import how_dialog
from cilog.explain.proof import proof_of, tree_message
from cilog.session import directives, loader
from cilog.session.command import SessionState, command
from cilog.session.dialog import Dialog, Leave, Prompt, Request, hint, line
from cilog.session.loops import cut_off_lines
from cilog.session.messages import Kind, Message, sentence
from cilog.session.prolog_prompt import MORE_CHOICES, PROLOG_PROMPT
from cilog.session.statements import prolog_goal_of
from cilog.syntax.operators import ARGUMENT_PRIORITY, COMPARISON_PRIORITY, Operators
from cilog.syntax.statements import Statement
from cilog.syntax.writer import variable_name, write_term
from cilog.terms.model import Term, Var, conjunction, deref, has_functor, operands
from cilog.terms.walk import identical, occurrences, variables, variant_key

AFTER_ANSWER = Prompt(PROLOG_PROMPT, ("how", "proof"))


@command("?- QUERY", is_listed=False)
def prolog_query(state: SessionState, request: Request) -> Dialog[None]:
    """Ask a query in Prolog, or load a Prolog file.

    For example:
        ?- member(X, [a, b]), X \\= a.
        ?- [family].
    "?- [user]." loads the clauses that you then type. "?- trace, Goal." traces one query.
    """
    statement, state.exit_status = request.statement, None
    goals = operands(prolog_goal_of(statement), ",")
    while goals and directives.is_loading(goals[0]):
        yield from _load(state, statement, goals.pop(0))
    if state.exit_status is not None:  # the program halted as it loaded
        return
    begin: Begin = traced
    predicates = state.workspace.database.predicates
    if len(goals) > 1 and identical(goals[0], "trace") and ("trace", 0) not in predicates:
        begin, goals = partial(traced, wanted=frozenset()), goals[1:]
    goal = state.prolog_query = conjunction(goals, ",")
    if state.is_prolog_prompt:
        yield from _answer_as_prolog(state, goal, begin)
    elif goals:
        yield from answer_query(state, goal, begin)


def _typed_clauses() -> Dialog[str]:
    yield hint('Type clauses, and then "end_of_file." or Ctrl-D.')
    lines = []
    while (typed := (yield INPUT_PROMPT)) is not None and typed.strip() != "end_of_file.":
        lines.append(f"{typed}\n")
    return "".join(lines)


def _load(state: SessionState, statement: Statement, goal: Term) -> Dialog[None]:
    for name in directives.files_in(goal):
        loads = loader.new_loads(state)
        if has_functor(name, "library", 1):
            directives.load_named(state, statement, ("use_module", name), loads)
            continue
        if identical(name, "user"):
            loader.load_typed(state, (yield from _typed_clauses()))
            continue
        file = directives.find_file(state, statement, name, loads)
        loader.load_program(state, file, directives.reads_as_prolog(file))
        if not state.is_prolog_prompt:
            yield line(f"CILOG theory {file.name} consulted.")


def _answer_as_prolog(state: SessionState, goal: Term, begin: Begin) -> Dialog[None]:
    query = state.query(goal)
    state.last_query = goal
    state.advise(goal)
    advance = begin(state, query)
    while isinstance(outcome := (yield from advance()), Answer):
        if not (yield from _wants_more(state, query, outcome)):
            return
    if isinstance(outcome, BoundReached):
        yield from likely_causes(state.workspace, goal)
        yield line("\n".join([*cut_off_lines(outcome), ""]))
    elif outcome:
        yield line("false.\n")


def _wants_more(state: SessionState, query: Query, answer: Answer) -> Dialog[bool]:
    """Show an answer. Even one that is known to be the last can still be explained."""
    *others, last = binding_lines(answer, state.workspace.database.operators)
    proof, is_last = cache(lambda: proof_of(query)), not query.has_alternatives
    if is_last:
        yield Message(Kind.ANSWER, "".join(f"{one},\n" for one in others) + f"{sentence(last)}\n")
    while True:
        if is_last:
            reply = yield AFTER_ANSWER
        else:
            yield from (Message(Kind.ANSWER, f"{one},") for one in others)
            reply = yield from _reply_to(state, last)
        if reply.choice in ("ok", "more"):
            return bool(reply.choice == "more")
        if reply.choice == "proof":
            yield tree_message(proof())
        elif (left := (yield from how_dialog(state, proof()))) in (Leave.RETRY, Leave.PROMPT):
            return left is Leave.RETRY


def _reply_to(state: SessionState, binding: str) -> Dialog[Request]:
    """Wait at the end of an answer's line, and finish the line if the reply was not echoed."""
    ending = ".\n\n"
    try:
        reply: Request = yield Prompt(f"{binding} ", MORE_CHOICES)
        ending = {"more": ";\n", "ok": ending}.get(reply.choice or "", "\n")
        return reply
    finally:
        state.say(Message(Kind.PROMPT, ending))


def binding_lines(answer: Answer, operators: Operators) -> list[str]:
    """Return `X = a` for each variable with a value, then the residual goals; or just `true`."""
    equal: dict[Hashable, list[str]] = {}
    for name, value in answer.values.items():
        equal.setdefault((variant_key(value), *variables(value)), []).append(name)
    values = [(group, deref(answer.values[group[0]])) for group in equal.values()]
    names = {value: group[-1] for group, value in values if type(value) is Var}
    goals = [*answer.waiting, *(("assuming", goal) for goal in answer.assuming)]
    uses = Counter(occurrences(("shown", *(value for _, value in values), *goals)))
    fresh = (name for n in count() if (name := f"_{variable_name(n)}") not in answer.values)
    names |= {v: "_" if times == 1 else next(fresh) for v, times in uses.items() if v not in names}

    def written(term: Term, priority: int) -> str:
        return write_term(
            term,
            operators,
            quoted=True,
            numbervars=True,
            spacing="next_argument",
            priority=priority,
            names=names,
            is_operand=True,
        )

    lines = []
    for group, value in values:
        lines += [f"{first} = {second}" for first, second in pairwise(group)]
        if type(value) is not Var:
            lines.append(f"{group[-1]} = {written(value, COMPARISON_PRIORITY - 1)}")
        if len(group) > 1:
            joined = len(group) - (type(value) is Var)
            lines[-joined:] = [", ".join(lines[-joined:])]
    for goal in goals:
        is_cycle = has_functor(goal, "=", 2)  # a cyclic value is given as an equation
        sides = [written(side, COMPARISON_PRIORITY - 1) for side in goal[1:]] if is_cycle else []
        lines.append(" = ".join(sides) or written(goal, ARGUMENT_PRIORITY))
    return lines or ["true"]
