"""Explains why tokens do not make a statement: the place, the cause and the repaired text."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import pairwise

from cilog.errors import Diagnostic, Source
from cilog.syntax.grammar import INFIX, PREFIX
from cilog.syntax.repairs import edited, replacing, shortened, span, tokens_of
from cilog.syntax.scanner import PATH_COMMANDS
from cilog.syntax.statements import Statement
from cilog.syntax.tokens import CLOSERS, OPENERS, BadLiteral, OperatorClash, Token, Unreadable

# How other languages, and people, write our operators.
_SPELLINGS = {
    **dict.fromkeys(("&&", "and", "AND"), "&"),
    **dict.fromkeys(("||", "or", "OR"), ";"),
    **dict.fromkeys(("if", "IF", "<--", "<==", "<-:", "-:", "::-"), "<-"),
    **dict.fromkeys(("!=", "<>", "/=", "=/=", "~=", "=\\", "=!"), "\\="),
    **dict.fromkeys(("not", "NOT", "!"), "~"),
    **{"<=": "=<", "=>": ">=", "===": "==", "!==": "\\=="},
}
_ARROWS = ("<-", ":-")


def unknown_command(statement: Statement, known: Iterable[str]) -> Diagnostic:
    """Explain a statement that opens with a word which is not one of the `known` commands."""
    source = statement.source
    word, following, *others = tokens_of(statement)
    name = shortened(word.text)
    gap = span(word.end, following.start)
    if following.type == "_OPEN":
        message = f"there is a space between {name} and its bracket"
        return replacing(source, gap, message, "Remove the space", "")
    if "\n" in source.text[word.end : following.start]:
        return missing_period(source, word)
    if following.text in INFIX and not others:
        return _nothing_follows(source, following, word)
    message = f"{name} is not a command"
    if near := get_close_matches(name, sorted(set(known) - {name}), 1, 0.65):
        return replacing(source, word, message, f"Did you mean {near[0]}? Write", near[0])
    end = (others or [following])[-1].end
    fact = edited(source, word.end, end, f"({source.text[following.start : end]})")
    repair = f"A period or & may be missing after {name}. Arguments go in brackets: {fact}"
    return Diagnostic(message, source.position(word.start), repair)


def run_on_statements(source: Source, tokens: list[Token]) -> Iterator[list[Token]]:
    """Cut a statement wherever one line ends a whole term and the next begins another."""
    start = depth = 0
    for index, (before, token) in enumerate(pairwise(tokens), 1):
        depth += (before.type in OPENERS) - (before.type in CLOSERS)
        if (
            depth == 0
            and (before.type in CLOSERS or (index > 1 and _is_plain_operand(before)))
            and (_is_plain_operand(token) or token.text == "~")
            and "\n" in source.text[before.end : token.start]
        ):
            yield tokens[start:index]
            start = index
    yield tokens[start:]


def _is_plain_operand(token: Token) -> bool:
    if token.type == "WORD":
        return token.text not in INFIX and token.text not in _SPELLINGS
    return token.type in ("NUMBER", "QUOTED", "STRING")


def missing_period(source: Source, last: Token) -> Diagnostic:
    """Explain a statement that stops at this token."""
    end = span(last.end, last.end)
    return replacing(source, end, "a period is missing here", "End it with a period", ".")


def missing_and(source: Source, last: Token) -> Diagnostic:
    """Explain a goal that stops at this token and is followed by another."""
    message = "& is missing here, or a period if the clause ends"
    return replacing(source, span(last.end, last.end), message, "Join the goals with &", " &")


def explain(source: Source, roles: list[Token], error: Unreadable) -> Diagnostic:
    """Explain why the parser refused a statement whose brackets match."""
    token = error.token
    if isinstance(error, BadLiteral):
        return Diagnostic(error.cause, source.position(token.start))
    before = [earlier for earlier in roles if earlier.start < token.start]
    if isinstance(error, OperatorClash):
        return _clash(source, before, error.earlier, token)
    if not before:
        message = f"a clause cannot start with {token.text}"
        return replacing(source, token, message, "Remove it", "")
    if roles[0].type == "COMMAND" and roles[0].text in PATH_COMMANDS:
        name = span(roles[1].start, roles[-1].end)
        quoted = f"'{source.text[name.start : name.end]}'"
        return replacing(source, name, "this name needs quotes", "Write", quoted)
    return (
        _misspelt_operator(source, roles, len(before), token)
        or _misplaced_mark(source, before, token)
        or _misplaced_bracket(source, before[-1], token)
        or _missing_operator(source, before, token)
    )


def _clash(source: Source, before: list[Token], earlier: Token, later: Token) -> Diagnostic:
    # A meta-interpreter's clauses are facts whose arrow is <=.
    has_goals = before[0].type == "COMMAND" or any(t.text in _ARROWS for t in before)
    arrows = _ARROWS if has_goals else (*_ARROWS, "<=")
    for operator in (earlier, later):
        if operator.text in ("<=", "=>") and operator.text not in arrows:
            return _misspelt(source, operator, operator.text)
    if later.text == "<-" and source.text[later.end : later.end + 1].isdigit():
        message = "<- is the arrow of a rule, and this clause has one already"
        return replacing(source, later, message, "For less than, leave a space", " < -")
    if earlier.text in arrows and later.text in arrows:
        return _two_arrows(source, [t for t in before if t.start > earlier.start], later)
    message = f"{earlier.text} and {later.text} cannot be chained"
    repair = "Add brackets to show which comes first."
    if INFIX[later.text].priority == INFIX["="].priority:
        repair = "Write two goals joined by &, as in: 1 < X & X < 3"
    return Diagnostic(message, source.position(later.start), repair)


def _two_arrows(source: Source, between: list[Token], arrow: Token) -> Diagnostic:
    message = f"this is the second {arrow.text} in one clause"
    repair = "A rule has one arrow. End the first rule with a period, or join goals with &."
    for last, joint in reversed(list(pairwise(between))):
        if joint.type == "INFIX" and joint.text in ("&", ",", ";"):
            line = source.position(joint.start).line
            mended = edited(source, last.end, joint.end, ".")
            repair = f"End the rule on line {line} with a period, not {joint.text}: {mended}"
            break
    return Diagnostic(message, source.position(arrow.start), repair)


def _misspelt(source: Source, token: Token, written: str) -> Diagnostic:
    """Explain an operator that is written as in another language."""
    ours = _SPELLINGS[written]
    return replacing(source, token, f"{written} is written {ours} in CILog", "Write", ours)


def _misspelt_operator(
    source: Source, roles: list[Token], index: int, token: Token
) -> Diagnostic | None:
    for first, second in reversed(list(pairwise(roles[max(index - 2, 0) : index + 2]))):
        joined, both = first.text + second.text, span(first.start, second.end)
        if joined in _SPELLINGS and not joined.isalpha():
            return _misspelt(source, both, joined)
        if joined in INFIX and not joined.isalpha():
            return replacing(source, both, f"{joined} has a space in it", "Write", joined)
    for suspect in (token, roles[index - 1]):
        if suspect.text in _SPELLINGS and suspect.type != "INFIX":
            return _misspelt(source, suspect, suspect.text)
    return None


def _misplaced_mark(source: Source, before: list[Token], token: Token) -> Diagnostic | None:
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
    if token.type == "SYMBOL" and token.text not in PREFIX:
        if not token.text.strip("."):
            return replacing(source, token, "there is more than one period here", "Write", ".")
        repair = "Put spaces between operators, and quotes round a name that holds symbols."
        message = f"{shortened(token.text)} is not an operator"
        return Diagnostic(message, source.position(token.start), repair)
    if last.type == "INFIX" and len(before) > 1:
        return _nothing_follows(source, last, before[-2])
    if last.type == "ATOM" and last.text in INFIX:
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
    mended = edited(source, before.end, operator.end, "")
    repair = f"Add what is missing, or remove it: {mended}"
    message = f"{operator.text} needs something after it"
    return Diagnostic(message, source.position(operator.start), repair)


def _misplaced_bracket(source: Source, last: Token, token: Token) -> Diagnostic | None:
    name = shortened(last.text)
    if token.type == "_CLOSE" and last.type == "_OPEN":
        both = span(last.start, token.end)
        return replacing(source, both, "these brackets are empty", "Leave them out", "")
    if token.type != "_OPEN":
        return None
    if last.type == "VARIABLE":
        message = f"{name} is a variable, so it cannot have arguments"
        if last.end == token.start and (lower := last.text.lstrip("_")):
            advice = "Start a predicate's name in lower case"
            return replacing(source, last, message, advice, lower[0].lower() + lower[1:])
    if last.type in ("ATOM", "QUOTED"):
        message = f"there is a space between {name} and its bracket"
        return replacing(source, span(last.end, token.start), message, "Remove the space", "")
    return None


def _missing_operator(source: Source, before: list[Token], token: Token) -> Diagnostic:
    last, end = before[-1], span(before[-1].end, before[-1].end)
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
    if before[0].type == "COMMAND" or any(t.text in _ARROWS for t in before) or _enclosing(before):
        return replacing(source, end, message, "Join goals with &", " &")
    return replacing(source, end, message, "Add <- or & between them, or a period", ".")


def _enclosing(before: list[Token]) -> str | None:
    """Return the type of the innermost open bracket, which is FUNCTOR for that of arguments."""
    opened = []
    for index, token in enumerate(before):
        if token.type in OPENERS:
            opened.append("FUNCTOR" if before[index - 1].type == "FUNCTOR" else token.type)
        elif token.type in CLOSERS:
            opened.pop()
    return opened[-1] if opened else None
