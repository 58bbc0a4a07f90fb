"""`format/2`: directives, and column stops."""

import re
from string import ascii_lowercase, digits

from cilog.engine.arithmetic import evaluate, to_term
from cilog.engine.run import Context
from cilog.engine.streams import column_after
from cilog.errors import GoalError, LimitError
from cilog.library.arguments import any_text, character_of, check_length, is_nil, shown
from cilog.library.declare import also, builtin
from cilog.library.streams import Output, output_of, send
from cilog.library.strings import text_not_number
from cilog.library.writing import canonical, plain, portrayed, quoted, with_options, written_by
from cilog.syntax.literals import format_integer
from cilog.terms.model import Float, Term, Text, Var, deref, split_list
from cilog.terms.walk import identical

MAX_COUNT = 1_000_000  # of a column, a repetition or digits
MAX_RADIX_BITS = 100_000
COLUMN_WIDTH = 8
FLOAT_DIGITS = 6

_DIRECTIVE = re.compile(r"~(?P<count>[0-9]+|\*|`.)?:?(?P<letter>.?)|[^~]+", re.DOTALL)


class Line:
    """The text since the last column stop, with the places where it may be padded."""

    def __init__(self, column: int) -> None:
        self.finished: list[str] = []
        self.pending = [""]  # there is a fill point between each two of these
        self.fills: list[str] = []
        self.column = column
        self.last_stop = 0
        self._size = 0

    def _grow(self, characters: int) -> None:
        self._size += characters
        check_length(self._size, "format/2")

    def add(self, text: str) -> None:
        self._grow(len(text))
        self.pending[-1] += text
        self.column = column_after(self.column, text)
        if "\n" in text:
            self.finished += self.pending
            self.pending, self.fills, self.last_stop = [""], [], 0

    def add_fill(self, fill: str) -> None:
        self.fills.append(fill)
        self.pending.append("")

    def stop_at(self, column: int) -> None:
        """Share out the padding that is needed to reach a column; the last points get most."""
        if not self.fills:
            self.add_fill(" ")
        self._grow(padding := max(column - self.column, 0))
        share, extra = divmod(padding, len(self.fills))
        for number, fill in enumerate(self.fills):
            width = share + (number >= len(self.fills) - extra)
            self.finished += (self.pending[number], fill * width)
        self.finished.append(self.pending[-1])
        self.pending, self.fills = [""], []
        self.column = self.last_stop = max(column, self.column)

    def text(self) -> str:
        return "".join([*self.finished, *self.pending])


def _with_point(number: int, places: int, group: str = "") -> str:
    """Return an integer's digits with a point before the last few, and groups of three."""
    written = format_integer(abs(number)).rjust(places + 1, "0")
    whole, fraction = written[: len(written) - places], written[len(written) - places :]
    groups = [whole[max(end - 3, 0) : end] for end in range(len(whole), 0, -3)]
    return "-" * (number < 0) + group.join(reversed(groups)) + ("." + fraction if places else "")


def _in_radix(number: int, radix: int) -> str:
    if not 2 <= radix <= 36:
        formal = ("domain_error", "radix", radix)
        raise GoalError(f"~r needs a base from 2 to 36, but got {radix}", formal=formal)
    if number.bit_length() > MAX_RADIX_BITS:
        raise LimitError(f"~r was given an integer of over {MAX_RADIX_BITS:,} bits, the limit")
    written, rest = [], abs(number)
    while rest:
        rest, digit = divmod(rest, radix)
        written.append((digits + ascii_lowercase)[digit])
    return "-" * (number < 0) + ("".join(reversed(written)) or "0")


def _wrong_type(letter: str, term: Term, wanted: str) -> GoalError:
    message = f"format's ~{letter} needs {wanted}, but got {shown(term)}"
    return GoalError(message, "~w shows any term.", formal=("format_argument_type", letter, term))


class Formatter:
    """One call of `format`."""

    def __init__(self, context: Context, arguments: Term, output: Output) -> None:
        items, end = split_list(arguments)
        self._left = items[::-1] if is_nil(end) else [arguments]
        self._context = context
        self._output = output
        self._line = Line(output.column)

    def run(self, template: str) -> bool:
        """Write the text, as far as any error. Say whether every goal of a `~@` held."""
        try:
            for match in _DIRECTIVE.finditer(template):
                if match["letter"] is None:
                    self._line.add(match[0])
                elif not self._obey(match["letter"], self._count(match["count"])):
                    return False
        finally:
            self._output.write(self._line.text())
        if self._left:
            raise GoalError(
                f"format has no directive for the argument {shown(self._left[-1])}",
                "Add a ~w for it. To show one list, put it in another, as in [[a, b]].",
                formal=("format", "too many arguments"),
            )
        return True

    def _next(self) -> Term:
        if not self._left:
            raise GoalError(
                "format has more directives than arguments",
                "Give a list with an item for each directive. Write ~~ for a plain ~.",
                formal=("format", "not enough arguments"),
            )
        return self._left.pop()

    def _count(self, written: str | None) -> int | None:
        if written is None:
            return None
        if written[0] == "`":
            return ord(written[1])
        count = self._next() if written == "*" else int(written.lstrip("0")[:9] or "0")
        if type(count) is not int or count < 0:
            formal = ("format", "no or negative integer for `*' argument")
            raise GoalError(f"format's * needs a count, but got {shown(count)}", formal=formal)
        if count > MAX_COUNT:
            raise LimitError(f"format was given a column or count over {MAX_COUNT:,}, the limit")
        return count

    def _obey(self, letter: str, count: int | None) -> bool:
        line = self._line
        if letter == "t":
            line.add_fill(" " if count is None else character_of(count, "format's ~t"))
        elif letter == "|":
            line.stop_at(line.column if count is None else count)
        elif letter == "+":
            line.stop_at(line.last_stop + (COLUMN_WIDTH if count is None else count))
        elif letter == "@":
            written = written_by(self._context, self._next())
            line.add(written or "")
            return written is not None
        else:
            line.add(self._text(letter, count))
        return True

    def _text(self, letter: str, count: int | None) -> str:
        times = 1 if count is None else count
        match letter:
            case "w":
                return plain(self._context, self._next())
            case "p":
                return portrayed(self._context, self._next())
            case "q":
                return quoted(self._context, self._next())
            case "k":
                return canonical(self._context, self._next())
            case "W":
                return with_options(self._context, self._next(), self._next())
            case "a" | "s":
                return self._given_text(letter, self._next())
            case "c":
                if type(code := self._next()) is not int:
                    raise _wrong_type(letter, code, "the code of a character")
                return character_of(code, "format's ~c") * times
            case "d" | "D" | "I" | "r" | "R":
                return self._integer(letter, count)
            case "e" | "f" | "g":
                return self._float(letter, FLOAT_DIGITS if count is None else count)
            case "i":
                self._next()
                return ""
            case "n":
                return "\n" * times
            case "N":
                return "\n" if self._line.column else ""
            case "~":
                return "~"
        raise GoalError(
            f"format has no directive ~{letter}",
            "~w shows a term, ~n ends the line, and ~~ is a plain ~. See: help format/2.",
            formal=("existence_error", "format_character", letter or "\0"),
        )

    def _given_text(self, letter: str, term: Term) -> str:
        if letter == "s" and type(term) in (list, str, Text):
            return any_text(term, "format's ~s", "its argument")
        if letter == "a" and type(term) not in (Var, tuple, list):
            return plain(self._context, term)
        raise _wrong_type(letter, term, "an atom" if letter == "a" else "a string")

    def _integer(self, letter: str, count: int | None) -> str:
        number = evaluate(self._next(), self._context)
        if not isinstance(number, int):
            raise _wrong_type(letter, Float(number), "an integer")
        if letter in "rR":
            written = _in_radix(number, 8 if count is None else count)
            return written.upper() if letter == "R" else written
        if letter == "I":
            return _with_point(number, 0, "_")
        return _with_point(number, count or 0, "," if letter == "D" else "")

    def _float(self, letter: str, places: int) -> str:
        number = evaluate(self._next(), self._context)
        if letter == "f" and isinstance(number, int):
            return format_integer(number) + ("." + "0" * places if places else "")
        return f"{evaluate(('float', to_term(number))):.{places}{letter}}"


def format_to(context: Context, target: Term, template: Term, arguments: Term) -> Term | None:
    """Format to a stream or a sink. Return the term that stands for it, or None to fail."""
    text = text_not_number(template, "format/2", "Format")
    held: list[bool] = []

    def produce(output: Output) -> None:
        held.append(Formatter(context, arguments, output).run(text))

    result = send(context, target, produce, "format/3")
    return result if all(held) else None


@builtin("format(@Format, @Arguments)")
def format_with(context: Context, template: Term, arguments: Term) -> bool:
    """Shows Format, with each directive replaced by the next of the Arguments. Output is a stream,
    or atom(A), string(S), codes(L) or chars(L).

    `~w`, `~q`, `~p` and `~k` show a term as `write`, `writeq`, `print` and `write_canonical` do,
    and `~W` as `write_term` does. `~a` is an atom, `~s` a string, `~c` a character's code, `~d` an
    integer, `~D` one with commas, `~8r` one in a base, and `~2f`, `~e` and `~g` are floats. `~n`
    ends the line, `~N` does so unless it is empty, `~i` skips an argument, `~@` calls one, and `~~`
    is a tilde. `~20|` is a column stop and `~8+` is one after the last; the padding goes at each
    `~t`. A `*` takes the number from the arguments.

    cilog: ask format("~w~t~8|~2f~n", [pi, 3.14159]).
    pi      3.14
    Answer: format("~w~t~8|~2f~n", [pi, 3.14159]).
    """
    return format_to(context, "current_output", template, arguments) is not None


other_formats = [
    also(
        format_with,
        "format(@Format)",
        lambda context, template: format_with.function(context, template, "[]"),
    ),
    also(format_with, "format(?Output:term, @Format, @Arguments)", format_to),
]


@builtin("writef(+Format:anytext, +Arguments:list)")
def writef(context: Context, template: str, arguments: list[Term]) -> bool:
    r"""Shows Format, with each %w or %d replaced by an argument, and \\n or \\l by a newline.
    %8l, %8r and %8c put an argument at the left, right or centre of 8 columns.

    cilog: ask writef('%w!\n', [hi]).
    hi!
    Answer: writef('%w!\n', [hi]).
    """

    def expand(match: re.Match[str]) -> str:
        if match[0][0] == "\\":
            return {"n": "\n", "l": "\n", "r": "\r", "t": "\t"}.get(match[0][1], match[0][1])
        if not arguments:
            return match[0]
        term = arguments.pop(0)
        if match[0] == "%s":
            return any_text(term, "writef/2", "the argument of %s")
        text = (quoted if match[0] == "%p" else plain)(context, term)
        if match[1]:
            check_length(width := int(match[1]), "writef/2")
            room = width - len(text)
            before = {"l": 0, "r": room, "c": (room + 1) // 2}[match[2].lower()]
            return (" " * before + text).ljust(width)
        return text

    context.write(re.sub(r"%[wdps]|%([1-9]\d{0,9})([lrcLRC])|\\[nlrt\\%]", expand, template))
    return True


writef_alone = also(
    writef, "writef(+Format:anytext)", lambda context, text: writef.function(context, text, [])
)

PREFIXES = {"error": "ERROR: ", "warning": "Warning: ", "informational": "% ", "help": ""}


@builtin("print_message(+Kind, @Message)")
def print_message(context: Context, kind: Term, message: Term) -> bool:
    """Shows a Message on user_error, if its Kind is error, warning, informational or help. It is
    `format(Format, Arguments)` or any other term.

    cilog: ask print_message(silent, format("~w", [hi])).
    Answer: print_message(silent, format("~w", [hi])).
    """
    if type(kind) is str and kind in PREFIXES:
        if type(message) is not tuple or (message[0], len(message)) != ("format", 3):
            message = ("format", "~q", [message, "[]"])
        context.write_error(PREFIXES[kind])
        format_to(context, "user_error", deref(message[1]), deref(message[2]))
        context.write_error("\n")
    return True


@builtin("print_message_lines(@Stream, +Prefix:anytext, +Lines:list)")
def print_message_lines(context: Context, stream: Term, prefix: str, lines: list[Term]) -> bool:
    """Shows Lines, each after Prefix. An item is `Format-Arguments`, a Format, or `nl`.

    cilog: ask print_message_lines(user_output, '> ', ['~w'-[a], nl, b]).
    > a
    > b
    Answer: print_message_lines(user_output, '> ', ['~w'-[a], nl, b]).
    """
    write = output_of(context, stream, "print_message_lines/3").write
    write(prefix)
    for item in lines[:-1] if lines and identical(lines[-1], "nl") else lines:
        if type(item) is tuple and (item[0], len(item)) == ("-", 3):
            format_to(context, stream, deref(item[1]), deref(item[2]))
        elif type(item) is str and item == "nl":
            write("\n" + prefix)
        else:
            format_to(context, stream, item, "[]")
    write("\n")
    return True
