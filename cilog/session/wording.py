"""The words for answers and verdicts, which the prompt, scripts and Python all share."""

from collections.abc import Sequence

from cilog.engine.outcomes import Answer, BoundReached, Call, Outcome
from cilog.explain.loop import remedies
from cilog.subjects.abduction.assumptions import Nogood
from cilog.syntax.literals import format_atom
from cilog.syntax.operators import SYMBOL_CHARACTERS
from cilog.syntax.printer import format_term
from cilog.terms.model import Key, Term, Var, make_list

LONGEST_GOAL = 200  # characters, in a report about a goal; an answer is never shortened
MOST_LOOP_CALLS = 10


def format_key(key: Key) -> str:
    """Return `name/arity`."""
    return f"{format_atom(key[0])}/{key[1]}"


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    """Return `a`, `a and b` or `a, b and c`."""
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def sentence(text: str) -> str:
    """Add a period, after a space if it would otherwise read back as part of a symbol."""
    return f"{text} ." if text[-1] in SYMBOL_CHARACTERS else f"{text}."


def answer_lines(answer: Answer) -> list[str]:
    """Return the `Answer:` line, what it assumes, and a line for each `\\=` that still waits."""
    names: dict[Var, str] = {}
    lines = [sentence(f"Answer: {format_term(answer.goal, names)}")]
    if answer.assuming:
        lines.append(f"Assuming: {format_term(make_list(answer.assuming), names)}.")
    return lines + provided_lines(answer.waiting, names)


def assumption_lines(label: str, assumptions: Nogood) -> list[str]:
    """Return a labelled list of assumptions, then a line for each `\\=` that it depends on."""
    names: dict[Var, str] = {}
    first = f"{label}: {format_term(make_list(assumptions.terms), names)}."
    return [first, *provided_lines(assumptions.provided, names)]


def refuted(goal: Term) -> str:
    """Return the verdict on a query that is false."""
    return f"No. {format_term(goal)} doesn't follow from the knowledge base."


def cut_off_lines(outcome: BoundReached) -> list[str]:
    """Return the verdict on a search that was cut off, and the loop if one was found."""
    lines = [f"Query failed due to depth-bound {outcome.bound}."]
    if outcome.loop:
        names: dict[Var, str] = {}
        lines.append("  The search goes round in a loop:")
        lines += [_call_line(call, names) for call in outcome.loop[:MOST_LOOP_CALLS]]
        if (hidden := len(outcome.loop) - MOST_LOOP_CALLS) > 0:
            lines.append(f"    and {hidden:,} more")
        first = format_term(outcome.loop[0].goal, names, limit=LONGEST_GOAL)
        lines.append(f"  That leads to {first} again.")
        lines += [f"  {remedy}" for remedy in remedies(outcome.loop)]
    return lines


def first_outcome_lines(goal: Term, outcome: Outcome) -> list[str]:
    """Return the first answer to a query, or the verdict if it has none."""
    if isinstance(outcome, Answer):
        return answer_lines(outcome)
    return cut_off_lines(outcome) if isinstance(outcome, BoundReached) else [refuted(goal)]


def provided_lines(goals: Sequence[Term], names: dict[Var, str]) -> list[str]:
    """Return a line for each `\\=` goal that something depends on."""
    return [sentence(f"  provided {format_term(goal, names)}") for goal in goals]


def _call_line(call: Call, names: dict[Var, str]) -> str:
    at = call.clause.position
    place = f" ({at.file}:{at.line})" if at and call.clause.origin.file else ""
    goal = format_term(call.goal, names, limit=LONGEST_GOAL)
    return f"    {goal} uses {format_term(call.clause.as_term(), limit=LONGEST_GOAL)}{place}"
