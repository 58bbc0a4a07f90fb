"""Which text of each file the knowledge base holds, so that the page can say if it is loaded."""

from collections import Counter
from pathlib import PurePath

from cilog.engine.database import Entry
from cilog.errors import Source
from cilog.session.workspace import Workspace
from cilog.terms.clause import Clause


class LoadedFiles:
    """Follows a workspace from one command to the next."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._generation: int | None = None
        self._named = workspace.files
        # For each file's name, the text last loaded and the most entries that it has given.
        self._seen: dict[str, tuple[Source, int]] = {}
        self._news: list[dict[str, str]] | None = None

    def news(self) -> list[dict[str, str]] | None:
        """Return each file's name, text and standing, or None if they were returned already."""
        news, self._news = self._news, None
        return news

    def update(self) -> None:
        """Take in what a command did, while the files are still as it saw them."""
        database, named = self._workspace.database, self._workspace.files
        if self._generation == database.generation and self._named is named:
            return
        for entry in named:  # a file may hold nothing but commands
            if not any(entry is old for old in self._named) and (file := entry[0]).path.is_file():
                text = file.path.read_text(encoding="utf-8", errors="replace")
                self._seen[file.path.name] = Source(file.name, text), 0
        self._generation, self._named = database.generation, named
        counts = Counter(filter(None, map(_source_of, database.entries)))
        held: Counter[str] = Counter()
        for source, count in counts.items():
            held[PurePath(source.name).name] += count
        for source in counts:
            name = PurePath(source.name).name
            old, most = self._seen.get(name, (source, 0))
            self._seen[name] = source, max(held[name], most if old.text == source.text else 0)
        by_name = {file.path.name for file, _ in named}
        self._seen = {
            name: one for name, one in self._seen.items() if held[name] or name in by_name
        }
        self._news = [
            {
                "name": name,
                "text": source.text,
                "standing": _standing(held[name], most, name in by_name),
            }
            for name, (source, most) in self._seen.items()
        ]


def _source_of(entry: Entry) -> Source | None:
    if entry.origin.file is None:
        return None
    if isinstance(entry, Clause):
        return entry.source
    return entry.position.source if entry.position else None


def _standing(held: int, most: int, is_named: bool) -> str:
    if held < most:
        return "partial" if held else "replaced"
    return "whole" if is_named else "required"
