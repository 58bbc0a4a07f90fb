"""Keeps the latest runs that were shown, and writes them to files as pictures."""

from __future__ import annotations

import errno
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cilog.errors import Diagnostic, ProgramError
from cilog.session.locate import WORKING_FOLDER
from cilog.session.workspace import Workspace

if TYPE_CHECKING:
    from cilog.pictures.scene import Scene

OTHER_ENDINGS = (".pdf", ".png", ".jpg", ".jpeg", ".gif", ".eps", ".ps")
MAX_RUNS = 4  # side by side
MAX_STILLS = 4  # of one run's scenes


class Format(Enum):
    """A kind of picture, by the extensions of its files."""

    SVG = (".svg",)
    HTML = (".html", ".htm")
    DOT = (".dot", ".gv")
    TIKZ = (".tex", ".tikz")
    TABLE = (".md", ".csv", ".tex")  # of the steps

    @classmethod
    def of(cls, name: str) -> Format | None:
        return next((form for form in cls if form.fits(name)), None)

    def fits(self, name: str) -> bool:
        return name.lower().endswith(self.value)


class Moment(NamedTuple):
    """What a still shows: the end of a run, the run after a step, or the problem alone."""

    step: int | None = None
    is_blank: bool = False


END = Moment()
STILLS = (Format.SVG, Format.TIKZ)


class ShownRun:
    """A run so far, and the programs that were loaded when it began."""

    def __init__(self, programs: list[str], is_current: Callable[[], bool]) -> None:
        self.programs = programs
        self.is_current = is_current  # whether the clauses are still those that it ran on
        self.scenes: Sequence[Scene] = ()

    def update(self, scenes: Sequence[Scene]) -> None:
        """Keep the scenes, unless there are none: "No more answers" leaves the last proof."""
        self.scenes = scenes or self.scenes


class RecentRuns:
    """`graphviz` is set by a front end that can run it."""

    def __init__(self) -> None:
        self.runs: list[ShownRun] = []
        self.graphviz: Callable[[str], str | None] | None = None

    def begin(self, workspace: Workspace) -> ShownRun:
        """Make room for another run."""
        names, entries = (
            [Path(f.name).stem for f, _ in workspace.files],
            [*workspace.database.entries],
        )
        shown = ShownRun(names, lambda: entries == [*workspace.database.entries])
        self.runs = [*self.runs, shown][-MAX_RUNS:]
        return shown

    def write(
        self,
        name: str,
        form: Format,
        count: int,
        folder: Path = WORKING_FOLDER,
        moment: Moment = END,
    ) -> None:
        """Draw the last so many runs in a file. Raise ProgramError if that cannot be done."""
        from cilog import saving

        runs = _told_apart(self.runs[-count:])
        if not runs or not all(runs):
            repair = "A query needs a search or an answer to have a picture."
            raise _refusal(f"there is nothing to draw, so {name} was not written", repair)
        check_writable(name, form, folder)
        if moment.is_blank and not all(run.is_current() for run in self.runs[-count:]):
            message = "the clauses have changed since the run, so its problem cannot be drawn"
            raise _refusal(message, "Show the query again.")
        most = max(len(scene.steps) for run in runs for scene in run)
        if moment.step is not None and moment.step > most:
            message = f"there is no step {moment.step:,}, so {name} was not written"
            raise _refusal(message, f"The last step is {most:,}.")
        picture = self._picture(runs, name, form, moment).encode()
        with _reporting(name):
            saving.save(folder / name, picture)

    def _picture(self, runs: list[list[Scene]], name: str, form: Format, moment: Moment) -> str:
        from cilog.pictures.blanks import blank
        from cilog.pictures.formats import dot, html, svg
        from cilog.pictures.tikz import tikz
        from cilog.pictures.traces import trace_tables

        if form is Format.HTML:
            return html(*runs, graphviz=self.graphviz)
        if form is Format.TABLE:
            language = {".tex": "latex", ".csv": "csv"}.get(Path(name).suffix.lower(), "markdown")
            return trace_tables([scene for run in runs for scene in run], language)
        scenes = [scene for run in runs for scene in _first_of(run)]
        if form is Format.DOT:
            return dot(*scenes)
        scenes = [*map(blank, scenes)] if moment.is_blank else scenes
        still = tikz if form is Format.TIKZ else svg
        return still(*scenes, steps=moment.step, graphviz=self.graphviz)


def check_writable(name: str, form: Format, folder: Path = WORKING_FOLDER) -> None:
    """Raise ProgramError if a picture could not be written here. It leaves no trace."""
    from cilog import saving

    path = folder / name
    if (Format.of(name) and not form.fits(name)) or name.lower().endswith(OTHER_ENDINGS):
        message = f"{name} would hold {form.name}, but its ending names another format"
        raise _refusal(message, f"Choose a name that ends in {form.value[0]}.")
    with _reporting(name):
        if path.is_file() and path.stat().st_size and not form.fits(name):
            repair = f"Choose a name that ends in {form.value[0]}."
            raise _refusal(f"{name} exists, and a picture would replace it", repair)
        saving.check_writable(path)


def _told_apart(runs: Sequence[ShownRun]) -> list[list[Scene]]:
    """Where runs have the same title, add to each the program that sets it apart."""
    named = []
    for run in runs:
        titles = [scene.title for scene in run.scenes[:1]]
        twins = [r for r in runs if titles == [scene.title for scene in r.scenes[:1]]]
        others = [twin.programs for twin in twins if twin.programs != run.programs]
        own = [name for name in run.programs if not all(name in other for other in others)]
        suffix = f", with {(own or run.programs)[-1]}" if others and run.programs else ""
        named.append([replace(scene, title=scene.title + suffix) for scene in run.scenes])
    return named


def _first_of(scenes: list[Scene]) -> list[Scene]:
    if len(scenes) <= MAX_STILLS:
        return scenes
    last = scenes[MAX_STILLS - 1]
    note = f"{last.note} Only the first {MAX_STILLS} of {len(scenes):,} searches are drawn."
    return [*scenes[: MAX_STILLS - 1], replace(last, note=note.strip())]


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        message = f"{name} cannot be written, as its folder does not exist"
        raise _refusal(message, "Make the folder, or choose another.") from None
    except (OSError, ValueError) as error:
        reason = str(getattr(error, "strerror", None) or error).lower()
        is_full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        repair = "Make room for it. Any old file is kept." if is_full else "Choose another name."
        raise _refusal(f"{name} cannot be written: {reason}", repair) from None


def _refusal(message: str, repair: str) -> ProgramError:
    return ProgramError(Diagnostic(message, repair=repair))
