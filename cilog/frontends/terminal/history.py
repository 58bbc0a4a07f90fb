"""What was typed before, kept from one run to the next."""

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from prompt_toolkit.history import FileHistory, History, InMemoryHistory

FILE_NAME = ".cilog_history"
HEADER = "# cilog history, version 1\n"
MOST_RECALLED = 1000


def open_history() -> History:
    """Return the history kept in the home folder, or one for this run if there is no home."""
    try:
        return SavedHistory(Path.home() / FILE_NAME)
    except RuntimeError:
        return InMemoryHistory()


class SavedHistory(FileHistory):
    """History in a file. If the file cannot be used, it still lasts for this run."""

    def load_history_strings(self) -> Iterable[str]:
        try:
            return list(islice(super().load_history_strings(), MOST_RECALLED))
        except OSError:
            return []

    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            path = Path(os.fsdecode(self.filename))
            if not path.exists():
                path.touch(mode=0o600)
                path.write_text(HEADER, encoding="utf-8")
            super().store_string(string)
