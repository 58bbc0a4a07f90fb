"""Keeps Python's cycle collector out of work that makes many objects and no cycles to free."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

MANY_OBJECTS = 10_000


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause Python's cycle collector, which can triple the time of a search."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            if gc.get_count()[0] > MANY_OBJECTS and not gc.get_freeze_count():
                # This pair ages the new objects at no cost, so that they are not all scanned now.
                gc.freeze()
                gc.unfreeze()
            gc.enable()
