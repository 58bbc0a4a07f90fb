"""Asks a knowledge base for text, on the compiler or on the interpreter."""

import re
import warnings
from io import StringIO
from itertools import count, islice

from cilog import CilogWarning, CutOffError, KnowledgeBase


class TooLong(Exception):
    """A search took more steps than its test allows."""


def kb_with(program, **settings):
    kb = KnowledgeBase(**{"output": StringIO()} | settings)
    with warnings.catch_warnings(action="ignore", category=CilogWarning):
        kb.tell(program)
    return kb


_PRINTER = kb_with("t(_).")


def interpreter(max_steps):
    """Return a depth-first strategy that raises TooLong. A class of frontier is interpreted."""
    steps = count(1)  # shared by the searches inside a search

    class Stack(list):
        def add(self, nodes):
            self.extend(reversed(nodes))

        def select(self):
            if next(steps) > max_steps:
                raise TooLong
            return self.pop() if self else None

    return Stack


def outcomes(kb, query, most=20, show=str):
    """Return the first answers, then "loop" or "cut off" if the bound ended the search."""
    found = []
    try:
        found.extend(map(show, islice(kb.ask(query), most)))
    except CutOffError as error:
        found.append("loop" if "in a loop" in str(error) else "cut off")
    return found


def printed(value):
    """Return a Python value as an answer prints it."""
    return str(next(_PRINTER.ask("t(X)", X=value)))[2:-1]


def values(kb, query):
    """Return what X is in each answer, as it is printed."""
    return [printed(answer["X"]) for answer in kb.ask(query)]


def variant(text):
    """Number the variables, so that texts which differ only in their names are equal."""
    numbers = {}

    def renamed(name):
        return f"_{numbers.setdefault(name.start() if name[0] == '_' else name[0], len(numbers))}"

    return re.sub(r"\b[A-Z_]\w*\b(?!\()", renamed, text)


def variant_of(answer):
    """Return all that an answer says, apart from the names of its variables."""
    bindings = variant(repr((list(answer.values()), answer.waiting)))
    return variant(str(answer)), bindings, frozenset(variant(repr(a)) for a in answer.assuming)
