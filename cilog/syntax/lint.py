"""Warns of clauses that are legal but probably do not say what was meant."""

from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise

from cilog.errors import Diagnostic
from cilog.syntax.goals import goals_in
from cilog.syntax.printer import format_term
from cilog.syntax.repairs import edited, shortened, tokens_of
from cilog.syntax.statements import Statement
from cilog.syntax.tokens import Token
from cilog.terms.model import Term, Var, has_functor, key_of, new_var
from cilog.terms.walk import occurrences

_MOST_SINGLETONS = 5  # reported for one clause
_LONGEST_TERM = 60


def clause_warnings(statement: Statement, previous: Statement | None) -> list[Diagnostic]:
    """Return the warnings for a well-formed clause. `previous` is the statement before it."""
    if previous and not previous.is_row and _is_stray_goal(statement, previous):
        return [_stray_goal(statement, previous)]
    if not statement.variables:
        return []
    return [*_singletons(statement), *_suspect_goals(statement)]


def _is_rule(term: Term) -> bool:
    return has_functor(term, "<-", 2)


def _shown(term: Term) -> str:
    return format_term(term, limit=_LONGEST_TERM)


def _warning(statement: Statement, offset: int, message: str, repair: str) -> Diagnostic:
    return Diagnostic(message, statement.source.position(offset), repair, "warning")


def _is_stray_goal(fact: Statement, rule: Statement) -> bool:
    """Say whether a fact is indented under a rule, with no blank line between."""
    if fact.command or fact.source is not rule.source:
        return False
    if _is_rule(fact.term) or not _is_rule(rule.term):
        return False
    text = fact.source.text
    lines = text[rule.offset : fact.offset].split("\n")
    if len(lines) < 2 or not lines[-1].isspace() or not lines[-2].strip():
        return False
    return len(lines[-1]) > rule.offset - text.rfind("\n", 0, rule.offset) - 1


def _stray_goal(fact: Statement, rule: Statement) -> Diagnostic:
    meaning = "true of everything" if fact.variables else "a fact"
    message = f"the period above ends the rule, so {_shown(fact.term)} is now {meaning}"
    end = tokens_of(rule)[-1].end
    period = rule.source.text.find(".", end)
    repair = f"Was & meant? Write: {edited(rule.source, end, period + 1, ' &')}"
    return _warning(fact, fact.offset, message, repair)


def _singletons(statement: Statement) -> Iterator[Diagnostic]:
    uses = Counter(occurrences(statement.term))
    lone = [n for n, v in statement.variables.items() if uses[v] == 1 and not n.startswith("_")]
    lone = lone[:_MOST_SINGLETONS]
    if not lone:
        return
    tokens = {token.text: token for token in tokens_of(statement) if token.type == "VARIABLE"}
    near = {name: _near_name(name, statement) for name in lone}
    if not _is_rule(statement.term) and not any(near.values()):
        yield _general_fact(statement, [tokens[name] for name in lone])
        return
    for index, name in enumerate(lone):
        token, other = tokens[name], near[name]
        if other and other in lone[index + 1 :] and near[other] == name:
            continue  # Of two spellings of one name, the later is taken to be the slip.
        mended = edited(statement.source, token.start, token.end, other or f"_{name}")
        advice = f"Did you mean {other}? Write" if other else "If any value will do, write"
        message = f"the variable {shortened(name)} is used only once"
        yield _warning(statement, token.start, message, f"{advice}: {mended}")


def _near_name(name: str, statement: Statement) -> str | None:
    others = {shortened(n).lower(): n for n in statement.variables if n != name and n[0] != "_"}
    near = get_close_matches(shortened(name).lower(), others, 1, 0.75)
    return others[near[0]] if near else None


def _general_fact(statement: Statement, lone: list[Token]) -> Diagnostic:
    names = [shortened(token.text) for token in lone]
    listed = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    cause = "is a variable used only once" if len(lone) == 1 else "are variables used only once"
    message = f"{listed} {cause}, so this fact matches anything there"
    text, end = statement.source.text, lone[0].start
    pieces: list[str] = []
    for token in lone:
        pieces += (text[end : token.start], token.text.lower())
        end = token.end
    mended = edited(statement.source, lone[0].start, end, "".join(pieces))
    repair = (
        f"Capitals make variables. For names, write: {mended}\n"
        f"If any value will do, write _{names[0]}."
    )
    return _warning(statement, lone[0].start, message, repair)


def _suspect_goals(statement: Statement) -> Iterator[Diagnostic]:
    if not _is_rule(statement.term):
        return
    _, head, body = statement.term
    for goal, _ in goals_in(body):
        if warning := _unevaluated(statement, head, goal) or _comparison(statement, goal):
            yield warning
            return


def _unevaluated(statement: Statement, head: Term, goal: Term) -> Diagnostic | None:
    """Warn of `d(N) <- d(N-1)`."""
    if type(head) is not tuple or not has_functor(goal, *key_of(head)):
        return None
    for place, (given, passed) in enumerate(zip(head, goal, strict=True)):
        if type(given) is Var and _counts_from(passed, given):
            name = f"{given.name}1"
            while name in statement.variables:
                name += "1"
            call = (*goal[:place], new_var(name), *goal[place + 1 :])
            message = f"{_shown(passed)} is passed on as it is written, not worked out"
            repair = f"Arithmetic needs is: {name} is {_shown(passed)} & {_shown(call)}"
            pairs = pairwise(tokens_of(statement))
            places = (a.start for a, b in pairs if (a.text, b.text) == (given.name, passed[0]))
            return _warning(statement, next(places, statement.offset), message, repair)
    return None


def _counts_from(term: Term, variable: Var) -> bool:
    is_sum = any(has_functor(term, name, 2) for name in ("+", "-", "*", "/", "//"))
    return is_sum and term[1] is variable and type(term[2]) is int


def _comparison(statement: Statement, goal: Term) -> Diagnostic | None:
    """Warn of `X <= Y` between variables. A meta-interpreter puts its `(H <= B)` in brackets."""
    if goal is not statement.term[2] or not has_functor(goal, "<=", 2) or type(goal[1]) is not Var:
        return None
    tokens = tokens_of(statement)
    for first, operator in zip(tokens, tokens[2:], strict=False):
        if first.text == "<-" and operator.text == "<=":
            mended = edited(statement.source, operator.start, operator.end, "=<")
            repair = f"To compare numbers, write: {mended}"
            return _warning(statement, operator.start, "<= does not compare numbers", repair)
    return None
