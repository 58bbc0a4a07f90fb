"""Colours for what is typed and what is said.

Half-typed text does not parse, so it is coloured by the look of each token, not by the grammar.
"""

import re
from collections.abc import Callable, Iterator
from typing import TextIO

from prompt_toolkit import print_formatted_text
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import FormattedText, StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style

from cilog.session.messages import Kind

# The terminal's own named colours, which suit its background, light or dark.
STYLE = Style.from_dict(
    {
        "prompt": "bold",
        "command": "ansiblue bold",
        "variable": "ansicyan",
        "number": "ansimagenta",
        "quoted": "ansigreen",
        "connective": "bold",
        "comment": "ansibrightblack",
        "answer": "ansigreen",
        "error": "ansired",
        "warning": "ansiyellow",
        "hint": "ansicyan",
    }
)
COLOURED_KINDS = (Kind.ANSWER, Kind.ERROR, Kind.WARNING, Kind.HINT)

TOKEN = re.compile(
    r"""
      (?P<comment>    %.* | /\* )
    | (?P<number>     0'(?:\\.|''|.) | \d\w* (?:\.\d\w*)? )
    | (?P<quoted>     '(?:\\.|[^'\\\n])*'? | "(?:\\.|[^"\\\n])*"? )
    | (?P<word>       \w+ )
    | (?P<connective> <- | [&~] )
    | (?P<end>        (?<![.=]) \. (?=\s|%|\Z) )
    | (?P<space>      \s+ )
    | (?P<other>      . )
    """,
    re.VERBOSE,
)
COMMENT_MARK = re.compile(r"/\*|\*/")


def tokens(text: str) -> Iterator[tuple[str, str]]:
    """Cut text into pieces, each with the name of its style."""
    offset, starts_statement = 0, True
    while match := TOKEN.match(text, offset):
        style, end = match.lastgroup or "other", match.end()
        if match[0] == "/*":
            end = _end_of_comment(text, offset)
        elif style == "word" and (text[offset].isupper() or text[offset] == "_"):
            style = "variable"
        elif style == "word" and starts_statement and not text.startswith("(", end):
            style = "command"
        yield style, text[offset:end]
        if style not in ("space", "comment"):
            starts_statement = style == "end"
        offset = end


def _end_of_comment(text: str, start: int) -> int:
    depth = 0
    for mark in COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return len(text)


class CilogLexer(Lexer):
    """Gives prompt_toolkit the styles of each line."""

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        lines = list(split_lines([(f"class:{s}", text) for s, text in tokens(document.text)]))
        return lambda number: lines[number] if number < len(lines) else []


def write_coloured(stream: TextIO, text: str, kind: Kind) -> None:
    """Write a message; on a terminal, its first line gets the colour of its kind."""
    if kind in COLOURED_KINDS and stream.isatty():
        first, newline, rest = text.partition("\n")
        coloured = FormattedText([(f"class:{kind.value}", first)])
        print_formatted_text(coloured, end="", file=stream, style=STYLE)
        text = newline + rest
    stream.write(text)
