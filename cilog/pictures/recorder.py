"""Keeps the first events of a run, for a view to fold into scenes."""

from cilog.engine.protocol import Observer

MOST_EVENTS = 20_000
MOST_STEPS = 300  # that a view puts in its scenes, all told


class RecordFull(Exception):
    """Raised through the algorithm, so that it can be run again with nobody slowing it down."""


class Recorder:
    """The events of a query's latest attempt."""

    def __init__(self) -> None:
        self.events: list[object] = []
        self.is_full = False

    def new_observer(self) -> Observer:
        """Begin again, as a new attempt repeats the events of the one before."""
        self.events = []
        return self._record

    def _record(self, event: object) -> None:
        if len(self.events) == MOST_EVENTS:
            self.is_full = True
            raise RecordFull
        self.events.append(event)


def left_out(steps: int) -> str:
    """Return the note for a run of which only the first steps are shown."""
    shown = "step is" if steps == 1 else f"{steps:,} steps are"
    return f"Only the first {shown} shown. The rest of the run is left out."
