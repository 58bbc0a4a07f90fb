"""Goals that never hold."""

from cilog.library.declare import builtin


@builtin("fail")
def fail() -> bool:
    """Never holds.

    cilog: ask fail.
    No.
    """
    return False


@builtin("false")
def false() -> bool:
    """Never holds, unless the program has clauses of its own for `false`.

    cilog: ask false.
    No.
    """
    return False
