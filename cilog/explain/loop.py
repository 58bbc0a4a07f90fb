"""Says why a search goes round in a loop, and what would help."""

from collections.abc import Iterator, Sequence

from cilog.engine.outcomes import Call
from cilog.engine.stepping.loops import Link
from cilog.syntax.literals import format_atom
from cilog.syntax.printer import format_clause, format_term
from cilog.terms.clause import Clause
from cilog.terms.model import Var, arguments_of, is_callable, key_of
from cilog.terms.walk import subterms, variables

LONGEST_CLAUSE = 200  # characters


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
                moved = format_term(goal, limit=LONGEST_CLAUSE)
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
            yield f"  {format_term(link.later_fact.head, limit=LONGEST_CLAUSE)}."
            yield "Its answers then come first, though a search for all of them still never ends."
            return


def _generator(links: list[Link]) -> Iterator[str]:
    for link in links:
        passed_on = set(variables(link.clause.body[link.index]))
        pairs = zip(arguments_of(link.clause.head), arguments_of(link.goal), strict=True)
        for written, given in pairs:
            inside = (part for part in subterms(written) if type(part) is Var)
            if type(given) is Var and type(written) is not Var and passed_on.intersection(inside):
                goal = format_term(link.goal, limit=LONGEST_CLAUSE)
                yield f"{goal} builds ever larger terms, since an argument has no value."
                yield "Put a goal that gives it one first."
                return
