"""A constraint given by a relation of any arity, and the search for its values' supports."""

from collections.abc import Sequence
from itertools import product

from cilog.subjects.csp.problem import Constraint
from cilog.subjects.csp.tables import Table, members


class Nary:
    """A constraint over numbered variables. `scope` has each of its `arguments` once."""

    def __init__(self, constraint: Constraint, arguments: Sequence[int], table: Table) -> None:
        self.constraint = constraint
        *front, last = arguments
        self.scope = [*dict.fromkeys(variable for variable in front if variable != last), last]
        self._table = table
        # Where a variable repeats: the place in `scope` of each argument but the last.
        repeats = len(self.scope) < len(arguments)
        self._places = [self.scope.index(variable) for variable in front] if repeats else None

    def supported(self, domains: Sequence[int]) -> list[int]:
        """Given the domains of `scope`, return the values of each that are in some true tuple."""
        *fronts, last = domains
        choices = [members(domain) for domain in fronts]
        found = [0] * len(domains)
        for place, numbers in enumerate(choices):
            if len(numbers) > 1:
                for number in numbers:
                    if not found[place] >> number & 1:
                        choices[place] = [number]
                        self._find_support(choices, last, found)
                if not found[place]:
                    return found
                choices[place] = members(found[place])
        while (unsupported := last & ~found[-1]) and self._find_support(
            choices, unsupported, found
        ):
            pass
        return found

    def _find_support(self, choices: list[list[int]], last: int, found: list[int]) -> bool:
        """Look for one true tuple, and add its values to those found."""
        completions = self._table.completions if self._places is None else self._with_repeats
        for front in product(*choices):
            if ends := completions(front, last, True):
                for place, number in enumerate(front):
                    found[place] |= 1 << number
                found[-1] |= ends
                return True
        return False

    def _with_repeats(self, front: tuple[int, ...], candidates: int, one: bool = False) -> int:
        ends = 0
        for number in members(candidates):
            chosen = (*front, number)
            spread = tuple(chosen[place] for place in self._places or ())
            ends |= self._table.completions(spread, 1 << number)
            if ends and one:
                break
        return ends

    def allowed(self, place: int, domains: Sequence[int]) -> int:
        """Return the values at one place that agree with the one value at each of the others."""
        if place == len(domains) - 1:
            completions = self._table.completions if self._places is None else self._with_repeats
            return completions(tuple([d.bit_length() - 1 for d in domains[:-1]]), domains[-1])
        return self.supported(domains)[place]
