"""Explains syntax errors: the position, the cause and the repaired text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import pairwise

from cilog.errors import Diagnostic, Source
from cilog.syntax.grammar import CLOSERS, OPENERS, Token, Unreadable
from cilog.syntax.lexer import LOOKALIKES, PATH_COMMANDS, is_pictograph
from cilog.syntax.literals import quote
from cilog.syntax.operators import COMPARISON_PRIORITY, Operators
from cilog.syntax.statements import Statement, edited, replacing, shortened, span

# How other languages, and people, write our operators.
SPELLINGS = {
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
    token = error.token
    if error.cause:
        return Diagnostic(error.cause, source.position(token.start))
    before = [earlier for earlier in roles if earlier.start < token.start]
    if error.earlier:
        return _clash(source, before, error.earlier, token)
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
    if later.operator.priority == COMPARISON_PRIORITY:
        repair = "Write two goals joined by &, as in: 1 < X & X < 3"
    return Diagnostic(message, source.position(later.start), repair)


def _two_arrows(source: Source, between: list[Token], arrow: Token) -> Diagnostic:
    message = f"this is the second {arrow.text} in one clause"
    repair = "A rule has one arrow. End the first rule with a period, or join goals with &."
    for last, joint in reversed(list(pairwise(between))):
        if joint.type == "INFIX" and joint.text in ("&", ",", ";"):
            line = source.position(joint.start).line
            repaired = edited(source, last.end, joint.end, ".")
            repair = f"End the rule on line {line} with a period, not {joint.text}: {repaired}"
            break
    return Diagnostic(message, source.position(arrow.start), repair)


def _misspelt(source: Source, token: Token, written: str) -> Diagnostic:
    """Explain an operator that is written as in another language."""
    ours = SPELLINGS[written]
    return replacing(source, token, f"{written} is written {ours} in CILog", "Write", ours)


def _misspelt_operator(
    source: Source, roles: list[Token], index: int, token: Token, operators: Operators
) -> Diagnostic | None:
    for first, second in reversed(list(pairwise(roles[max(index - 2, 0) : index + 2]))):
        joined, both = first.text + second.text, span(first.start, second.end)
        if joined in SPELLINGS and not joined.isalpha():
            return _misspelt(source, both, joined)
        if joined in operators.infix and not joined.isalpha():
            return replacing(source, both, f"{joined} has a space in it", "Write", joined)
    for suspect in (token, roles[index - 1]):
        if suspect.text in SPELLINGS and suspect.type != "INFIX":
            return _misspelt(source, suspect, suspect.text)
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
    repaired = edited(source, before.end, operator.end, "")
    repair = f"Add what is missing, or remove it: {repaired}"
    message = f"{operator.text} needs something after it"
    return Diagnostic(message, source.position(operator.start), repair)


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


def _missing_operator(source: Source, before: list[Token], token: Token) -> Diagnostic:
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


_CLAUSE_AT_MARGIN = re.compile(r"^[a-z]\w*(?:\(.*|\. *| *(?:<-|:-).*)$", re.M)
_TYPED = str.maketrans(LOOKALIKES)


def lexical_error(source: Source, tokens: list[Token]) -> Diagnostic | None:
    """Return the first mistake in a comment, a quote or a character, which spoils what follows."""
    if tokens[0].type == "SYMBOL" and tokens[0].text.startswith(("#", "//")):
        message = f"{shortened(tokens[0].text)} does not start a comment in CILog"
        return replacing(source, tokens[0], message, "Start it with %", "%")
    for index, token in enumerate(tokens):
        if token.type == "OPEN_COMMENT":
            return _open_comment(source, token)
        if token.type == "OPEN_QUOTE":
            return _open_quote(source, token, tokens[index - 1] if index else None)
        if _is_foreign(token):
            return _foreign_character(source, token, tokens[index:])
        if token.type == "SYMBOL" and token.text.endswith("*/"):
            repair = "Remove it, or put /* where the comment starts."
            return Diagnostic("this */ closes no comment", source.position(token.end - 2), repair)
    return None


def _open_comment(source: Source, opening: Token) -> Diagnostic:
    text = source.text
    message = "this comment is never closed"
    repair = "Put */ where the comment ends."
    inner = text.find("/*", opening.end)
    if clause := _CLAUSE_AT_MARGIN.search(text, opening.end):
        line = source.position(clause.start()).line
        message += f", so {shortened(clause[0].strip())} on line {line} is inside it"
    if clause or inner >= 0:
        stop = min(at for at in (clause.start() if clause else -1, inner) if at >= 0)
        end = len(text[:stop].rstrip())
        line, closed = source.position(end).line, edited(source, end, end, " */")
        repair = f"A */ is probably missing on line {line}: {closed}"
    if inner >= 0:
        line = source.position(inner).line
        repair += f"\nComments nest: the /* on line {line} opens another, which needs its own */."
    return Diagnostic(message, source.position(opening.start), repair)


def _open_quote(source: Source, opening: Token, before: Token | None) -> Diagnostic:
    mark = opening.text[0]
    message = f"this {mark} is not closed on its line"
    if mark == "'" and before and before.type == "WORD" and before.end == opening.start:
        ending = re.split(r"\W", opening.text[1:], maxsplit=1)[0]
        message = "this apostrophe opens a quote that is never closed"
        repair = "Quotes come in pairs, as in 'York'. An apostrophe inside is doubled: 'it''s'."
        if ending:
            name = f"'{before.text}''{ending}'"
            line = edited(source, before.start, opening.start + 1 + len(ending), name)
            repair = f"Quote the name and double the apostrophe: {line}"
    elif f"\\{mark}" in opening.text:
        repair = f"\\{mark} does not close it. Write \\\\ for a backslash."
    else:
        end = opening.start + len(opening.text.rstrip(" \t\r.,&)]"))
        repair = f"Close it where the text ends, as in: {edited(source, end, end, mark)}"
    return Diagnostic(message, source.position(opening.start), repair)


def _is_foreign(token: Token) -> bool:
    return token.type == "ODD_QUOTES" or (token.type == "STRAY" and not is_pictograph(token.text))


def _foreign_character(source: Source, first: Token, rest: list[Token]) -> Diagnostic:
    character = next((c for c in first.text if c in LOOKALIKES), first.text[0])
    name = unicodedata.name(character, "").lower() or f"code {ord(character)}"
    shown = f"{character} ({name})" if character.isprintable() else f"with the {name}"
    message = f"the character {shown} is not part of CILog"
    if character not in LOOKALIKES:
        advice = "Remove it, or put the name that holds it in quotes."
        return Diagnostic(message, source.position(first.start), advice)
    # Pasted text tends to have several, so the whole line is repaired at once.
    pieces: list[str] = []
    end = first.start
    for token in filter(_is_foreign, rest):
        between = source.text[end : token.start]
        if "\n" in between:
            break
        pieces += (between, _as_typed(token))
        end = token.end
    typed = LOOKALIKES[character]
    advice = f"Type {typed} instead" if typed else "Remove it"
    return replacing(source, span(first.start, end), message, advice, "".join(pieces))


def _as_typed(token: Token) -> str:
    if token.type == "ODD_QUOTES":
        return quote(token.text[1:-1], token.text[0].translate(_TYPED))
    return token.text.translate(_TYPED)


_OPENER_OF = {")": "(", "]": "[", "}": "{"}
_MAX_LOOKAHEAD = 200


def bracket_error(source: Source, tokens: list[Token]) -> Diagnostic | None:
    """Return an error for the first bracket without a partner. The last token must be an END."""
    counts = Counter(token.text for token in tokens)
    opened: list[int] = []
    for index, token in enumerate(tokens):
        if token.type in OPENERS:
            opened.append(index)
        elif token.type in CLOSERS:
            if not opened:
                return _extra(source, token)
            opener = tokens[opened[-1]]
            if OPENERS[opener.type] != token.text:
                return _mismatch(source, tokens[opened[-1] : index + 1], counts)
            opened.pop()
    return _unclosed(source, tokens[opened[-1] :]) if opened else None


def _mismatch(source: Source, inside: list[Token], counts: Counter[str]) -> Diagnostic:
    """Decide from the totals whether a bracket is missing, extra or of the wrong shape."""
    opener, closer = inside[0], inside[-1]
    wanted = OPENERS[opener.type]
    if counts[closer.text] <= counts[_OPENER_OF[closer.text]]:
        return _unclosed(source, inside)
    if counts[opener.text] <= counts[wanted]:
        return _extra(source, closer)
    place = source.position(opener.start)
    message = (
        f"this {closer.text} does not match the {opener.text} "
        f"at line {place.line}, column {place.column}"
    )
    return replacing(source, closer, message, f"Close it with {wanted}", wanted)


def _extra(source: Source, closer: Token) -> Diagnostic:
    message = f"this {closer.text} closes no bracket"
    return replacing(source, closer, message, "Add the opening one, or remove it", "")


def _unclosed(source: Source, inside: list[Token]) -> Diagnostic:
    opener, last = inside[0], inside[-1]
    closer = OPENERS[opener.type]
    if last.text == "." and _closes_later(source, last.end, closer):
        message = "this period ends the clause while a bracket is still open"
        return replacing(source, last, message, "Was a comma meant? Write", ",")
    lines = [edited(source, end, end, closer) for end in _likely_ends(source, inside)]
    repair = f"Add {closer} where it ends, as in: " + "\nor: ".join(lines)
    return Diagnostic(f"this {opener.text} is never closed", source.position(opener.start), repair)


def _closes_later(source: Source, offset: int, closer: str) -> bool:
    """Say whether the rest of the line has a closing bracket to spare."""
    rest = source.text[offset : offset + _MAX_LOOKAHEAD].partition("\n")[0]
    return rest.count(closer) > rest.count(_OPENER_OF[closer])


def _likely_ends(source: Source, inside: list[Token]) -> list[int]:
    """Return where an open bracket may have been meant to close."""
    depth, comma = 0, []
    for before, token in zip(inside, inside[1:-1], strict=False):
        starts_clause = token.type == "WORD" and source.text[token.start - 1] == "\n"
        if depth == 0 and (token.text in ("<-", "&") or (starts_clause and before.text != ",")):
            return [before.end]
        if depth == 0 and token.type == "_COMMA" and inside[-1].type != "END":
            comma = [before.end]
        depth += (token.type in OPENERS) - (token.type in CLOSERS)
    return [*comma, inside[-2].end]
