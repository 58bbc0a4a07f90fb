"""What is known of a relation so far. A set of values is an integer, with a bit for each value."""

from collections.abc import Callable, Sequence

from cilog.subjects.csp.problem import Value
from cilog.subjects.limits import Budget

MOST_DOMAINS_REMEMBERED = 20_000
WIDE = 1 << 200  # past this, taking off one bit at a time is slower than reading the digits


def members(bitset: int) -> list[int]:
    """Return the numbers of the values in a set, lowest first."""
    if bitset > WIDE and bitset.bit_count() > 20:
        return [number for number, digit in enumerate(bin(bitset)[:1:-1]) if digit == "1"]
    numbers = []
    while bitset:
        lowest = bitset & -bitset
        numbers.append(lowest.bit_length() - 1)
        bitset ^= lowest
    return numbers


class Table:
    """A relation's results. Each tuple is tested when it is first needed, and never again."""

    def __init__(self, holds: Callable[..., bool], values: Sequence[Value], clock: Budget) -> None:
        self._holds = holds
        self._values = values
        self._clock = clock
        # For each tuple less its last value: the last values tested, and those that passed.
        self._rows: dict[tuple[int, ...], tuple[int, int]] = {}

    def completions(self, front: tuple[int, ...], candidates: int, one: bool = False) -> int:
        """Return the candidates that can end a tuple; with `one`, at least one of them."""
        tested, passed = self._rows.get(front, (0, 0))
        untested = candidates & ~tested
        if untested and not (one and passed & candidates):
            self._clock.spend()
            values, holds = self._values, self._holds
            arguments = [values[number] for number in front]
            while untested:
                lowest = untested & -untested
                untested ^= lowest
                tested |= lowest
                if holds(*arguments, values[lowest.bit_length() - 1]):
                    passed |= lowest
                    if one:
                        break
            self._rows[front] = tested, passed
        return passed & candidates


class Supports:
    """One direction of a binary relation: the target's values that agree with a source value."""

    def __init__(self, table: Table, target_is_last: bool) -> None:
        self._table = table
        self._target_is_last = target_is_last
        # By the source's domain: the values not known to have support, and those known to lack it.
        self.known: dict[int, tuple[int, int]] = {}

    def supported(self, source: int, target: int) -> int:
        """Return the part of the target's domain that has support in the source's."""
        suspect, lacking = self.known.get(source, (-1, 0))
        if undecided := target & suspect & ~lacking:
            lacking |= self._unsupported(source, undecided)
            if len(self.known) == MOST_DOMAINS_REMEMBERED:
                self.known.clear()
            self.known[source] = suspect & ~undecided | lacking, lacking
        return target & ~lacking

    def _unsupported(self, source: int, target: int) -> int:
        completions = self._table.completions
        if self._target_is_last:
            for number in members(source):
                target ^= completions((number,), target)
                if not target:
                    break
        else:
            for number in members(target):
                if completions((number,), source, True):
                    target ^= 1 << number
        return target
