"""Refuses terms that can be read but are not clauses or queries, and shows what to write."""

from collections.abc import Iterator

from cilog.errors import Diagnostic, Position
from cilog.syntax.goals import PROLOG_CONNECTIVES, goals_in, with_connectives
from cilog.syntax.printer import format_term
from cilog.syntax.prolog import cut_error
from cilog.syntax.repairs import replacing, tokens_of
from cilog.syntax.statements import Statement
from cilog.terms.model import Float, Term, Text, Var, has_functor, is_callable, key_of, operands

_LONGEST_REPAIR = 400
_LONGEST_TERM = 60
_PROLOG_MARKS = {
    ":-": "CILog writes a rule with <-, not :-",
    ",": "CILog joins goals with &, not a comma",
    "\\+": "CILog writes negation as ~, not \\+",
}
_COMPARISONS = {"<=": "=<", "=>": ">="}
_ARITHMETIC = ("+", "-", "*", "/", "//", "mod")
_BEFORE_GOAL = ("<-", ":-", "&", ",", "~", "\\+")


def clause_errors(statement: Statement) -> list[Diagnostic]:
    """Return the reasons why a statement's term cannot be a fact or a rule."""
    if statement.is_row:
        return []
    term = statement.term
    if has_functor(term, "?-", 1):
        return [_query_mark(statement)]
    if has_functor(term, ":-", 1):
        repair = "A rule has a head before its arrow, and a query starts with ask."
        return [Diagnostic("a Prolog directive is not a clause", statement.position, repair)]
    if has_functor(term, "=>", 2) and _is_rule(term[1]):
        return [_reversed_comparison(statement, "=>")]
    if not _is_rule(term):
        return list(_head_errors(statement, term))
    return [*_head_errors(statement, term[1]), *_body_errors(statement, term[2], term)]


def query_errors(statement: Statement) -> list[Diagnostic]:
    """Return the reasons why a statement's term cannot be asked."""
    term = statement.term
    if has_functor(term, "?-", 1) or has_functor(term, ":-", 1):
        return [_query_mark(statement)]
    if _is_rule(term):
        repair = f"Add it with: tell {_shown(_mended(term))}.\nThen: ask {_shown(term[1])}."
        return [Diagnostic("a rule cannot be asked", _place(statement, term[0]), repair)]
    return list(_body_errors(statement, term, None))


def _is_rule(term: Term) -> bool:
    return has_functor(term, "<-", 2) or has_functor(term, ":-", 2)


def _shown(term: Term, limit: int = _LONGEST_REPAIR) -> str:
    return format_term(term, limit=limit)


def _mended(term: Term) -> Term:
    if _is_rule(term):
        return ("<-", term[1], with_connectives(term[2], PROLOG_CONNECTIVES))
    return with_connectives(term, PROLOG_CONNECTIVES)


def _place(statement: Statement, operator: str) -> Position:
    """Return where an operator is first used."""
    uses = (t.start for t in tokens_of(statement) if t.text == operator and t.type != "_COMMA")
    return statement.source.position(next(uses, statement.offset))


def _query_mark(statement: Statement) -> Diagnostic:
    mark, query = statement.term
    message = f"CILog starts a query with ask, not {mark}"
    return Diagnostic(message, _place(statement, mark), f"Write: ask {_shown(_mended(query))}.")


def _kind_of(term: Term) -> str:
    kinds = {Var: "a variable", int: "a number", Float: "a number", Text: "a string"}
    return f"{_shown(term, _LONGEST_TERM)} is {kinds.get(type(term), 'a list')}"


def _head_errors(statement: Statement, head: Term) -> Iterator[Diagnostic]:
    is_fact = head is statement.term
    role = "a fact" if is_fact else "the head of a rule"
    if not is_callable(head):
        repair = "Start with the name of a predicate, in lower case, as in: likes(sam, X)."
        yield Diagnostic(f"{_kind_of(head)}, so it cannot be {role}", statement.position, repair)
    elif key_of(head) in (("~", 1), ("\\+", 1)):
        repair = f"Leave it out: {_shown(head[1], _LONGEST_TERM)} is false unless it can be proved."
        yield Diagnostic(f"a negation cannot be {role}", _place(statement, head[0]), repair)
    elif key_of(head) in (("&", 2), (",", 2)):
        rule = _mended(statement.term)
        clauses = [h if is_fact else ("<-", h, rule[2]) for h in operands(head, head[0])[:4]]
        repair = "Write one clause for each: " + " ".join(f"{_shown(c)}." for c in clauses)
        if is_fact:
            repair += "\nIf these are goals of the rule above, end the line above with &."
        yield Diagnostic(f"a conjunction cannot be {role}", _place(statement, head[0]), repair)
    elif _is_rule(head):
        yield _two_arrows(statement)


def _two_arrows(statement: Statement) -> Diagnostic:
    arrows = [token.start for token in tokens_of(statement) if token.text in ("<-", ":-")]
    return Diagnostic(
        "a rule cannot be part of another rule or of a query",
        statement.source.position(arrows[-1] if arrows else statement.offset),
        "End each rule with a period, and join goals with &.",
    )


def _body_errors(statement: Statement, body: Term, rule: Term | None) -> Iterator[Diagnostic]:
    goals = list(goals_in(body))
    marks = [":-"] if rule is not None and rule[0] == ":-" else []
    marks += (g[0] for g, _ in goals if type(g) is tuple and key_of(g) in PROLOG_CONNECTIVES)
    if marks:
        repair = f"Write: {_shown(_mended(statement.term))}."
        if marks[0] == ":-":
            repair += "\nTo load a whole Prolog file, use prload."
        yield Diagnostic(_PROLOG_MARKS[marks[0]], _place(statement, marks[0]), repair)
    for goal, is_direct in goals:
        if error := _goal_error(statement, goal, is_direct):
            yield error
            return


def _goal_error(statement: Statement, goal: Term, is_direct: bool) -> Diagnostic | None:
    if type(goal) is str and goal == "!":
        return cut_error(statement)
    if type(goal) is tuple and goal[0] in _COMPARISONS and len(goal) == 3 and _compares(goal):
        return _reversed_comparison(statement, goal[0])
    if is_direct and _is_rule(goal):
        return _two_arrows(statement)
    return _not_a_goal(statement, goal) if is_direct and not is_callable(goal) else None


def _compares(goal: Term) -> bool:
    """Tell `X <= 3` from a meta-interpreter's `(Head <= Body)`, which looks up a clause."""
    left, right = goal[1], operands(goal[2], "&")[0]
    return has_functor(left, "&", 2) or any(
        type(side) in (int, Float) or (type(side) is tuple and side[0] in _ARITHMETIC)
        for side in (left, right)
    )


def _reversed_comparison(statement: Statement, written: str) -> Diagnostic:
    ours = _COMPARISONS[written]
    message = f"{written} does not compare numbers: CILog writes that as {ours}"
    for token in tokens_of(statement):
        if token.text == written:
            return replacing(statement.source, token, message, "Write", ours)
    return Diagnostic(message, statement.position)


def _not_a_goal(statement: Statement, goal: Term) -> Diagnostic:
    message = f"{_kind_of(goal)}, so it cannot be a goal"
    opening = "[" if type(goal) is list else _shown(goal)
    tokens = tokens_of(statement)
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        if token.text != opening:
            continue
        starts = not before or before.type == "COMMAND" or before.text in _BEFORE_GOAL
        if starts and not (before and before.type == "_COMMA"):
            if type(goal) is not Var:
                repair = "A goal starts with the name of a predicate, as in: member(X, [1, 2])"
                return Diagnostic(message, statement.source.position(token.start), repair)
            if not after or after.text in ("&", ",", ")"):
                advice = "Names of predicates start in lower case. To prove its value, write"
                return replacing(statement.source, token, message, advice, f"call({opening})")
    repair = "Start with the name of a predicate, or use call(G) to prove the value of G."
    return Diagnostic(message, statement.position, repair)
