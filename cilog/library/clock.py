"""Clocks. A replay of a query is given the times that its live run read."""

import time

from cilog.engine.arithmetic import cpu_time, wall_time
from cilog.engine.run import Context
from cilog.library.arguments import refusal
from cilog.library.declare import builtin
from cilog.terms.model import Float, Term, make_list

STARTED = time.time() - time.process_time()


@builtin("get_time(-Seconds:number)")
def get_time(context: Context) -> float:
    """Seconds have passed since the start of 1970.

    cilog: ask get_time(T) & T < 0.
    No.
    """
    return wall_time(context)


@builtin("statistics(+Key:atom, -Value)")
def statistics(context: Context, key: str) -> Term:
    """For the Key cputime, Value is seconds of processor time. For runtime and walltime it is
    `[Total, SinceLastAsked]` in milliseconds. For inferences it estimates the steps taken.

    cilog: ask statistics(runtime, [Total, _]) & Total < 0.
    No.
    """
    if key in ("cputime", "process_cputime"):
        return Float(cpu_time(context))
    if key == "inferences":
        return next(context.call_once(key, lambda: iter([context.bound.work])))
    if key not in READINGS:
        need = f"statistics/2 needs cputime, inferences, {', '.join(READINGS)} as Key"
        raise refusal(key, need, domain="statistics_key")
    latest = context.log.store.kept.setdefault(Readings, Readings())
    return next(context.call_once(key, lambda: iter([latest.take(key)])))


READINGS = {
    "runtime": lambda: int(time.process_time() * 1000),
    "walltime": lambda: int((time.time() - STARTED) * 1000),
    "real_time": lambda: int(time.time()),
}


class Readings(dict[str, int]):
    """The last reading of each clock."""

    def take(self, key: str) -> Term:
        """Return a clock's reading, and how far it has gone since the last."""
        now = READINGS[key]()
        since, self[key] = now - self.get(key, 0), now
        return make_list([now, since])
