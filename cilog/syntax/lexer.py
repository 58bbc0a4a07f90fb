"""Cuts a text into statements and tokens, and gives each name its role. It never fails.

What is not CILog becomes an error token, which the grammar then refuses: STRAY for a character,
ODD_QUOTES, OPEN_QUOTE, and OPEN_COMMENT for a comment that never ends.

A role is command, functor, operator, variable or atom. It depends on whether an operand or an
operator is due, and on the lookahead.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import cache

from cilog.syntax.grammar import CLOSERS, NAMES, OPENERS, Token, lexical_forms
from cilog.syntax.literals import number_value
from cilog.syntax.operators import CILOG_OPERATORS, DISJUNCTION_PRIORITY, Operator, Operators
from cilog.terms.model import Term

_COMMENT_MARK = re.compile(r"/\*|\*/")
CONTINUATION_MARKS = ("&", ",", "<-", ":-", ";", "(", "[")
FORMS = (
    *("BLANK", "WORD", "_OPEN", "_CLOSE", "_COMMA", "NUMBER", "_OPEN_LIST", "_CLOSE_LIST", "BAR"),
    *("END", "OPEN_COMMENT", "SYMBOL", "QUOTED", "STRING", "_OPEN_BRACE", "_CLOSE_BRACE"),
)
ERROR_TOKENS = {
    "ODD_QUOTES": "[‘’`´][^‘’`´'\n]{0,200}[‘’`´']|'[^‘’'\n]{0,200}’|[“”„][^“”\"\n]{0,200}[“”\"]",
    "OPEN_QUOTE": "['\"].*",
    "STRAY": ".",
}
# After these words comes a file's name, in which a backslash or a period is only itself.
PATH_COMMANDS = ("load", "prload", "cd")
TWO_WORD_COMMANDS = ("check predict",)
_PATH = (
    r"""\s+('(?:[^'\n]|'')*'|"[^"\n]*"|(?!/\*)[\w./~\\](?:[-\w.~\\:+]|/(?!\*))*?)"""
    r"(?=[ \t]*\.(?:[\s%]|/\*|\Z))"
)


def _any_of(forms: Mapping[str, str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{name}>{form})" for name, form in forms.items()))


@cache
def token_pattern(is_prolog: bool = False) -> re.Pattern[str]:
    """Return the pattern of a language's tokens. The group that matches names the token's type."""
    names = (*FORMS, "CODES") if is_prolog else FORMS
    return _any_of({name: lexical_forms(is_prolog)[name] for name in names})


def error_token(text: str, start: int, end: int) -> re.Match[str] | None:
    """Match what is no token. Its pattern is slow to compile, and a correct text never needs it."""
    return _any_of(ERROR_TOKENS).match(text, start, end) if start < end else None


def scan_statement(text: str, offset: int) -> tuple[list[Token], int]:
    """Return the tokens of the next statement, with its END if it has one, and where it stops."""
    tokens: list[Token] = []
    match = token_pattern().match
    while found := match(text, offset) or error_token(text, offset, len(text)):
        kind, start, offset = str(found.lastgroup), offset, found.end()
        if kind == "BLANK":
            continue
        if kind == "OPEN_COMMENT":
            if end := end_of_comment(text, start):
                offset = end
                continue
            return [*tokens, Token(kind, "/*", start, offset)], len(text)
        tokens.append(Token(kind, found[0], start, offset))
        if kind == "END":
            break
        if kind == "OPEN_QUOTE" and not found[0].rstrip().endswith(CONTINUATION_MARKS):
            tokens.append(Token("END", "", offset, offset))
            break
        takes_path = len(tokens) == 1 and found[0] in PATH_COMMANDS
        if takes_path and (path := re.compile(_PATH).match(text, offset)):
            tokens.append(Token("PATH", _path_in(path[1]), *path.span(1)))
            offset = path.end()
    return tokens, offset


def ended(tokens: list[Token]) -> list[Token]:
    """Return a statement's tokens with an END, which is empty if it was not written."""
    last = tokens[-1]
    return tokens if last.type == "END" else [*tokens, Token("END", "", last.end, last.end)]


def parse_number(text: str) -> Term | None:
    """Return the number that a text spells, with an optional sign and blanks before it, or None."""
    text = text.lstrip().removeprefix("+") if text.lstrip()[:2] != "+-" else ""
    if not re.fullmatch(lexical_forms()["NUMBER"], text.removeprefix("-")):
        return None
    try:
        return number_value(text)
    except ValueError:
        return None


def end_of_comment(text: str, start: int) -> int | None:
    """Return where the block comment that opens here ends, or None if it never does."""
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return None


def _path_in(written: str) -> str:
    if written[0] in "'\"":
        written = written[1:-1].replace("''", "'")
    # Programs written for a Prolog reader double every backslash.
    all_doubled = "\\" not in written.replace("\\\\", "")
    return written.replace("\\\\", "\\") if all_doubled else written


# Characters that come with text pasted from slides and word processors, and what to type.
LOOKALIKES = {
    **dict.fromkeys("‘’‚‛′`´", "'"),
    **dict.fromkeys("“”„″", '"'),
    **dict.fromkeys("−–—‐‑‒", "-"),
    **dict.fromkeys("←⟵⇐⟸⬅\uf0ac\uf0df", "<-"),
    **dict.fromkeys("∧⋀＆\uf0d9", "&"),
    **dict.fromkeys("¬∼˜～\uf0d8", "~"),
    **dict.fromkeys("×∗·⋅", "*"),
    **dict.fromkeys("∣│｜", "|"),
    **dict.fromkeys("。．", "."),
    **dict(zip("（）［］，；＝÷∨", "()[],;=/;", strict=True)),
    "≠": "\\=",
    "≤": "=<",
    "≥": ">=",
    "→": "->",
    "\N{SOFT HYPHEN}": "",
}


def is_pictograph(character: str) -> bool:
    """Say whether a character is a sign such as ♠ or €, which is an atom by itself."""
    return (
        unicodedata.category(character) in ("So", "Sc", "Sm")
        and character not in LOOKALIKES
        and character != "\N{REPLACEMENT CHARACTER}"
    )


TERMINATORS = CLOSERS | {"END", "_COMMA", "BAR"}
BEFORE_OPERAND = frozenset({*OPENERS, "COMMAND", "PREFIX", "INFIX", "FUNCTOR", "_COMMA", "BAR"})

Role = Callable[
    [Token, list[Token], Operators], Token
]  # given the pending tokens, which it may use up


def with_roles(tokens: list[Token], may_be_command: bool, operators: Operators) -> list[Token]:
    """Return the tokens that the grammar's rules take. The last token must be an END."""
    done: list[Token] = []
    pending = tokens[::-1]
    if may_be_command and _opens_with_command(tokens, operators):
        done.append(in_role("COMMAND", pending.pop()))
        words = f"{tokens[0].text} {tokens[1].text}"
        if words in TWO_WORD_COMMANDS and _opens_with_command(tokens[1:], operators):
            done[0] = Token("COMMAND", words, tokens[0].start, pending.pop().end)
    return assign_roles(done, pending, operators, _as_operand, _as_infix)


def assign_roles(
    done: list[Token],
    pending: list[Token],
    operators: Operators,
    as_operand: Role,
    as_operator: Role,
    as_opener: Role = lambda token, pending, operators: token,
) -> list[Token]:
    """Move the pending tokens, last first, to `done`. A language says what each is in its place."""
    separators: list[tuple[str, ...]] = [()]  # for each open bracket, the marks that divide it
    while len(pending) > 1:
        token = pending.pop()
        kind = token.type
        if kind in OPENERS:
            if (token := as_opener(token, pending, operators)).type == kind:
                separators.append(separators_in(kind, done))
        elif kind in CLOSERS:
            if len(separators) > 1:
                separators.pop()
        elif done and done[-1].type not in BEFORE_OPERAND:
            if kind not in separators[-1]:
                token = as_operator(token, pending, operators)
        else:
            token = as_operand(token, pending, operators)
        done.append(token)
    return done


def _opens_with_command(tokens: list[Token], operators: Operators) -> bool:
    """Say whether a statement opens with a lower-case word that has a whole term after it."""
    word = tokens[0]
    if len(tokens) < 3 or word.type != "WORD" or is_variable(word) or is_functor(word, tokens[1]):
        return False
    second, third = tokens[1:3]
    spaced = word.end < second.start
    if second.type == "PATH":
        return True
    if second.type in TERMINATORS:
        return False
    if second.text not in operators.infix:
        return second.type != "SYMBOL" or not operators.leading_infix(second.text)
    if third.type == "END" or (third.text == "/" and tokens[3].type == "NUMBER"):
        return spaced  # help is.   listing is/2.
    if is_functor(second, third):  # ask =(X, a).
        return spaced and operators.infix[second.text].priority <= DISJUNCTION_PRIORITY
    return spaced and second.text in ("-", "+") and second.end == third.start  # ask -1 < X.


def is_variable(token: Token) -> bool:
    """Say whether a token is a word that starts with a capital or an underscore."""
    return token.type == "WORD" and (token.text[0] == "_" or token.text[0].isupper())


def in_role(role: str, token: Token, table: Mapping[str, Operator] | None = None) -> Token:
    token = Token(role, token.text, token.start, token.end)
    if table:
        token.operator = table[token.text]
    return token


def is_functor(name: Token, following: Token) -> bool:
    return following.type == "_OPEN" and following.start == name.end


def separators_in(opener: str, before: list[Token]) -> tuple[str, ...]:
    if opener == "_OPEN_LIST":
        return ("_COMMA", "BAR")
    return ("_COMMA",) if before and before[-1].type == "FUNCTOR" else ()


def _as_infix(token: Token, pending: list[Token], operators: Operators) -> Token:
    if token.text not in operators.infix:
        if token.text in operators.postfix:
            return in_role("POSTFIX", token, operators.postfix)
        if token.type != "SYMBOL" or not (name := operators.leading_infix(token.text)):
            return token
        middle = token.start + len(name)
        pending.append(Token("SYMBOL", token.text[len(name) :], middle, token.end))
        token = Token("SYMBOL", name, token.start, middle)
    return in_role("INFIX", token, operators.infix)


def _as_operand(token: Token, pending: list[Token], operators: Operators) -> Token:
    kind, text, following = token.type, token.text, pending[-1]
    if kind == "ODD_QUOTES" and text[0] == text[-1] == "`" and operators is not CILOG_OPERATORS:
        return in_role("CODES", token)
    if kind == "STRAY" and text in operators:
        kind = "SYMBOL"
    if kind == "PATH" or (kind == "STRAY" and is_pictograph(text)):
        return in_role("ATOM", token)
    if is_variable(token):
        return in_role("VARIABLE", token)
    if kind == "QUOTED" and is_functor(token, following):
        return in_role("FUNCTOR", token)
    if kind not in NAMES:
        return token
    if text.startswith("~~") and not text.strip("~") and following.type not in TERMINATORS:
        pending += (Token(kind, "~", at - 1, at) for at in range(token.end, token.start + 1, -1))
        return in_role("PREFIX", Token(kind, "~", token.start, token.start + 1), operators.prefix)
    if is_functor(token, following):
        return in_role("FUNCTOR", token)
    if text == "-" and following.type == "NUMBER" and following.start == token.end:
        return Token("NUMBER", "-" + pending.pop().text, token.start, following.end)
    if text in operators.prefix and _has_operand(token, pending, operators):
        return in_role("PREFIX", token, operators.prefix)
    return in_role("ATOM", token)


def _has_operand(prefix: Token, pending: list[Token], operators: Operators) -> bool:
    """Tell `- X` and `table p/1` from the bare atoms in `f(-)` and `table = X`."""
    following = pending[-1]
    if following.type in TERMINATORS:
        return False
    after = pending[-2]
    if following.text not in operators.infix:
        return not operators.leading_infix(following.text) or is_functor(following, after)
    if prefix.type == "WORD" and prefix.text in CILOG_OPERATORS.prefix:
        return False
    return (
        following.text in operators.prefix
        or after.type in TERMINATORS
        or is_functor(following, after)
    )
