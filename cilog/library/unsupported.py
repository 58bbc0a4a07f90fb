"""SWI-Prolog's predicates that we lack or refuse. Calling one is an error, never a No."""

import re
from functools import cache
from typing import NoReturn

from cilog import resources
from cilog.engine.builtin import Builtin
from cilog.errors import GoalError
from cilog.terms.model import Key

# Those that would reach a file, another program or the network.
_REFUSED = r"""(?x)
    open|close|append|see|seen|seeing|tell|told|telling|seek|protocola?|qcompile|qsave_\w+
    |shell|edit|make|cd|ls|pwd|chdir|rm|mv|chmod|exec|fork|kill|pipe|unix|git|(g?z)open
    |(get|set|unset)env|\w*foreign\w*|\w*shared_object\w*
    |(process|tcp|udp|unix|http|www|zip|zipper)_\w+|(\w+_)?(files?|directory)(_\w+)?"""
_OF_CLPFD = (
    r"automaton/[38]|global_cardinality/3|(fd_degree|fd_set|in_set|empty_interval)/2"
    r"|(fdset_\w+|(is|empty|list_to|range_to)_fdset)/[1-4]"
)


class _Lacking(GoalError):
    """SWI-Prolog would have run the goal, so a handler that caught this could give a false No."""

    is_catchable = False


@cache
def _swi_predicates() -> str:
    path = resources.folder("programs") / "lib" / "swi_predicates.txt"
    return path.read_text(encoding="utf-8")


def is_swi_predicate(key: Key) -> bool:
    """Say whether SWI-Prolog has this predicate without an import, or in library(clpfd)."""
    if re.fullmatch(_OF_CLPFD, f"{key[0]}/{key[1]}"):
        return True
    return f"\n{key[0]}/{key[1]}\n" in _swi_predicates() or is_iso_predicate(key)


def is_iso_predicate(key: Key) -> bool:
    """Say whether the ISO standard defines this predicate."""
    return f"\n{key[0]}/{key[1]} iso\n" in _swi_predicates()


def swi_libraries() -> list[str]:
    """Return the libraries that can be imported: a call of what we lack from one is an error."""
    return re.findall(r"^library\((.*)\)$", _swi_predicates(), re.MULTILINE)


def unsupported(key: Key) -> Builtin:
    """Return a builtin that raises the error for one of SWI-Prolog's predicates."""
    name, arity = key
    indicator = ("/", name, arity)

    def refuse(*_: object) -> NoReturn:
        if re.fullmatch(_REFUSED, name):
            raise GoalError(
                f"{name}/{arity} is refused: a program cannot reach a file, shell or network",
                "Keep data as facts. read/1 asks the user, and with_output_to/2 collects output.",
                formal=("permission_error", "call", "sandboxed", indicator),
            )
        raise _Lacking(
            f"{name}/{arity} is one of SWI-Prolog's predicates, but CILog does not have it",
            'A program can define it. Type "help builtins." for those that there are.',
        )

    return Builtin(key, refuse, (), (), uses_context=True)
