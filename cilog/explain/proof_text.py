"""A whole proof as an indented tree."""

from collections.abc import Iterator

from cilog.explain.proof import Proof, Reason
from cilog.syntax.printer import format_term
from cilog.terms.model import Var

MOST_LINES = 500
LONGEST_GOAL = 2000
DEEPEST_INDENT = 30
WIDEST_COLUMN = 64

_NOTES = {
    Reason.PARTS: "",
    Reason.BUILTIN: "built-in",
    Reason.COLLECTED: "built-in",
    Reason.NEGATION: "no proof exists",
    Reason.ASSUMED: "assumed",
    Reason.TOLD: "you told me",
    Reason.DECIDED: "you let it succeed",
    Reason.WAITING: "still waiting",
}


def note_on(proof: Proof) -> str:
    """Return a few words on what justifies a goal, such as `rule at family.cil:12`."""
    if proof.clause is None:
        return _NOTES[proof.reason]
    at = proof.clause.position if proof.clause.origin.file else None
    return f"{proof.reason.value} at {at.file}:{at.line}" if at else proof.reason.value


def in_preorder(proof: Proof) -> Iterator[tuple[Proof, int]]:
    """Yield each goal of a proof with its level, parents first."""
    pending = [(proof, 0)]
    while pending:
        proof, level = pending.pop()
        yield proof, level
        pending += ((child, level + 1) for child in reversed(proof.children))


def tree_lines(proof: Proof) -> list[str]:
    """Return a line for each goal, under the goal that it helps to prove."""
    names: dict[Var, str] = {}
    rows: list[tuple[str, str]] = []
    for part, level in in_preorder(proof):
        if len(rows) == MOST_LINES:
            rows.append((f'... The tree is cut at {MOST_LINES} lines; "how" reaches the rest.', ""))
            break
        indent = "  " * min(level, DEEPEST_INDENT) + f"[{level}] " * (level > DEEPEST_INDENT)
        rows.append((indent + format_term(part.term, names, limit=LONGEST_GOAL), note_on(part)))
    column = max((len(goal) for goal, _ in rows if len(goal) <= WIDEST_COLUMN), default=0)
    return [f"{goal:{column}}  % {note}" if note else goal for goal, note in rows]
