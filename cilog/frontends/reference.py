"""The reference page. `python -m cilog.frontends.reference` prints `docs/builtins.md`."""

import re
import sys
from collections.abc import Iterator
from itertools import groupby
from textwrap import indent

from cilog.engine.arithmetic import FUNCTIONS, MAX_DIGITS
from cilog.engine.builtin import PROTECTED
from cilog.library.arguments import MAX_ITEMS
from cilog.library.catalog import Documented
from cilog.standard import standard_library

MAX_SIGNATURES = 4  # of one name, that are all written out

INTRODUCTION = """\
# Builtins

These predicates exist before a program defines any. A program's own clauses for the same name and
arity replace one, except for {protected}.

| Mark | The argument |
|---|---|
| `+` | must have a value when the goal is reached |
| `-` | is a result |
| `?` | can be given or found |
| `@` | is looked at and never bound |
| `:` | is a goal |

A signature that ends in `//` is a grammar's nonterminal. A builtin that would make a list, term or
atom of over {items:,} items stops the query.

At the prompt, `help NAME.` shows a predicate with an example. That lists every answer, and `No.`
means that there is none.

{contents}

This page is made by `python -m cilog.frontends.reference > docs/builtins.md`.
"""

ARITHMETIC = """\
## Arithmetic functions

`is` and the comparisons of numbers evaluate these.

| Arguments | Functions |
|---|---|
{rows}

- `/` gives an integer when integers divide exactly: `9/3` is 3 and `9/2` is 4.5.
- `//` rounds towards zero, and `rem` is its remainder. `div` rounds down, and `mod` is its
  remainder: `-9//2` is -4, and `-9 mod 4` is 3.
- `round` and `integer` round a half away from zero. `log(B, X)` is the logarithm of X to base B.
- `random(N)` is an integer from 0 to N-1, and `random_float` a float from 0 up to 1.
- An integer can have up to {digits:,} digits. A larger product, power or shift stops the query.
- Division by zero, a float that overflows and an undefined result are errors. `inf` can be
  compared and calculated with. `nan` can only be compared. There are no rationals.
"""


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _function_rows() -> Iterator[str]:
    for label, arity, integers_only in (
        ("none", 0, False),
        ("a number", 1, False),
        ("two numbers", 2, False),
        ("an integer", 1, True),
        ("two integers", 2, True),
        ("three integers", 3, True),
    ):
        names = [
            function.name
            for function in FUNCTIONS.values()
            if (function.arity, function.integers_only) == (arity, integers_only)
        ]
        yield f"| {label} | {_listed(names)} |"


def _item(entries: list[Documented]) -> str:
    """Return the list item for predicates that share one description."""
    description = entries[0].text.partition("\n\ncilog: ")[0]
    signatures = [entry.signature for entry in entries]
    if len(entries) > MAX_SIGNATURES and len({entry.key[0] for entry in entries}) == 1:
        heading = f"{_listed(signatures[:2])} and so on, to arity {entries[-1].key[1]}"
    else:
        heading = _listed(signatures)
    return f"- {heading}  \n{indent(description, '  ')}\n"


def _section(topic: str, entries: list[Documented]) -> str:
    library = entries[0].library
    needs = f"These exist only after `:- use_module(library({library})).`\n\n" if library else ""
    items = (_item(list(alike)) for _, alike in groupby(entries, lambda entry: entry.text))
    return f"## {topic}\n\n{needs}{''.join(items)}"


def _link(topic: str) -> str:
    return f"[{topic}](#{re.sub(r'[^a-z0-9 _-]', '', topic.lower()).replace(' ', '-')})"


def reference_page() -> str:
    """Return the page, in Markdown."""
    by_topic = groupby(standard_library().documentation(), lambda entry: entry.topic)
    sections = {topic: _section(topic, list(entries)) for topic, entries in by_topic}
    protected = _listed([f"{name}/{arity}" for name, arity in sorted(PROTECTED)])
    contents = " ·\n".join(map(_link, [*sections, "Arithmetic functions"]))
    blocks = [INTRODUCTION.format(protected=protected, items=MAX_ITEMS, contents=contents)]
    blocks += sections.values()
    blocks.append(ARITHMETIC.format(rows="\n".join(_function_rows()), digits=MAX_DIGITS))
    return "\n".join(blocks)


if __name__ == "__main__":
    sys.stdout.write(reference_page())
