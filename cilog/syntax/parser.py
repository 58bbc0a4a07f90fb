"""Reads programs, queries and typed input. Ground facts, most of a large file, take a fast path."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from cilog.errors import Diagnostic, ProgramError, Source
from cilog.syntax import diagnostics
from cilog.syntax.diagnostics import SPELLINGS
from cilog.syntax.grammar import CLOSERS, OPENERS, Token, Unreadable, build
from cilog.syntax.lexer import ended, scan_statement, with_roles
from cilog.syntax.operators import CILOG_OPERATORS, Operators
from cilog.syntax.statements import Statement, replacing, span
from cilog.terms.model import Float, Term, Text, make_list

MAX_ERRORS = 200
_MISSING_AND = "& is missing here, or a period if the clause ends"


def read_program(
    source: Source, operators: Operators = CILOG_OPERATORS
) -> tuple[list[Statement], list[Diagnostic]]:
    """Return the statements that can be read, and an error for each one that cannot."""
    statements: list[Statement] = []
    errors: list[Diagnostic] = []
    parser, offset = _Parser(source, operators, may_be_command=True), 0
    while len(errors) <= MAX_ERRORS:
        offset = _read_rows(source, offset, operators, statements)
        tokens, offset = scan_statement(source.text, offset)
        if not tokens:
            return statements, errors
        try:
            statements.append(parser.statement(tokens))
        except ProgramError as error:
            errors += error.diagnostics
    too_many = Diagnostic(
        f"{source.name} has more than {MAX_ERRORS} errors, so the rest are not shown",
        repair="Check that it is a CILog program.",
    )
    return statements, [*errors[:MAX_ERRORS], too_many]


def read_term(
    text: str, name: str = "<query>", operators: Operators = CILOG_OPERATORS
) -> Statement:
    """Return the one term in a text, whose final period may be left out."""
    source = Source(name, text.replace("\r\n", "\n"))
    tokens, offset = scan_statement(source.text, 0)
    if not tokens:
        message = "there is nothing here to read"
        raise ProgramError(Diagnostic(message, source.position(0), "Try one like p(X)."))
    statement = _Parser(source, operators, may_be_command=False).statement(ended(tokens))
    if extra := scan_statement(source.text, offset)[0]:
        message = "there is more text after the period"
        repair = "Give one at a time, or join goals with & instead of a period."
        raise ProgramError(Diagnostic(message, source.position(extra[0].start), repair))
    return statement


def split_statements(text: str) -> tuple[list[str], str]:
    """Return the complete statements in typed text, and the unfinished rest."""
    complete: list[str] = []
    offset = 0
    while True:
        tokens, offset = scan_statement(text, offset)
        if not tokens:
            return complete, ""
        if tokens[-1].type != "END":
            return complete, text[tokens[0].start :]
        complete.append(text[tokens[0].start : offset])


class _Parser(NamedTuple):
    source: Source
    operators: Operators
    may_be_command: bool

    def statement(self, tokens: list[Token]) -> Statement:
        """Return the statement that the tokens spell, or raise ProgramError with its mistakes."""
        if tokens[-1].type == "END":
            try:
                return self.parse(tokens)
            except Unreadable:
                if self.may_be_command and self.is_whole_directive(tokens):
                    written = Text(self.source.text[tokens[1].start : tokens[-1].start])
                    directive, start = (":-", written), tokens[0].start
                    return Statement(None, directive, {}, self.source, start, False, self.operators)
        raise ProgramError(*islice(self.errors(tokens), MAX_ERRORS + 1))

    def parse(self, tokens: list[Token]) -> Statement:
        source, operators, may_be_command = self
        roles = with_roles(tokens, may_be_command, operators)
        term, variables = build(roles, tokens[-1])
        command = roles[0].text if roles[0].type == "COMMAND" else None
        return Statement(command, term, variables, source, tokens[0].start, False, operators)

    def is_whole_directive(self, tokens: list[Token]) -> bool:
        """Say whether this is `:- anything.`, which is skipped and so need not be our syntax.

        A later line at the margin is more likely a clause that a missing period has drawn in.
        """
        return tokens[0].text == ":-" and not any(
            token.type == "OPEN_QUOTE" or (token.type == "WORD" and not self.is_indented(token))
            for token in tokens[1:]
        )

    def is_indented(self, token: Token) -> bool:
        return self.source.text[token.start - 1] != "\n"

    def errors(self, tokens: list[Token]) -> Iterator[Diagnostic]:
        """Yield the mistakes in a statement, which may be several that lack their periods."""
        source, _, may_be_command = self
        if error := diagnostics.lexical_error(source, tokens):
            yield error
            return
        in_body = False
        for piece, following in pairwise([*self.run_on_statements(tokens), []]):
            in_body = in_body or any(token.text in ("<-", ":-") for token in piece)
            if error := self.parse_error(ended(piece)):
                yield error
            elif following and (not may_be_command or (in_body and self.is_indented(following[0]))):
                gap = span(piece[-1].end)
                yield replacing(source, gap, _MISSING_AND, "Join the goals with &", " &")
            elif piece[-1].type != "END":
                in_body = False
                yield diagnostics.missing_period(source, piece[-1])

    def run_on_statements(self, tokens: list[Token]) -> Iterator[list[Token]]:
        """Cut a statement wherever one line ends a whole term and the next begins another."""
        start = depth = 0
        for index, (before, token) in enumerate(pairwise(tokens), 1):
            depth += (before.type in OPENERS) - (before.type in CLOSERS)
            if (
                depth == 0
                and (before.type in CLOSERS or (index > 1 and self.is_plain_operand(before)))
                and (self.is_plain_operand(token) or token.text == "~")
                and "\n" in self.source.text[before.end : token.start]
            ):
                yield tokens[start:index]
                start = index
        yield tokens[start:]

    def is_plain_operand(self, token: Token) -> bool:
        if token.type == "WORD":
            return token.text not in self.operators.infix and token.text not in SPELLINGS
        return token.type in ("NUMBER", "QUOTED", "STRING")

    def parse_error(self, tokens: list[Token]) -> Diagnostic | None:
        if unmatched := diagnostics.bracket_error(self.source, tokens):
            return unmatched
        try:
            self.parse(tokens)
        except Unreadable as error:
            roles = with_roles(tokens, self.may_be_command, self.operators)
            return diagnostics.explain(self.source, roles, error, self.operators)
        return None


# The fast path for ground facts takes no operators, no escapes, and brackets at most three deep.
_WORD = r"[a-z][a-zA-Z0-9_]*"
_CONSTANT = rf"""{_WORD}|-?[0-9]{{1,99}}(?:\.[0-9]+)?|'[^'\\\n]*'|"[^"\\\n]*"|\[\]"""


def _series(item: str, closer: str) -> str:
    return rf"(?:(?:{item})(?:, *(?!{closer})|(?={closer})))+"


def _structure_of(item: str) -> str:
    arguments, items = _series(item, r"\)"), _series(item, r"\]")
    return rf"{_WORD}\({arguments}\)|\[{items}\]|{_CONSTANT}"


def _row_of(arguments: str) -> str:
    return rf"\s*(?:%.*\n\s*)*({_WORD})\(({arguments})\)\.(?![^\s%])"


_NUMBER_OR_WORD = rf"(?:{_WORD}|-?[0-9]{{1,99}})"
_FLAT_ROW = re.compile(_row_of(rf"{_NUMBER_OR_WORD}(?:, *{_NUMBER_OR_WORD})*"))
_ARGUMENT = _structure_of(_structure_of(_CONSTANT))
_NESTED_ROW = _row_of(_series(_ARGUMENT, r"\)"))
_LARGE_TEXT = 20_000  # below this, compiling the nested pattern costs more than it saves


class _Values(dict[str, Term]):
    """Interns arguments: the term for each spelling is built once and then shared."""

    def __missing__(self, written: str) -> Term:
        value = self[written] = int(written) if written.isdigit() else self.value(written.lstrip())
        return value

    def value(self, text: str) -> Term:
        if text[0] == "'":
            return text[1:-1]
        if text[0] == '"':
            return Text(text[1:-1])
        if text[0] == "[":
            return make_list(self.each(text[1:-1]))
        if text[-1] == ")":
            name, _, inside = text[:-1].partition("(")
            return (name, *self.each(inside))
        if text[0].isalpha():
            return text
        return Float(float(text)) if "." in text else int(text)

    def each(self, series: str) -> list[Term]:
        return [self[item] for item in re.findall(_ARGUMENT, series)]


def _read_rows(
    source: Source, offset: int, operators: Operators, statements: list[Statement]
) -> int:
    """Add the run of plain facts that starts here to `statements`, and return where it stops."""
    text, values = source.text, _Values()
    flat, value = _FLAT_ROW.match, values.__getitem__
    nested = re.compile(_NESTED_ROW).match if len(text) >= _LARGE_TEXT else None
    while True:
        if row := flat(text, offset):
            name, inside = row.groups()
            # A table of numbers has too many different ones for a lookup to pay.
            read = int if inside.replace(",", "").isdigit() else value
            term = (value(name), *map(read, inside.split(",")))
        elif nested and (row := nested(text, offset)):
            term = (value(row[1]), *values.each(row[2]))
        else:
            return offset
        statements.append(Statement(None, term, {}, source, row.start(1), True, operators))
        offset = row.end()
