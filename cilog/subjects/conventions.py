"""The `conventions` declaration: a course's defaults for the options of the native algorithms."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from cilog.errors import GoalError
from cilog.library.options import Option, choices, one_of, read_options
from cilog.session.command import Action, SessionState, command
from cilog.session.dialog import Dialog, Request, line
from cilog.session.statements import refusal
from cilog.session.subject import CONVENTIONS, Convention
from cilog.syntax.printer import format_term
from cilog.terms.frozen import freeze
from cilog.terms.model import Term, has_functor, is_callable, key_of, make_list, operands

if TYPE_CHECKING:
    from cilog.syntax.statements import Statement

EXAMPLE = "For example: conventions ties(alphabetical), prune(expanded)."


def _settings() -> Mapping[str, list[Option]]:
    """Return the options that can have a default, by subject."""
    from cilog.subjects.csp.subject import OPTIONS as CSP
    from cilog.subjects.games.program import OPTIONS as GAMES
    from cilog.subjects.search.subject import OPTIONS as SEARCH

    # prune(none) is left to path search: a course that asks for it still wants alpha-beta to cut.
    cuts = Option("prune(When)", one_of("equal", "strict"))
    games = [cuts if option.name == "prune" else option for option in GAMES]
    tables = {"search": SEARCH, "games": games, "constraints": CSP}
    return {
        subject: [option for option in table if option.read or not option.arity]
        for subject, table in tables.items()
    }


def _read(statement: Statement, item: Term) -> list[Convention]:
    """Return what an option means to each subject that accepts it."""
    if freeze(item) is None:
        raise refusal(statement, f"the convention {format_term(item)} has a variable", EXAMPLE)
    settings = _settings()
    found: list[Convention] = []
    errors: list[GoalError] = []
    for subject, table in settings.items():
        for option in table:
            if is_callable(item) and key_of(item) == (option.name, option.arity):
                try:
                    value = read_options(make_list([item]), table, "conventions").get(option.name)
                    found.append(Convention(subject, option.name, value, item))
                except GoalError as error:
                    errors.append(error)
    if found:
        return found
    if errors:
        cuts = "For alpha-beta, use equal or strict." * has_functor(item, "prune", 1)
        repair = "\n".join(filter(None, [errors[0].repair, cuts]))
        raise refusal(statement, errors[0].message, repair or EXAMPLE)
    usages = {option.name: option.usage for table in settings.values() for option in table}
    message = f"{format_term(item)} is not an option that can have a default"
    raise refusal(statement, message, choices(item, list(usages.values())))


def _declare(state: SessionState, statement: Statement) -> Action:
    kept = state.workspace.prover
    if statement.term == "none":
        return lambda: kept.state.update({CONVENTIONS: ()})
    new: dict[tuple[str, str], Convention] = {}
    for item in operands(statement.term, ","):
        for one in _read(statement, item):
            if (other := new.setdefault((one.subject, one.name), one)) is not one:
                both = f"{format_term(other.written)} and {format_term(item)}"
                raise refusal(statement, f"{both} set the same option", "Keep one of them.")

    def declare() -> None:
        old = [one for one in kept.state[CONVENTIONS] if (one.subject, one.name) not in new]
        kept.state[CONVENTIONS] = (*old, *new.values())

    return declare


@command("conventions [OPTION, ...|none]", in_file=_declare, is_lasting=True)
def conventions(state: SessionState, request: Request) -> Dialog[None]:
    """Show or set a course's defaults for search, games and constraints.

    Each is an option of search/4, best_move/5 or solve_csp/2, and holds in every call
    that does not give that option itself. A declaration adds to those before it, and
    "conventions none." withdraws them all. For example:
        conventions ties(alphabetical), goal_test(generated), prune(expanded).
        conventions prune(strict), inference(forward_checking), select(in_order).
    """
    if request.argument is not None:
        _declare(state, request.statement)()
        return
    by_subject: dict[str, list[str]] = {}
    for one in state.workspace.prover.state[CONVENTIONS]:
        by_subject.setdefault(one.subject, []).append(format_term(one.written))
    for subject, written in by_subject.items():
        yield line(f"Conventions for {subject}: {', '.join(written)}.")
    if not by_subject:
        yield line("No conventions are declared.")
