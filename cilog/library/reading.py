"""Reading terms, lines and characters from the user, and terms from text."""

from collections.abc import Callable
from inspect import getdoc
from typing import Any

from cilog.engine.run import Context, LineWanted
from cilog.engine.streams import Input, Place
from cilog.errors import GoalError, ProgramError
from cilog.library.arguments import Function, any_text, read_signature
from cilog.library.declare import DeclaredBuiltin, also, builtin
from cilog.library.streams import check_input
from cilog.library.strings import codes_of
from cilog.library.variables import singletons
from cilog.library.writing import options_in, with_options
from cilog.syntax.operators import Operators
from cilog.syntax.parser import read_term as read_term_in
from cilog.syntax.statements import scan
from cilog.syntax.writer import write_term
from cilog.terms.model import Term, Text, Var, make_list, name_of, new_var, split_list
from cilog.terms.walk import copy, variables

END = "end_of_file"


class Cursor:
    """A place in the input. Nothing is consumed until `commit`, so a goal can be tried again."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._input: Input = context.log.state["input"]
        place = context.place or self._input.start
        self._line: int = place.line
        self._column: int = place.column

    def rest_of_line(self, most: int | None = None) -> str:
        """Return the rest of the line with its newline, or a part of that; nothing at the end."""
        keyboard = self._input.keyboard
        if self._line == len(keyboard.lines) and not self._input.is_rereading:
            if self._input.can_ask:
                raise LineWanted
            if keyboard.source:
                try:
                    keyboard.lines.append(keyboard.source() + "\n")
                except EOFError:
                    keyboard.source = None
        lines = keyboard.lines
        end = None if most is None else self._column + most
        return lines[self._line][self._column : end] if self._line < len(lines) else ""

    def skip(self, count: int) -> None:
        """Move past some of the rest of the line."""
        self._column += count
        lines = self._input.keyboard.lines
        if self._line < len(lines) and self._column == len(lines[self._line]):
            self._line, self._column = self._line + 1, 0

    def take(self, most: int | None = None) -> str:
        """Return the next few characters of the line, or all of them, and move past them."""
        text = self.rest_of_line(most)
        self.skip(len(text))
        return text

    def commit(self) -> None:
        """Consume what has been moved past."""
        context, keyboard, place = (
            self._context,
            self._input.keyboard,
            Place(self._line, self._column),
        )
        context.bound.effects += 1
        context.bound.inputs += place != (context.place or self._input.start)
        context.place = place
        if not (context.is_silent or self._input.is_rereading):
            keyboard.unread, keyboard.last_start = max(place, keyboard.unread), self._input.start


def reader(current: str, named: str) -> Callable[[Function], list[DeclaredBuiltin]]:
    """Declare a function of a cursor as two predicates; the second takes a stream first.

    They have `many` solutions only because an engine can suspend and retry that kind of builtin.
    """

    def declare(read: Function) -> list[DeclaredBuiltin]:
        def from_current(context: Context, *arguments: Any) -> list[Any]:
            cursor = Cursor(context)
            result = read(context, cursor, *arguments)
            cursor.commit()
            return [result] if result is not False else []

        def from_named(context: Context, stream: Term, *arguments: Any) -> list[Any]:
            check_input(stream, read_signature(named).parameters[0].predicate)
            return from_current(context, *arguments)

        from_current.__doc__ = from_named.__doc__ = getdoc(read)
        return [builtin(current, many=True)(from_current), builtin(named, many=True)(from_named)]

    return declare


@reader("get_char(-Character)", "get_char(@Stream, -Character)")
def get_char(context: Context, cursor: Cursor) -> str:
    """Character is the next one of the input, or end_of_file. At the prompt, the user is asked for
    a line when one is needed.

    cilog: ask get_char(C).
    |: yes
    Answer: get_char(y).
    """
    return cursor.take(1) or END


@reader("peek_char(-Character)", "peek_char(@Stream, -Character)")
def peek_char(context: Context, cursor: Cursor) -> str:
    """Character is the next one of the input, which is left to be read.

    cilog: ask peek_char(C) & get_char(D).
    |: yes
    Answer: peek_char(y) & get_char(y).
    """
    return cursor.rest_of_line(1) or END


def _code(character: str) -> int:
    return ord(character) if character else -1


@reader("get_code(-Code)", "get_code(@Stream, -Code)")
def get_code(context: Context, cursor: Cursor) -> int:
    """Code is that of the next character of the input, or -1 at its end.

    cilog: ask get_code(C) & get0(D).
    |: ab
    Answer: get_code(97) & get0(98).
    """
    return _code(cursor.take(1))


get0 = [also(get_code[0], "get0(-Code)"), also(get_code[1], "get0(@Stream, -Code)")]


@reader("peek_code(-Code)", "peek_code(@Stream, -Code)")
def peek_code(context: Context, cursor: Cursor) -> int:
    """Code is that of the next character of the input, which is left to be read.

    cilog: ask peek_code(C).
    |: a
    Answer: peek_code(97).
    """
    return _code(cursor.rest_of_line(1))


@reader("get(-Code)", "get(@Stream, -Code)")
def get(context: Context, cursor: Cursor) -> int:
    """Code is that of the next character of the input that is not blank, or -1.

    cilog: ask get(C) & get(D).
    |: a b
    Answer: get(97) & get(98).
    """
    while (character := cursor.take(1)).isspace():
        pass
    return _code(character)


@reader("skip(+Character:character)", "skip(@Stream, +Character:character)")
def skip(context: Context, cursor: Cursor, wanted: str) -> bool:
    """Reads the input as far as the next Character, and that too.

    cilog: ask skip(b) & get_char(C).
    |: abc
    Answer: skip(b) & get_char(c).
    """
    while cursor.take(1) not in (wanted, ""):
        pass
    return True


@reader("at_end_of_stream", "at_end_of_stream(@Stream)")
def at_end_of_stream(context: Context, cursor: Cursor) -> bool:
    """There is no more input.

    cilog: ask at_end_of_stream.
    |: more
    No.
    """
    return not cursor.rest_of_line(1)


def _line(context: Context, stream: Term, make: Callable[[str], Term]) -> list[Term]:
    check_input(stream, "reading a line")
    cursor = Cursor(context)
    line = cursor.take()
    cursor.commit()
    return [make(line[:-1]) if line else END]


@builtin("read_line_to_string(@Stream, -Line)", many=True)
def read_line_to_string(context: Context, stream: Term) -> list[Term]:
    """Line is the rest of the line of input, without its newline, or end_of_file.

    cilog: ask read_line_to_string(user_input, S) & read_line_to_codes(user_input, L).
    |: to be
    |: a
    Answer: read_line_to_string(user_input, "to be") & read_line_to_codes(user_input, [97]).
    """
    return _line(context, stream, Text)


read_line_to_codes = also(
    read_line_to_string,
    "read_line_to_codes(@Stream, -Line)",
    lambda context, stream: _line(context, stream, codes_of),
)


def _statement(cursor: Cursor, operators: Operators) -> str:
    """Return the input up to the period that ends a term, or what is blank before its end."""
    text = ""
    while line := cursor.rest_of_line():
        tokens, offset = scan(text + line, 0, operators) if "." in line else ([], 0)
        end = max(offset, len(text)) if tokens and tokens[-1].type == "END" else None
        cursor.skip(len(line) if end is None else end - len(text))
        text = (text + line)[:end]
        if end is not None:
            return text
    cursor.skip(0)  # past the end of input, which a user can type and then go on
    if scan(text, 0, operators)[0]:
        cursor.commit()
        message, formal = "the input ended inside a term", ("syntax_error", END)
        raise GoalError(message, "End the term with a period.", formal)
    return text


def _parsed(context: Context, text: str) -> tuple[Term, dict[str, Var]]:
    """Return the first term of a text, which needs no period, and its variables by name."""
    database = context.database
    tokens, end = scan(text, 0, database.operators)
    if not tokens:
        return END, {}
    try:
        term = read_term_in(text[:end], "<input>", database.operators, database.double_quotes).term
    except ProgramError as error:
        first = error.diagnostics[0]
        excerpt = f"\n{first.position.excerpt()}" if first.position else ""
        message = f"this text is not a term: {first.message}{excerpt}"
        raise GoalError(message, first.repair, formal=("syntax_error", first.message)) from None
    written = variables(term)
    fresh: dict[Var, Term] = {variable: new_var() for variable in written}
    return copy(term, fresh), {n: fresh[v] for v in written if (n := name_of(v) or "_") != "_"}


def _pairs(names: dict[str, Var]) -> Term:
    return make_list([("=", name, variable) for name, variable in names.items()])


def _answered(context: Context, text: str, options: Term) -> tuple[Term, Term]:
    """Return the term in a text, and the options with the values that they ask for."""
    term, names = _parsed(context, text)
    lone = singletons(term)
    found = {
        "variable_names": _pairs(names),
        "variables": make_list(variables(term)),
        "singletons": _pairs({n: v for n, v in names.items() if v in lone and n[0] != "_"}),
    }
    items = [
        (item[0], found[item[0]]) if len(item) == 2 and item[0] in found else item
        for item in split_list(options)[0]
    ]
    return term, make_list(items)


@reader("read_term(-Term, ?Options:term)", "read_term(@Stream, -Term, ?Options:term)")
def read_term(context: Context, cursor: Cursor, options: Term) -> tuple[Term, Term]:
    """Term is the next one of the input. The Options variable_names(Pairs), variables(List) and
    singletons(Pairs) give its variables.

    cilog: ask read_term(p(1), [variable_names(Names)]).
    |: p(X).
    Answer: read_term(p(1), [variable_names(['X'=1])]).
    """
    options_in(options, "read_term/2")
    text = _statement(cursor, context.database.operators)
    cursor.commit()  # a term with a syntax error is consumed too
    return _answered(context, text, options)


@reader("read(-Term)", "read(@Stream, -Term)")
def read(context: Context, cursor: Cursor) -> Term:
    """Term is the next one of the input, which ends with a period, or end_of_file. The user is
    asked for it at the prompt, and `--ask` reads standard input.

    cilog: ask read(X).
    |: likes(ann, tea).
    Answer: read(likes(ann, tea)).
    """
    text = _statement(cursor, context.database.operators)
    cursor.commit()
    return _parsed(context, text)[0]


def _term_and_text(
    context: Context, term: Term, text: Term, make: Callable[[str], Term]
) -> tuple[Term, Term]:
    if type(text) is Var:
        return term, make(write_term(term, context.database.operators, quoted=True))
    return _parsed(context, any_text(text, "reading a term", "its text"))[0], text


@builtin("term_to_atom(?Term:term, ?Atom:term)")
def term_to_atom(context: Context, term: Term, atom: Term) -> tuple[Term, Term]:
    """Atom, or String, is Term as `writeq` shows it. If it is given, it is read as Prolog.

    cilog: ask term_to_atom(T, 'p(1)') & term_string(T, S).
    Answer: term_to_atom(p(1), 'p(1)') & term_string(p(1), "p(1)").
    """
    return _term_and_text(context, term, atom, str)


term_string = also(
    term_to_atom,
    "term_string(?Term:term, ?String:term)",
    lambda context, term, string: _term_and_text(context, term, string, Text),
)


def _term_string_with(context: Context, term: Term, string: Term, options: Term) -> Term:
    if type(string) is Var:
        return term, Text(with_options(context, term, [("quoted", "true"), options])), options
    text = any_text(string, "term_string/3", "String")
    term, options = read_term_from_atom.function(context, text, options)
    return term, string, options


term_string_with = also(
    term_to_atom, "term_string(?Term:term, ?String:term, ?Options:term)", _term_string_with
)


@builtin("atom_to_term(+Atom:anytext, -Term, -Names)")
def atom_to_term(context: Context, text: str) -> tuple[Term, Term]:
    """Term is read from Atom, and Names pairs the names of its variables with them.

    cilog: ask atom_to_term('p(X)', p(1), Names).
    Answer: atom_to_term('p(X)', p(1), ['X'=1]).
    """
    term, names = _parsed(context, text)
    return term, _pairs(names)


@builtin("read_term_from_atom(+Atom:anytext, -Term, ?Options:term)")
def read_term_from_atom(context: Context, text: str, options: Term) -> tuple[Term, Term]:
    """Term is read from Atom, with the Options of `read_term`.

    cilog: ask read_term_from_atom('1+2', T, []).
    Answer: read_term_from_atom('1+2', 1+2, []).
    """
    options_in(options, "read_term_from_atom/3")
    return _answered(context, text, options)
