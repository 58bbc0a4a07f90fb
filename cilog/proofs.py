"""A proof, as Python sees it."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from cilog.explain import proof as explained
from cilog.explain.proof_text import tree_lines
from cilog.syntax.printer import format_term
from cilog.terms.convert import to_python


class Proof:
    """A goal, why it holds, and the proofs that it rests on. `str` gives the whole tree."""

    def __init__(self, proof: explained.Proof) -> None:
        self._proof = proof
        at = proof.clause.position if proof.clause else None
        self.reason: str = proof.reason.value
        self.file: str | None = at.file if at else None
        self.line: int | None = at.line if at else None

    @cached_property
    def goal(self) -> Any:
        return to_python(self._proof.term)

    @cached_property
    def children(self) -> tuple[Proof, ...]:
        return tuple(map(Proof, self._proof.children))

    def __str__(self) -> str:
        return "\n".join(tree_lines(self._proof))

    def __repr__(self) -> str:
        return f"<Proof: {format_term(self._proof.term, limit=200)}>"
