"""Translates clauses written in Prolog."""

from cilog.errors import Diagnostic, ProgramError
from cilog.syntax.goals import PROLOG_CONNECTIVES, goals_in, with_connectives
from cilog.syntax.repairs import tokens_of
from cilog.syntax.statements import Statement
from cilog.terms.model import has_functor

_CONNECTIVES = {**PROLOG_CONNECTIVES, ("not", 1): "~", ("|", 2): ";"}


def from_prolog(statement: Statement) -> Statement:
    """Return a rule with `:-`, `,` and `\\+` as `<-`, `&` and `~`, and anything else unchanged."""
    rule = statement.term
    if has_functor(rule, "-->", 2):
        repair = "Write it as a rule with two more arguments: the words before and those left."
        message = "CILog has no grammar rules (-->)"
        raise ProgramError(Diagnostic(message, statement.position, repair))
    if not has_functor(rule, ":-", 2):
        return statement
    if any(type(goal) is str and goal == "!" for goal, _ in goals_in(rule[2])):
        raise ProgramError(cut_error(statement))
    rule = ("<-", rule[1], with_connectives(rule[2], _CONNECTIVES))
    return Statement(
        statement.command, rule, statement.variables, statement.source, statement.offset
    )


def cut_error(statement: Statement) -> Diagnostic:
    """Explain that a statement's cut cannot be run."""
    cuts = (token.start for token in tokens_of(statement) if token.text == "!")
    return Diagnostic(
        "CILog has no cut (!)",
        statement.source.position(next(cuts, statement.offset)),
        "Remove it, and say in the later clauses when they apply, with ~ or \\=.\n"
        "(Test -> Then ; Else) and once(Goal) also keep a first answer only.",
    )
