"""Dates and time stamps. There are no local time zones, so that results are the same everywhere."""

from datetime import datetime, timedelta

from cilog.errors import GoalError
from cilog.library.arguments import refusal, shown
from cilog.library.declare import builtin
from cilog.terms.clause import Language
from cilog.terms.model import Float, Term, Var, deref, has_functor

EPOCH = datetime(1970, 1, 1)


def _out_of_range(term: Term) -> GoalError:
    message = f"{shown(term)} is not in the years 1 to 9999"
    return GoalError(message, formal=("representation_error", "time"))


def _stamp(date: Term, predicate: str) -> float:
    """A field that is out of range carries into the next, as day 32 of January does."""
    if not (has_functor(date, "date", 3) or has_functor(date, "date", 9)):
        raise refusal(date, f"{predicate} needs date/3 or date/9", of_type="time")
    fields = [
        0 if type(one) is Var and n > 2 else one for n, one in enumerate(map(deref, date[1:8]))
    ]
    for place, field in enumerate(fields):
        if type(field) is not int and not (place == 5 and type(field) is Float):
            raise refusal(field, f"{predicate} needs integers in a date", of_type="integer")
    year, month, day, hour, minute, second, offset = [*fields, 0, 0, 0, 0][:7]
    second = second.value if type(second) is Float else second
    try:
        start = datetime(year + (month - 1) // 12, (month - 1) % 12 + 1, 1) - EPOCH
        return (start + timedelta(day - 1, second + offset, 0, 0, minute, hour)).total_seconds()
    except (ValueError, OverflowError):
        raise _out_of_range(date) from None


@builtin("date_time_stamp(+Date, -Seconds:number)", language=Language.PROLOG)
def date_time_stamp(date: Term) -> float:
    """Seconds have passed from the start of 1970 to Date, which is `date(Y, M, D)` or
    `date(Y, M, D, Hour, Minute, Second, SecondsWestOfUTC, Zone, IsSummer)`.

    cilog: ?- date_time_stamp(date(1970, 1, 2), S).
    Answer: date_time_stamp(date(1970, 1, 2), 86400.0).
    """
    return _stamp(date, "date_time_stamp/2")


@builtin("stamp_date_time(+Seconds:number, -Date, +Zone)", language=Language.PROLOG)
def stamp_date_time(seconds: float, zone: Term) -> Term:
    """Date is that many Seconds after the start of 1970. Zone is a number of seconds west of UTC,
    or 'UTC' or local, which are the same.

    cilog: ?- stamp_date_time(60, date(Y, _, _, _, M, _, _, _, _), 0).
    Answer: stamp_date_time(60, date(1970, 1, 1, 0, 1, 0.0, 0, -, -), 0).
    """
    if type(zone) is not int and not (type(zone) is str and zone in ("UTC", "local")):
        raise refusal(zone, "stamp_date_time/3 needs 'UTC', local or seconds", domain="timezone")
    names = (zone, "-", "-") if type(zone) is int else (0, "UTC", "-" if zone == "UTC" else "false")
    try:
        moment = EPOCH + timedelta(seconds=seconds // 1 - names[0])
    except (ValueError, OverflowError):
        raise _out_of_range(seconds if isinstance(seconds, int) else Float(seconds)) from None
    return ("date", *moment.timetuple()[:5], Float(moment.second + seconds % 1.0), *names)


@builtin("day_of_the_week(+Date, -Day)", language=Language.PROLOG)
def day_of_the_week(date: Term) -> int:
    """Day is from 1, if `date(Y, M, D)` is a Monday, to 7.

    cilog: ?- day_of_the_week(date(2000, 1, 1), D).
    Answer: day_of_the_week(date(2000, 1, 1), 6).
    """
    days = int(_stamp(date, "day_of_the_week/2") // timedelta(1).total_seconds())
    return (days + EPOCH.weekday()) % 7 + 1
