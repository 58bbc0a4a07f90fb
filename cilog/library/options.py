"""Reads a list of options, such as `[prune(cycles), cost(C)]`, by a table of those allowed."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from cilog.engine.arithmetic import Number, to_term
from cilog.library.arguments import Mode, Parameter, Reader, items_of, read_number, refusal
from cilog.terms.model import Term, Var, deref, is_callable, key_of, make_list


class Option(NamedTuple):
    """An option as users see it, such as `max_expanded(N)`. With no reader, it is a result.

    One written with no argument, such as `table`, is a flag whose value is True. The reader of
    one with several arguments is given the whole option. A result is a number, unless `is_term`.
    """

    usage: str
    read: Reader | None = None
    is_term: bool = False

    @property
    def arity(self) -> int:
        return self.usage.count("(") + self.usage.count(",")

    @property
    def name(self) -> str:
        return self.usage.partition("(")[0]


class Options:
    """What one call gave: the `values` of its settings, and the results that it asks for."""

    def __init__(
        self, values: Mapping[str, Any], items: list[Term], asked: Mapping[int, str]
    ) -> None:
        self.values = values
        self._items = items
        self._asked = asked  # by index in the list

    def get(self, name: str, default: Any = None) -> Any:
        return self.values.get(name, default)

    def with_defaults(self, defaults: Mapping[str, Any]) -> "Options":
        return Options({**defaults, **self.values}, self._items, self._asked)

    def asks_for(self, name: str) -> bool:
        return name in self._asked.values()

    def answered(self, **results: Number | Term) -> Term:
        """Return the list with its results filled in, for an `?Options:term` parameter."""
        items = list(self._items)
        for index, name in self._asked.items():
            items[index] = (name, to_term(results[name]))
        return make_list(items)


def read_options(term: Term, table: Collection[Option], predicate: str) -> Options:
    """Check a list of options against a table. A setting may be given only once."""
    items = items_of(term, predicate, "Options")
    values: dict[str, Any] = {}
    asked: dict[int, str] = {}
    for index, item in enumerate(items):
        option = _option_for(item, table, predicate)
        if option.name in values:
            raise refusal(term, f"{predicate} needs {option.name} only once among its options")
        if type(item) is str:
            values[option.name] = True
            continue
        parameter = Parameter(predicate, Mode.IN, f"the argument of {option.name}", None)
        argument = deref(item[1]) if option.arity == 1 else item
        if option.read:
            values[option.name] = option.read(parameter, argument)
        else:
            if type(argument) is not Var and not option.is_term:
                read_number(parameter, argument)
            asked[index] = option.name
    return Options(values, items, asked)


def one_of(*names: str) -> Reader:
    """Return the reader of an argument that must be one of these atoms."""

    def read(parameter: Parameter, term: Term) -> str:
        if type(term) is str and term in names:
            return term
        raise parameter.refuse(term, _either(names), did_you_mean(term, names))

    return read


def read_seconds(parameter: Parameter, term: Term) -> Number:
    seconds = read_number(parameter, term)
    if not seconds >= 0:
        raise parameter.refuse(term, "a number of seconds, 0 or more,")
    return min(seconds, 1e18)  # a clock cannot hold every integer


def did_you_mean(term: Term, usages: Collection[str]) -> str | None:
    """Suggest the usage, such as `depth(Plies)`, whose name is nearest a mistaken term's."""
    from difflib import get_close_matches

    if not is_callable(term):
        return None
    by_name = {usage.partition("(")[0]: usage for usage in usages}
    near = get_close_matches(key_of(term)[0], by_name, 1)
    return f"Did you mean {by_name[near[0]]}?" if near else None


def choices(term: Term, usages: Collection[str]) -> str:
    """Return the repair for a term that is none of the usages: the nearest, and all of them."""
    return "\n".join(filter(None, [did_you_mean(term, usages), f"Use {_either(usages)}."]))


def _option_for(item: Term, table: Collection[Option], predicate: str) -> Option:
    for option in table:
        if is_callable(item) and key_of(item) == (option.name, option.arity):
            return option
    repair = choices(item, [option.usage for option in table])
    raise refusal(item, f"{predicate} needs an option that it knows", repair)


def _either(names: Collection[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last
