"""The workloads. Each defines `bench`, which succeeds only if its result is right."""

from collections.abc import Callable
from pathlib import Path

FOLDER = Path(__file__).parent / "workloads"
WORKLOADS = sorted(path.stem for path in FOLDER.glob("*.cil"))
NEEDS_DELAY = {"csp"}  # its `\=` goals are called before they can be decided


def edges(count: int = 100_000) -> str:
    """Return e/2 facts that pair each number below `count` with another, one to one."""
    return "".join(f"e({n},{successor(n, count)}).\n" for n in range(count))


def successor(number: int, count: int) -> int:
    """Return the number that `edges` pairs with this one."""
    return (number * 7919 + 13) % count


def binary_tree(size: int = 2047) -> str:
    """Return the neighbors/2 facts of a complete binary tree."""
    return "".join(
        f"neighbors(n{n},[{f'n{2 * n},n{2 * n + 1}' if 2 * n < size else ''}]).\n"
        for n in range(1, size + 1)
    )


GENERATED: dict[str, Callable[[], str]] = {"join": edges, "psearch": binary_tree}


def workload(name: str) -> str:
    """Return a workload's whole text, with the facts that are too many to store."""
    rules = (FOLDER / f"{name}.cil").read_text(encoding="utf-8")
    return rules + GENERATED[name]() if name in GENERATED else rules
