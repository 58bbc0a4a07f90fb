"""The verdict on a search that was cut off: the recursion that is at fault, and what would help."""

from collections.abc import Iterator, Sequence
from operator import ge, le

from cilog.engine.bound import LOOP_BOUND
from cilog.engine.outcomes import Answer, BoundReached, Link, Outcome
from cilog.errors import Diagnostic
from cilog.session.messages import MAX_GOAL_LENGTH, answer_lines, format_key, refuted
from cilog.syntax.literals import format_atom
from cilog.syntax.printer import format_clause, format_term
from cilog.terms.clause import Clause, Language
from cilog.terms.model import Term, Var, arguments_of, is_callable, key_of, name_of
from cilog.terms.walk import subterms, variables

MAX_CALL_LENGTH = 50  # characters
MAX_LOOP_CALLS = 10


def cut_off_lines(outcome: BoundReached) -> list[str]:
    """Return the verdict on a search that was cut off, and the recursion that is at fault."""
    return [
        f"Query failed due to depth-bound {outcome.bound}.",
        *(f"  {x}" for x in _cause(outcome)),
    ]


def still_searching(recursion: BoundReached) -> Diagnostic:
    """Return the note for a search that has been long in a recursion, and goes on."""
    message = "there is no answer yet. The search goes on, and Ctrl-C stops it"
    return Diagnostic(message, repair="\n".join(_cause(recursion)), severity="note")


def set_aside(recursion: BoundReached) -> Diagnostic:
    """Return the note for an answer that was found only by leaving a deep branch unfinished."""
    message = (
        f"a branch that kept growing was set aside, and the search went on at depth-bound "
        f"{LOOP_BOUND}. That branch may have answers that come before this one"
    )
    return Diagnostic(message, repair="\n".join(_cause(recursion)), severity="note")


def _cause(outcome: BoundReached) -> Iterator[str]:
    names: dict[Var, str] = {}
    if loop := outcome.loop:
        yield "The search goes round in a loop:"
        for link in loop[:MAX_LOOP_CALLS]:
            yield f"  {_shown(link.goal, names)} uses {_cited(link.clause)}"
        if len(loop) > MAX_LOOP_CALLS:
            yield f"  and {len(loop) - MAX_LOOP_CALLS:,} more"
        yield f"That leads to {_shown(loop[0].goal, names)} again."
        yield from _remedies(loop)
    elif growth := outcome.growth:
        last = growth[-1]
        yield f"Clause {last.number} of {format_key(last.clause.key)} goes deeper and deeper:"
        yield f"  {_cited(last.clause)}"
        if len(growth) > 1:
            calls = [_shown(link.goal, {}, MAX_CALL_LENGTH) for link in growth]
            calls[3:-1] = ["..."] if len(calls) > 5 else calls[3:-1]
            yield f"Its calls are {', then '.join(calls)}, and so on.".replace("then ...", "...")
            yield from _movements(growth)


def _movements(growth: Sequence[Link]) -> Iterator[str]:
    """Say how each argument of a growing recursion changes, and what would end it."""
    clause = growth[-1].clause
    tests = [goal for goal in clause.body[: growth[-1].position] if _is_comparison(goal)]
    columns = zip(*(arguments_of(link.goal) for link in growth), strict=True)
    cures = []
    for number, (written, values) in enumerate(
        zip(arguments_of(clause.head), columns, strict=True)
    ):
        is_named = type(written) is Var and name_of(written) not in (None, "_")
        name = _shown(written) if is_named else f"Argument {number + 1}"
        is_tested = any(written is part for test in tests for part in subterms(test))
        if set(map(type, values)) == {int} and values[0] != values[-1]:
            if all(map(ge, values, values[1:])):
                yield f"{name} keeps falling{'' if is_tested else ', and goes on past 0'}."
                cures += [f"{name} > 0"] * (is_named and not is_tested)
            elif all(map(le, values, values[1:])):
                yield f"{name} keeps rising."
        elif _size(values[-1]) > _size(values[len(values) // 2]) > _size(values[0]):
            yield f"{name} keeps growing."
    if cures:
        yield f"This clause is tried even after a base case. Begin its body with {cures[0]}."
    elif tests:
        yield 'If it does end in time, "bound none." lifts the limit.'
    else:
        yield f"Test that it should go on before it recurs: on a cycle, with {_unvisited(clause)}."


def _unvisited(clause: Clause) -> str:
    return ("\\+ " if clause.language is Language.PROLOG else "~") + "member(Next, Visited)"


def _with_body(clause: Clause, *body: Term) -> str:
    return f"  {format_clause(Clause(clause.head, body, language=clause.language))}"


def _is_comparison(goal: Term) -> bool:
    return type(goal) is tuple and goal[0] in ("<", ">", "=<", ">=", "=\\=", "\\=")


def _size(term: Term) -> int:
    return sum(1 for _ in subterms(term))


def _shown(term: Term, names: dict[Var, str] | None = None, limit: int = MAX_GOAL_LENGTH) -> str:
    return format_term(term, names, limit=limit)


def _cited(clause: Clause) -> str:
    at = clause.position if clause.origin.file else None
    return _shown(clause.as_written()) + (f" ({at.file}:{at.line})" if at else "")


def first_outcome_lines(goal: Term, outcome: Outcome) -> list[str]:
    """Return the first answer to a query, or the verdict if it has none."""
    if isinstance(outcome, Answer):
        return answer_lines(outcome)
    return cut_off_lines(outcome) if isinstance(outcome, BoundReached) else [refuted(goal)]


def _remedies(loop: Sequence[Link]) -> list[str]:
    """Return the lines that name a loop's cause and its cure, where these can be told."""
    links = list(loop)
    causes = (_symmetry, _left_recursion, _transitivity, _cycle, _late_base_case, _generator)
    lines = next(filter(None, (list(cause(links)) for cause in (_grammar, *causes))), [])
    if not any(_generator(links)):
        key = format_key(links[0].clause.key)
        is_prolog = links[0].clause.language is Language.PROLOG
        declaration = f":- table {key}." if is_prolog else f"table {key}."
        lines.append(f'With "{declaration}" it ends, if it has only finitely many answers.')
    if not links[0].is_enclosed:
        lines.append(
            'As it stands, "strategy breadth_first." with "bound none." finds each answer, '
            "but may not stop."
        )
    return lines


def _grammar(links: list[Link]) -> Iterator[str]:
    from cilog.syntax.dcg import is_grammar_rule

    if all(is_grammar_rule(link.clause) and not link.position for link in links):
        yield "This is left recursion: the rule comes back to itself before it has taken a word."
        yield "Take a word first. For a --> a, b. and a --> c. that is:"
        yield "  a --> c, more.   more --> b, more.   more --> []."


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
            yield _with_body(clause, (given, *arguments))


def _left_recursion(links: list[Link]) -> Iterator[str]:
    if any(link.position for link in links):
        return
    for link in links:
        recursive, *others = link.clause.body
        for number, goal in enumerate(others, 1):
            shares = not set(variables(goal)).isdisjoint(variables(recursive))
            if number in link.lookups and shares:
                body = (goal, recursive, *others[: number - 1], *others[number:])
                yield "This is left recursion: the call comes back before anything has changed."
                moved = _shown(goal)
                yield f"Put {moved} first, which ends unless the data has a cycle:"
                yield _with_body(link.clause, *body)
                return


def _transitivity(links: list[Link]) -> Iterator[str]:
    clause = links[0].clause
    if len(links) > 1 or links[0].position or len(clause.body) != 2 or clause.key[1] != 2:
        return
    if all(is_callable(goal) and key_of(goal) == clause.key for goal in clause.body):
        name = clause.key[0]
        step = f"{name}_step"
        first, second = clause.body
        yield "This is left recursion, and both goals recur. Use a second predicate:"
        yield f"rename the head of each other clause to {format_atom(step)}, and make the rule"
        yield _with_body(clause, (step, *clause.head[1:]))
        yield _with_body(clause, (step, *first[1:]), second)
        yield "That ends unless the steps form a cycle."


def _cycle(links: list[Link]) -> Iterator[str]:
    for link in links:
        body = link.clause.body
        passed_on = set(variables(body[link.position])) - set(variables(link.clause.head))
        for number in link.lookups:
            if number < link.position and passed_on.intersection(variables(body[number])):
                name = format_atom(key_of(body[number])[0])
                yield f"Following {name} leads back to where it began: the data has a cycle."
                test = _unvisited(link.clause)
                yield f"Carry a list of places visited, and test {test} each time."
                return


def _late_base_case(links: list[Link]) -> Iterator[str]:
    for link in links:
        if link.later_fact:
            yield "The base case comes after this rule, so it is tried last. Put it first:"
            yield f"  {_shown(link.later_fact.head)}."
            yield "Its answers then come first, though a search for all of them still never ends."
            return


def _generator(links: list[Link]) -> Iterator[str]:
    for link in links:
        passed_on = set(variables(link.clause.body[link.position]))
        pairs = zip(arguments_of(link.clause.head), arguments_of(link.goal), strict=True)
        for written, given in pairs:
            inside = (part for part in subterms(written) if type(part) is Var)
            if type(given) is Var and type(written) is not Var and passed_on.intersection(inside):
                goal = _shown(link.goal)
                yield f"{goal} builds ever larger terms, since an argument has no value."
                yield "Put a goal that gives it one first."
                return
