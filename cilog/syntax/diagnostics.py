"""Explains syntax errors: the position, the cause and the repaired text."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from cilog.errors import Diagnostic, Edit, Source
from cilog.syntax.grammar import CLOSERS, OPENERS, Token, Unreadable
from cilog.syntax.lexer import PATH_COMMANDS
from cilog.syntax.operators import COMPARISON_PRIORITY, LIBRARY_OPERATORS, Operators
from cilog.syntax.statements import Statement, edited, replacing, shortened, span


class Dialect(NamedTuple):
    """The words in which a language's errors are explained and repaired."""

    name: str
    arrows: tuple[str, ...]  # the first is that of a rule
    joint: str  # as it follows a goal
    joint_name: str
    spellings: Mapping[str, str]  # how other languages, and people, write its operators

    def own(self, mark: str) -> str:
        """Return this language's form of a mark, which may be the other's."""
        return self.spellings.get(mark, mark)


_SPELLINGS = {
    **dict.fromkeys(("&&", "and", "AND"), "&"),
    **dict.fromkeys(("||", "or", "OR"), ";"),
    **dict.fromkeys(("if", "IF", "<--", "<==", "<-:", "-:", "::-"), "<-"),
    **dict.fromkeys(("!=", "<>", "/=", "=/=", "~=", "=\\", "=!"), "\\="),
    **dict.fromkeys(("not", "NOT", "!"), "~"),
    **{"<=": "=<", "=>": ">=", "===": "==", "!==": "\\=="},
}
_IN_PROLOG = {"&": ",", "<-": ":-", "~": "\\+"}
_CILOG = Dialect("CILog", ("<-", ":-"), " &", "&", _SPELLINGS)
_PROLOG = Dialect(
    "Prolog",
    (":-", "-->", "?-"),
    ",",
    "a comma",
    {mark: _IN_PROLOG.get(ours, ours) for mark, ours in _SPELLINGS.items() if mark != "!"}
    | _IN_PROLOG,
)


def dialect_of(operators: Operators) -> Dialect:
    """Return the words for the language that goes with a table."""
    return _PROLOG if operators.is_prolog else _CILOG


def unknown_command(statement: Statement, known: Iterable[str]) -> Diagnostic:
    """Explain a statement that opens with a word which is not one of the `known` commands."""
    from difflib import get_close_matches

    source = statement.source
    word, following, *others = statement.tokens()
    name = shortened(word.text)
    if following.type == "_OPEN":
        return _space_before_bracket(source, word, following)
    if "\n" in source.text[word.end : following.start]:
        return missing_period(source, word)
    if following.text in statement.operators.infix and not others:
        return _nothing_follows(source, following, word)
    message = f"{name} is not a command"
    if near := get_close_matches(name, sorted(set(known) - {name}), 1, 0.65):
        return replacing(source, word, message, f"Did you mean {near[0]}? Write", near[0])
    end = (others or [following])[-1].end
    fact = edited(source, word.end, end, f"({source.text[following.start : end]})")
    repair = f"A period or & may be missing after {name}. Arguments go in brackets: {fact}"
    return Diagnostic(message, source.position(word.start), repair)


def missing_period(source: Source, last: Token) -> Diagnostic:
    """Explain a statement that stops at this token."""
    end = span(last.end)
    return replacing(source, end, "a period is missing here", "End it with a period", ".")


def explain(
    source: Source, roles: list[Token], error: Unreadable, operators: Operators
) -> Diagnostic:
    """Explain why the parser refused a statement whose brackets match."""
    token, dialect = error.token, dialect_of(operators)
    if error.cause:
        return Diagnostic(error.cause, source.position(token.start))
    before = [earlier for earlier in roles if earlier.start < token.start]
    if error.earlier:
        return _clash(source, before, error.earlier, token, dialect)
    if not before:
        message = f"a clause cannot start with {token.text}"
        return replacing(source, token, message, "Remove it", "")
    if roles[0].type == "COMMAND" and roles[0].text in PATH_COMMANDS:
        name = span(roles[1].start, roles[-1].end)
        quoted = f"'{source.text[name.start : name.end]}'"
        return replacing(source, name, "this name needs quotes", "Write", quoted)
    return (
        _misspelt_operator(source, roles, len(before), token, operators)
        or _misplaced_mark(source, before, token, operators)
        or _misplaced_bracket(source, before[-1], token)
        or _undeclared_operator(source, before, token, operators)
        or _missing_operator(source, before, token, dialect)
    )


def _clash(
    source: Source, before: list[Token], earlier: Token, later: Token, dialect: Dialect
) -> Diagnostic:
    # A meta-interpreter's clauses are facts whose arrow is <=.
    has_goals = before[0].type == "COMMAND" or any(t.text in dialect.arrows for t in before)
    arrows = dialect.arrows if has_goals else (*dialect.arrows, "<=")
    for operator in (earlier, later):
        if operator.text in ("<=", "=>") and operator.text not in arrows:
            return _misspelt(source, operator, operator.text, dialect)
    if later.text == "<-" and source.text[later.end : later.end + 1].isdigit():
        message = "<- is the arrow of a rule, and this clause has one already"
        return replacing(source, later, message, "For less than, leave a space", " < -")
    if earlier.text in arrows and later.text in arrows:
        return _two_arrows(source, [t for t in before if t.start > earlier.start], later, dialect)
    if later.type == "PREFIX":
        message = f"{later.text} binds more loosely than the {earlier.text} before it"
        repair = f"Put it in brackets with its operand, as in: {earlier.text} ({later.text} a)"
        return Diagnostic(message, source.position(later.start), repair)
    message = f"{earlier.text} and {later.text} cannot be chained"
    repair = "Add brackets to show which comes first."
    if later.operator.priority == COMPARISON_PRIORITY:
        repair = (
            f"Write two goals joined by {dialect.joint_name}, as in: 1 < X{dialect.joint} X < 3"
        )
    return Diagnostic(message, source.position(later.start), repair)


def _two_arrows(source: Source, between: list[Token], arrow: Token, dialect: Dialect) -> Diagnostic:
    message = f"this is the second {arrow.text} in one clause"
    repair = "A rule has one arrow. End the first rule with a period, "
    repair += f"or join goals with {dialect.joint_name}."
    edit = None
    for last, joint in reversed(list(pairwise(between))):
        if joint.type == "INFIX" and joint.text in ("&", ",", ";"):
            line = source.position(joint.start).line
            repaired = edited(source, *(edit := Edit(last.end, joint.end, ".")))
            repair = f"End the rule on line {line} with a period, not {joint.text}: {repaired}"
            break
    return Diagnostic(message, source.position(arrow.start), repair, edit=edit)


def _misspelt(source: Source, token: Token, written: str, dialect: Dialect) -> Diagnostic:
    """Explain an operator that is written as in another language."""
    ours = dialect.spellings[written]
    return replacing(source, token, f"{written} is written {ours} in {dialect.name}", "Write", ours)


def _misspelt_operator(
    source: Source, roles: list[Token], index: int, token: Token, operators: Operators
) -> Diagnostic | None:
    dialect = dialect_of(operators)
    for first, second in reversed(list(pairwise(roles[max(index - 2, 0) : index + 2]))):
        joined, both = first.text + second.text, span(first.start, second.end)
        if joined in dialect.spellings and not joined.isalpha():
            return _misspelt(source, both, joined, dialect)
        if joined in operators.infix and not joined.isalpha():
            return replacing(source, both, f"{joined} has a space in it", "Write", joined)
    if roles[index - 1].text == "if" and any(t.text in dialect.arrows for t in roles[:index]):
        repair = "Write it as: ( Test -> Then ; Else )"
        return Diagnostic(
            f"{dialect.name} has no if", source.position(roles[index - 1].start), repair
        )
    for suspect in (token, roles[index - 1]):
        if suspect.text in dialect.spellings and suspect.type != "INFIX":
            return _misspelt(source, suspect, suspect.text, dialect)
    return None


def _misplaced_mark(
    source: Source, before: list[Token], token: Token, operators: Operators
) -> Diagnostic | None:
    last = before[-1]
    if "." in (token.text, last.text) and token.type != "END":
        period = token if token.text == "." else last
        message = "a period ends a clause only when a space or a new line follows it"
        if last.type == "ATOM" or _enclosing(before):
            repair = "Put a name that holds a period in quotes, as in 'a.b'. Write .5 as 0.5."
            return Diagnostic(message, source.position(period.start), repair)
        return replacing(source, period, message, "Add a space", ". ")
    if token.text == "?":
        return replacing(source, token, "a query ends with a period", "Write", ".")
    if token.type == "SYMBOL" and token.text not in operators.prefix:
        if not token.text.strip("."):
            return replacing(source, token, "there is more than one period here", "Write", ".")
        repair = "Put spaces between operators, and quotes round a name that holds symbols."
        if operators.is_prolog:
            repair = _how_to_declare(token.text) + "\n" + repair
        message = f"{shortened(token.text)} is not an operator"
        return Diagnostic(message, source.position(token.start), repair)
    if last.type == "INFIX" and len(before) > 1:
        return _nothing_follows(source, last, before[-2])
    if last.type == "ATOM" and last.text in operators.infix:
        message = f"{last.text} needs something before it"
        return replacing(source, last, message, "Add what is missing, or remove it", "")
    if "_COMMA" in (last.type, token.type) and last.type in ("_COMMA", *OPENERS):
        comma = token if token.type == "_COMMA" else last
        return replacing(source, comma, "there is a comma too many", "Remove it", "")
    if "BAR" in (token.type, last.type) or token.type == "_COMMA":
        repair = "Write the first items, one |, and the rest of the list: [A, B|Rest]"
        return Diagnostic("this list's | is out of place", source.position(token.start), repair)
    return None


def _nothing_follows(source: Source, operator: Token, before: Token) -> Diagnostic:
    edit = Edit(before.end, operator.end, "")
    repair = f"Add what is missing, or remove it: {edited(source, *edit)}"
    message = f"{operator.text} needs something after it"
    return Diagnostic(message, source.position(operator.start), repair, edit=edit)


def _misplaced_bracket(source: Source, last: Token, token: Token) -> Diagnostic | None:
    if token.type == "_CLOSE" and last.type == "_OPEN":
        both = span(last.start, token.end)
        return replacing(source, both, "these brackets are empty", "Leave them out", "")
    if token.type != "_OPEN":
        return None
    if last.type == "VARIABLE":
        message = f"{shortened(last.text)} is a variable, so it cannot have arguments"
        if last.end == token.start and (lower := last.text.lstrip("_")):
            advice = "Start a predicate's name in lower case"
            return replacing(source, last, message, advice, lower[0].lower() + lower[1:])
    if last.type in ("ATOM", "QUOTED"):
        return _space_before_bracket(source, last, token)
    return None


def _space_before_bracket(source: Source, name: Token, bracket: Token) -> Diagnostic:
    message = f"there is a space between {shortened(name.text)} and its bracket"
    return replacing(source, span(name.end, bracket.start), message, "Remove the space", "")


def _undeclared_operator(
    source: Source, before: list[Token], token: Token, operators: Operators
) -> Diagnostic | None:
    """Explain `ann likes tea` and `X in 1..9` in Prolog, where they lack only a declaration."""
    if not operators.is_prolog or token.type != "WORD" or not token.text[0].islower():
        return None
    rest = source.text[token.end : token.end + 2]
    if _enclosing(before) == "_OPEN_LIST" or not (rest[:1] == " " and rest[1:] not in ",.)|:;"):
        return None
    repair = _how_to_declare(token.text) + "\nOr a comma may be missing before it."
    message = f"{shortened(token.text)} is not an operator"
    return Diagnostic(message, source.position(token.start), repair)


def _how_to_declare(name: str) -> str:
    for library, table in LIBRARY_OPERATORS.items():
        if any(name in names for _, _, *names in table):
            return f"It comes with a library. Put this first: :- use_module(library({library}))."
    return f"To make it one, put this before its first use: :- op(700, xfx, {shortened(name)})."


def _missing_operator(
    source: Source, before: list[Token], token: Token, dialect: Dialect
) -> Diagnostic:
    last, end = before[-1], span(before[-1].end)
    pair = f"{shortened(last.text)} and {shortened(token.text)}"
    if last.type == "NUMBER" and last.end == token.start and token.text[0].isalpha():
        name = f"'{last.text}{token.text}'"
        advice = "Use * to multiply, or put the name in quotes"
        message = "a name cannot start with a digit"
        return replacing(source, span(last.start, token.end), message, advice, name)
    if len(before) <= 2 and last.text in ("ask", "tell"):
        whole = span(last.start, token.start)
        return replacing(source, whole, f"{last.text} is not needed here", "Leave it out", "")
    if _enclosing(before) in ("FUNCTOR", "_OPEN_LIST"):
        advice = "Add a comma"
        if last.text.isalpha() and token.text.isalpha():
            advice = "Put quotes round a name of two words, or add a comma"
        return replacing(source, end, f"a comma is missing between {pair}", advice, ",")
    message = f"something is missing between {pair}"
    if (
        before[0].type == "COMMAND"
        or any(t.text in dialect.arrows for t in before)
        or _enclosing(before)
    ):
        return replacing(
            source, end, message, f"Join goals with {dialect.joint_name}", dialect.joint
        )
    advice = f"Add {dialect.arrows[0]} or {dialect.joint_name} between them, or a period"
    return replacing(source, end, message, advice, ".")


def _enclosing(before: list[Token]) -> str | None:
    """Return the type of the innermost open bracket, which is FUNCTOR for that of arguments."""
    opened = []
    for index, token in enumerate(before):
        if token.type in OPENERS:
            opened.append("FUNCTOR" if before[index - 1].type == "FUNCTOR" else token.type)
        elif token.type in CLOSERS:
            opened.pop()
    return opened[-1] if opened else None
