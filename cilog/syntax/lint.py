"""Checks parsed clauses and queries: errors if ill-formed, and warnings if probably not meant."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cilog.errors import Diagnostic, Edit, Position
from cilog.syntax.diagnostics import dialect_of
from cilog.syntax.grammar import Token
from cilog.syntax.printer import format_term
from cilog.syntax.statements import (
    PROLOG_CONNECTIVES,
    Statement,
    edited,
    goals_in,
    replacing,
    shortened,
    with_connectives,
)
from cilog.terms.model import (
    Float,
    Term,
    Text,
    Var,
    has_functor,
    is_callable,
    key_of,
    new_var,
    operands,
)
from cilog.terms.walk import occurrences

_MAX_REPAIR_LENGTH = 400
_MAX_TERM_LENGTH = 60
_MAX_SINGLETONS = 5  # reported for one clause
_PROLOG_MARKS = {
    ":-": "CILog writes a rule with <-, not :-",
    ",": "CILog joins goals with &, not a comma",
    "\\+": "CILog writes negation as ~, not \\+",
}
_SPELLINGS = {":-": "<-", ",": " &", "\\+": "~"}
_AS_PROLOG = "Or write the program in Prolog, in a file whose name ends in .pl."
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
        adding = (
            "Load it from a .pl file"
            if _has_cut(term)
            else f"Add it with: tell {_shown(in_cilog(term))}"
        )
        repair = f"{adding}.\nThen: ask {_shown(term[1])}."
        return [Diagnostic("a rule cannot be asked", position_of(statement, term[0]), repair)]
    return list(_body_errors(statement, term, None))


def _is_rule(term: Term) -> bool:
    return has_functor(term, "<-", 2) or has_functor(term, ":-", 2)


def _shown(term: Term) -> str:
    return format_term(term, limit=_MAX_REPAIR_LENGTH)


def brief(term: Term) -> str:
    return format_term(term, limit=_MAX_TERM_LENGTH)


def in_cilog(term: Term) -> Term:
    """Return a rule or a query with `:-`, `,` and `\\+` as `<-`, `&` and `~`."""
    if _is_rule(term):
        return ("<-", term[1], with_connectives(term[2], PROLOG_CONNECTIVES))
    return with_connectives(term, PROLOG_CONNECTIVES)


def position_of(statement: Statement, operator: str) -> Position:
    """Return where an operator is first used."""
    uses = (t.start for t in statement.tokens() if t.text == operator and t.type != "_COMMA")
    return statement.source.position(next(uses, statement.offset))


def _query_mark(statement: Statement) -> Diagnostic:
    mark, query = statement.term
    message = f"CILog starts a query with ask, not {mark}"
    repair = f"Write: ask {_shown(in_cilog(query))}."
    return Diagnostic(message, position_of(statement, mark), repair)


def kind_of(term: Term) -> str:
    kinds = {Var: "a variable", int: "a number", Float: "a number", Text: "a string"}
    return f"{brief(term)} is {kinds.get(type(term), 'a list')}"


def _head_errors(statement: Statement, head: Term) -> Iterator[Diagnostic]:
    is_fact = head is statement.term
    role = "a fact" if is_fact else "the head of a rule"
    if not is_callable(head):
        repair = "Start with the name of a predicate, in lower case, as in: likes(sam, X)."
        yield Diagnostic(f"{kind_of(head)}, so it cannot be {role}", statement.position, repair)
    elif key_of(head) in (("~", 1), ("\\+", 1)):
        repair = f"Leave it out: {brief(head[1])} is false unless it can be proved."
        yield Diagnostic(f"a negation cannot be {role}", position_of(statement, head[0]), repair)
    elif key_of(head) in (("&", 2), (",", 2)):
        rule = in_cilog(statement.term)
        clauses = [h if is_fact else ("<-", h, rule[2]) for h in operands(head, head[0])[:4]]
        repair = "Write one clause for each: " + " ".join(f"{_shown(c)}." for c in clauses)
        if is_fact:
            repair += "\nIf these are goals of the rule above, end the line above with &."
        position = position_of(statement, head[0])
        yield Diagnostic(f"a conjunction cannot be {role}", position, repair)
    elif _is_rule(head):
        yield _two_arrows(statement)


def _two_arrows(statement: Statement) -> Diagnostic:
    arrows = [token.start for token in statement.tokens() if token.text in ("<-", ":-")]
    return Diagnostic(
        "a rule cannot be part of another rule or of a query",
        statement.source.position(arrows[-1] if arrows else statement.offset),
        "End each rule with a period, and join goals with &.",
    )


def _body_errors(statement: Statement, body: Term, rule: Term | None) -> Iterator[Diagnostic]:
    goals = list(goals_in(body))
    marks = [":-"] if rule is not None and rule[0] == ":-" else []
    if rule is not None:  # a query may use Prolog's control
        if _has_cut(rule):
            yield _cut_error(statement)
            return
        marks += (g[0] for g, _ in goals if type(g) is tuple and key_of(g) in PROLOG_CONNECTIVES)
    if marks:
        repair = f"Write: {_shown(in_cilog(statement.term))}."
        if marks[0] == ":-":
            repair += "\n" + _AS_PROLOG
        position, edit = position_of(statement, marks[0]), _respelled(statement, len(marks))
        yield Diagnostic(_PROLOG_MARKS[marks[0]], position, repair, edit=edit)
    is_prolog_query = rule is None and has_functor(body, ",", 2)  # where a variable is a goal
    for goal, is_direct in goals:
        if error := _goal_error(statement, goal, is_direct and not is_prolog_query):
            yield error
            return


def _respelled(rule: Statement, connectives: int) -> Edit | None:
    """Return the edit to CILog's connectives, unless the rule also has Prolog's as data."""
    tokens = [t for t in rule.tokens() if t.text in _SPELLINGS and t.type != "_COMMA"]
    if len(tokens) != connectives:
        return None
    text, end, edit = rule.source.text, tokens[0].start, ""
    for token in tokens:
        gap = " " * (token.text != "\\+" and not text[token.end].isspace())
        edit += text[end : token.start] + _SPELLINGS[token.text] + gap
        end = token.end
    return Edit(tokens[0].start, end, edit)


def _goal_error(statement: Statement, goal: Term, is_direct: bool) -> Diagnostic | None:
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
    for token in statement.tokens():
        if token.text == written:
            return replacing(statement.source, token, message, "Write", ours)
    return Diagnostic(message, statement.position)


def _not_a_goal(statement: Statement, goal: Term) -> Diagnostic:
    message = f"{kind_of(goal)}, so it cannot be a goal"
    opening = "[" if type(goal) is list else _shown(goal)
    tokens = statement.tokens()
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


def _has_cut(rule: Term) -> bool:
    """Say whether a term is a rule with a cut among its goals."""
    return _is_rule(rule) and any(type(g) is str and g == "!" for g, _ in goals_in(rule[2]))


def _cut_error(statement: Statement) -> Diagnostic:
    return Diagnostic(
        "a CILog rule has no cut (!)",
        position_of(statement, "!"),
        "Keep a first answer with (Test -> Then ; Else) or once(Goal), "
        "or say in the later clauses when they apply, with ~ or \\=.\n" + _AS_PROLOG,
    )


def clause_warnings(statement: Statement, previous: Statement | None) -> list[Diagnostic]:
    """Return the warnings for a well-formed clause. `previous` is the statement before it."""
    if previous and not previous.is_row and _is_stray_goal(statement, previous):
        return [_stray_goal(statement, previous)]
    if not statement.variables:
        return []
    return [*singletons(statement), *suspect_goals(statement)]


def warning(
    statement: Statement, offset: int, message: str, repair: str, edit: Edit | None = None
) -> Diagnostic:
    return Diagnostic(message, statement.source.position(offset), repair, "warning", edit)


def _is_stray_goal(fact: Statement, rule: Statement) -> bool:
    """Say whether a fact is indented under a rule, with no blank line between."""
    if fact.command or fact.source is not rule.source:
        return False
    if has_functor(fact.term, "<-", 2) or not has_functor(rule.term, "<-", 2):
        return False
    text = fact.source.text
    lines = text[rule.offset : fact.offset].split("\n")
    if len(lines) < 2 or not lines[-1].isspace() or not lines[-2].strip():
        return False
    return len(lines[-1]) > rule.offset - text.rfind("\n", 0, rule.offset) - 1


def _stray_goal(fact: Statement, rule: Statement) -> Diagnostic:
    meaning = "true of everything" if fact.variables else "a fact"
    message = f"the period above ends the rule, so {brief(fact.term)} is now {meaning}"
    end = rule.tokens()[-1].end
    period = rule.source.text.find(".", end)
    edit = Edit(end, period + 1, " &")
    repair = f"Was & meant? Write: {edited(rule.source, *edit)}"
    return warning(fact, fact.offset, message, repair, edit)


def singletons(statement: Statement, excused: Sequence[Var] = ()) -> Iterator[Diagnostic]:
    uses = Counter(occurrences(statement.term))
    once = [name for name, v in statement.variables.items() if uses[v] == 1 and v not in excused]
    lone = [name for name in once if not name.startswith("_")][:_MAX_SINGLETONS]
    if not lone:
        return
    tokens = {token.text: token for token in statement.tokens() if token.type == "VARIABLE"}
    near = {name: _near_name(name, statement) for name in lone}
    is_rule = type(statement.term) is tuple and statement.term[0] in _arrows(statement)
    if not is_rule and not any(near.values()):
        yield _general_fact(statement, [tokens[name] for name in lone])
        return
    for index, name in enumerate(lone):
        token, other = tokens[name], near[name]
        if other and other in lone[index + 1 :] and near[other] == name:
            continue  # Of two spellings of one name, the later is taken to be the slip.
        edit = Edit(token.start, token.end, other or f"_{name}")
        repaired = edited(statement.source, *edit)
        advice = f"Did you mean {other}? Write" if other else "If any value will do, write"
        message = f"the variable {shortened(name)} is used only once"
        yield warning(statement, token.start, message, f"{advice}: {repaired}", edit)


def _arrows(statement: Statement) -> tuple[str, ...]:
    return dialect_of(statement.operators).arrows


def _near_name(name: str, statement: Statement) -> str | None:
    from difflib import get_close_matches

    others = {shortened(n).lower(): n for n in statement.variables if n != name and n[0] != "_"}
    near = get_close_matches(shortened(name).lower(), others, 1, 0.75)
    return others[near[0]] if near else None


def _general_fact(statement: Statement, singletons: list[Token]) -> Diagnostic:
    names = [shortened(token.text) for token in singletons]
    listed = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    subject = f"{listed} is a variable" if len(names) == 1 else f"{listed} are variables"
    message = f"{subject} used only once, so this fact matches anything there"
    text, end = statement.source.text, singletons[0].start
    pieces: list[str] = []
    for token in singletons:
        pieces += (text[end : token.start], token.text.lower())
        end = token.end
    edit = Edit(singletons[0].start, end, "".join(pieces))
    repaired = edited(statement.source, *edit)
    repair = (
        f"Capitals make variables. For names, write: {repaired}\n"
        f"If any value will do, write _{names[0]}."
    )
    return warning(statement, singletons[0].start, message, repair, edit)


def suspect_goals(statement: Statement) -> Iterator[Diagnostic]:
    if not has_functor(statement.term, _arrows(statement)[0], 2):
        return
    _, head, body = statement.term
    for goal, _ in goals_in(body):
        if found := _unevaluated(statement, head, goal) or _comparison(statement, goal):
            yield found
            return


def _unevaluated(statement: Statement, head: Term, goal: Term) -> Diagnostic | None:
    """Warn of `d(N) <- d(N-1)`."""
    if type(head) is not tuple or not has_functor(goal, *key_of(head)):
        return None
    for index, (given, passed) in enumerate(zip(head, goal, strict=True)):
        if type(given) is Var and _counts_from(passed, given):
            name = f"{given.name}1"
            while name in statement.variables:
                name += "1"
            call = (*goal[:index], new_var(name), *goal[index + 1 :])
            message = f"{brief(passed)} is passed on as it is written, not worked out"
            joint = dialect_of(statement.operators).joint
            repair = f"Arithmetic needs is: {name} is {brief(passed)}{joint} {brief(call)}"
            pairs = pairwise(statement.tokens())
            places = (a.start for a, b in pairs if (a.text, b.text) == (given.name, passed[0]))
            return warning(statement, next(places, statement.offset), message, repair)
    return None


def _counts_from(term: Term, variable: Var) -> bool:
    is_sum = any(has_functor(term, name, 2) for name in ("+", "-", "*", "/", "//"))
    return is_sum and term[1] is variable and type(term[2]) is int


def _comparison(statement: Statement, goal: Term) -> Diagnostic | None:
    """Warn of `X <= Y` between variables. A meta-interpreter puts its `(H <= B)` in brackets."""
    if goal is not statement.term[2] or not has_functor(goal, "<=", 2) or type(goal[1]) is not Var:
        return None
    tokens = statement.tokens()
    for first, operator in zip(tokens, tokens[2:], strict=False):
        if first.text == "<-" and operator.text == "<=":
            edit = Edit(operator.start, operator.end, "=<")
            repair = f"To compare numbers, write: {edited(statement.source, *edit)}"
            return warning(statement, operator.start, "<= does not compare numbers", repair, edit)
    return None
