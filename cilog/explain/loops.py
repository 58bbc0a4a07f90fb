"""The verdict on a search that was cut off: the loop that it is in, and what would help."""

from collections.abc import Iterator, Sequence

from cilog.engine.outcomes import Answer, BoundReached, Call, Outcome
from cilog.engine.stepping.loops import Link
from cilog.session.messages import MAX_GOAL_LENGTH, answer_lines, refuted
from cilog.syntax.literals import format_atom
from cilog.syntax.printer import format_clause, format_term
from cilog.terms.clause import Clause
from cilog.terms.model import Term, Var, arguments_of, is_callable, key_of
from cilog.terms.walk import subterms, variables

MAX_CLAUSE_LENGTH = 200  # characters
MAX_LOOP_CALLS = 10


def cut_off_lines(outcome: BoundReached) -> list[str]:
    """Return the verdict on a search that was cut off, and the loop if one was found."""
    lines = [f"Query failed due to depth-bound {outcome.bound}."]
    if outcome.loop:
        names: dict[Var, str] = {}
        lines.append("  The search goes round in a loop:")
        lines += [_call_line(call, names) for call in outcome.loop[:MAX_LOOP_CALLS]]
        if (hidden := len(outcome.loop) - MAX_LOOP_CALLS) > 0:
            lines.append(f"    and {hidden:,} more")
        first = format_term(outcome.loop[0].goal, names, limit=MAX_GOAL_LENGTH)
        lines.append(f"  That leads to {first} again.")
        lines += [f"  {remedy}" for remedy in remedies(outcome.loop)]
    return lines


def first_outcome_lines(goal: Term, outcome: Outcome) -> list[str]:
    """Return the first answer to a query, or the verdict if it has none."""
    if isinstance(outcome, Answer):
        return answer_lines(outcome)
    return cut_off_lines(outcome) if isinstance(outcome, BoundReached) else [refuted(goal)]


def _call_line(call: Call, names: dict[Var, str]) -> str:
    at = call.clause.position
    place = f" ({at.file}:{at.line})" if at and call.clause.origin.file else ""
    goal = format_term(call.goal, names, limit=MAX_GOAL_LENGTH)
    return f"    {goal} uses {format_term(call.clause.as_term(), limit=MAX_GOAL_LENGTH)}{place}"


def remedies(loop: Sequence[Call]) -> list[str]:
    """Return the lines that name a loop's cause and its cure, where these can be told."""
    links = [call for call in loop if isinstance(call, Link)]
    if not links:
        return []
    causes = (_symmetry, _left_recursion, _transitivity, _cycle, _late_base_case, _generator)
    lines = next(filter(None, (list(cause(links)) for cause in causes)), [])
    if not links[0].is_enclosed:
        lines.append(
            'As it stands, "strategy breadth_first." with "bound none." finds each answer, '
            "but may not stop."
        )
    return lines


def _symmetry(links: list[Link]) -> Iterator[str]:
    clause = links[0].clause
    if any(link.clause is not clause for link in links) or len(clause.body) != 1:
        return
    head, body = arguments_of(clause.head), clause.body[0]
    if not is_callable(body) or key_of(body) != clause.key:
        return
    swapped = arguments_of(body)
    if all(type(part) is Var for part in (*head, *swapped)) and head == swapped[::-1] != swapped:
        name = clause.key[0]
        given = f"{name}_given"
        yield "This rule swaps its arguments for ever. Use a second predicate:"
        yield f"rename the facts of {format_atom(name)} to {format_atom(given)}, and make the rule"
        for arguments in (head, swapped):
            yield f"  {format_clause(Clause(clause.head, ((given, *arguments),)))}"


def _left_recursion(links: list[Link]) -> Iterator[str]:
    if any(link.index for link in links):
        return
    for link in links:
        recursive, *others = link.clause.body
        for number, goal in enumerate(others, 1):
            shares = not set(variables(goal)).isdisjoint(variables(recursive))
            if number in link.lookups and shares:
                body = (goal, recursive, *others[: number - 1], *others[number:])
                yield "This is left recursion: the call comes back before anything has changed."
                moved = format_term(goal, limit=MAX_CLAUSE_LENGTH)
                yield f"Put {moved} first, which ends unless the data has a cycle:"
                yield f"  {format_clause(Clause(link.clause.head, body))}"
                return


def _transitivity(links: list[Link]) -> Iterator[str]:
    clause = links[0].clause
    if len(links) > 1 or links[0].index or len(clause.body) != 2 or clause.key[1] != 2:
        return
    if all(is_callable(goal) and key_of(goal) == clause.key for goal in clause.body):
        name = clause.key[0]
        step = f"{name}_step"
        first, second = clause.body
        yield "This is left recursion, and both goals recur. Use a second predicate:"
        yield f"rename the head of each other clause to {format_atom(step)}, and make the rule"
        yield f"  {format_clause(Clause(clause.head, ((step, *clause.head[1:]),)))}"
        yield f"  {format_clause(Clause(clause.head, ((step, *first[1:]), second)))}"
        yield "That ends unless the steps form a cycle."


def _cycle(links: list[Link]) -> Iterator[str]:
    for link in links:
        body = link.clause.body
        passed_on = set(variables(body[link.index])) - set(variables(link.clause.head))
        for number in link.lookups:
            if number < link.index and passed_on.intersection(variables(body[number])):
                name = format_atom(key_of(body[number])[0])
                yield f"Following {name} leads back to where it began: the data has a cycle."
                yield "Carry a list of places visited, and test ~member(Next, Visited) each time."
                return


def _late_base_case(links: list[Link]) -> Iterator[str]:
    for link in links:
        if link.later_fact:
            yield "The base case comes after this rule, so it is tried last. Put it first:"
            yield f"  {format_term(link.later_fact.head, limit=MAX_CLAUSE_LENGTH)}."
            yield "Its answers then come first, though a search for all of them still never ends."
            return


def _generator(links: list[Link]) -> Iterator[str]:
    for link in links:
        passed_on = set(variables(link.clause.body[link.index]))
        pairs = zip(arguments_of(link.clause.head), arguments_of(link.goal), strict=True)
        for written, given in pairs:
            inside = (part for part in subterms(written) if type(part) is Var)
            if type(given) is Var and type(written) is not Var and passed_on.intersection(inside):
                goal = format_term(link.goal, limit=MAX_CLAUSE_LENGTH)
                yield f"{goal} builds ever larger terms, since an argument has no value."
                yield "Put a goal that gives it one first."
                return
