"""What programs that talk to a user at a terminal expect: prompts, keys, pauses and words."""

import re
import time

from cilog.engine.run import Context
from cilog.library.declare import also, builtin
from cilog.library.format import format_to
from cilog.library.reading import Cursor
from cilog.library.streams import check_input, output_of
from cilog.syntax.lexer import parse_number
from cilog.terms.model import Term, Text, make_list

MAX_NAP = 0.1  # seconds, after which a time limit has its chance
_WORD = re.compile(r"\d+(?:\.\d+)?(?!\w)|\w+|\S")


@builtin("ansi_format(@Attributes, @Format, @Arguments)")
def ansi_format(context: Context, attributes: Term, template: Term, arguments: Term) -> bool:
    """The same as `format/2`. The Attributes, such as colours, are ignored.

    cilog: ask ansi_format([bold], "~w~n", [hi]).
    hi
    Answer: ansi_format([bold], "~w~n", [hi]).
    """
    return format_to(context, "current_output", template, arguments) is not None


@builtin("line_position(@Stream, -Column)")
def line_position(context: Context, stream: Term) -> int:
    """Column characters have been written on the current line of Stream.

    cilog: ask line_position(user_output, N).
    Answer: line_position(user_output, 0).
    """
    return output_of(context, stream, "line_position/2").column


@builtin("prompt(-Old, @New)")
def prompt(new: Term) -> str:
    """These have no effect: the user is always asked for input with `|: `.

    cilog: ask prompt(Old, '> ') & prompt1('> ').
    Answer: prompt('|: ', '> ') & prompt1('> ').
    """
    return "|: "


prompt_once = also(prompt, "prompt1(@Prompt)", lambda text: True)


@builtin("sleep(+Seconds:number)")
def sleep(context: Context, seconds: float) -> bool:
    """Waits for some Seconds. A replay does not wait again.

    cilog: ask sleep(0.001).
    Answer: sleep(0.001).
    """
    end = time.monotonic() + min(seconds, 10**9)
    while not context.is_silent and (left := end - time.monotonic()) > 0:
        time.sleep(min(left, MAX_NAP))
    return True


@builtin("get_single_char(-Code)", many=True)
def get_single_char(context: Context) -> list[int]:
    """Code is that of the next key, or -1. A key must be followed by Enter, which is dropped.

    cilog: ask get_single_char(C) & get_single_char(D).
    |: y
    |: n
    Answer: get_single_char(121) & get_single_char(110).
    """
    cursor = Cursor(context)
    key = cursor.take(1)
    if key.strip("\n") and cursor.rest_of_line() == "\n":
        cursor.skip(1)
    cursor.commit()
    return [ord(key) if key else -1]


@builtin("readln(-Words)", many=True)
def readln(context: Context) -> list[Term]:
    """Words are the words, numbers and marks in the next line of input.

    cilog: ask readln(Words).
    |: Take 2 keys!
    Answer: readln(['Take', 2, keys, !]).
    """
    cursor = Cursor(context)
    line = cursor.take()
    cursor.commit()
    words = _WORD.findall(line)
    return [make_list([w if (number := parse_number(w)) is None else number for w in words])]


@builtin(
    "read_string(@Stream, +Separators:anytext, +Padding:anytext, -Separator, -String)", many=True
)
def read_string(
    context: Context, stream: Term, separators: str, padding: str
) -> list[tuple[int, Text]]:
    """String is the input before the next of the Separators, less any Padding at its ends.
    Separator is the code of the one that was found, or -1.

    cilog: ask read_string(user_input, ",", " ", Code, S).
    |: a b , c
    Answer: read_string(user_input, ",", " ", 44, "a b").
    """
    check_input(stream, "read_string/5")
    cursor, letters = Cursor(context), list[str]()
    while (letter := cursor.take(1)) and (
        letter in padding and not letters or letter not in separators
    ):
        if letters or letter not in padding:
            letters.append(letter)
    cursor.commit()
    return [(ord(letter) if letter else -1, Text("".join(letters).rstrip(padding)))]
