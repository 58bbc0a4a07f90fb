"""Finds the file that a `load` names."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeAlias

from cilog import resources
from cilog.errors import Diagnostic, Position, ProgramError
from cilog.syntax.language import PROLOG_SUFFIXES

SUFFIXES = (".cil", *PROLOG_SUFFIXES, ".ail", ".ailog")
WORKING_FOLDER = Path()

# Given a path with links followed, says whether it may be loaded. Bundled programs always may.
Fence: TypeAlias = Callable[[Path], bool]


class ProgramFile(NamedTuple):
    path: Path  # absolute, with links followed
    name: str  # as messages show it
    cell: str | None = None  # the identity of a notebook's cell, whose path names no file

    @property
    def identity(self) -> str:
        """What a clause's origin records: the same however the file was named."""
        return self.cell or str(self.path)


def bundled_programs() -> dict[str, Path]:
    """Return the programs that come with the package, by name, topic by topic."""
    paths = sorted(resources.folder("programs").glob("*/*.*"))
    return {
        path.stem: path for path in paths if path.parent.name != "lib" and path.suffix in SUFFIXES
    }


def is_bundled(identity: str | None) -> bool:
    """Say whether a clause's file is one that comes with the package."""
    folder = resources.folder("programs").resolve()
    return identity is not None and Path(identity).is_relative_to(folder)


def is_cell(identity: str | None) -> bool:
    """Say whether a clause's file is a notebook's cell."""
    return identity is not None and identity.startswith("<cell")


def programs_in(folder: Path) -> list[str]:
    """Return the names by which the programs in a folder are loaded."""
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix in SUFFIXES)
    except (OSError, ValueError):
        return []
    return [path.name.removesuffix(".cil").removesuffix(".pl") for path in paths]


def locate(
    name: str,
    loading: ProgramFile | None = None,
    position: Position | None = None,
    folder: Path = WORKING_FOLDER,
    fence: Fence | None = None,
    is_prolog: bool = False,
) -> ProgramFile:
    """Look beside the loading file, then in the working folder, then among the bundled programs."""
    found = None
    suffixes = (*PROLOG_SUFFIXES, "", *SUFFIXES) if is_prolog else (SUFFIXES[0], "", *SUFFIXES)
    candidates = _candidates(name, loading, folder, [*dict.fromkeys(suffixes)])
    if fence:
        # A submission may have been written on a system that ignores the case of a file's name.
        candidates = chain(candidates, _in_any_case(name, loading, suffixes))
        candidates = (one for one in candidates if fence(one.path) or is_bundled(one.identity))
    for found in candidates:
        # A student's own dfs.cil may well begin with `load dfs.`
        if loading is None or found.path != loading.path:
            break
    if found is None and fence:
        # The same words whether or not the file exists, so that they tell nothing of the outside.
        message = f"there is no file called '{name}' in this submission"
        repair = "A submission can load only its own files and the bundled programs."
        raise ProgramError(Diagnostic(message, position, repair))
    if found is None:
        raise ProgramError(_not_found(name, loading, position, folder))
    return found


def folder_called(name: str, working: Path, position: Position) -> Path:
    """Return the folder that `cd` names, starting from the working one."""
    with suppress(OSError, ValueError, RuntimeError):  # a name that no folder could have
        for spelling in (name, name.replace("\\", "/")):
            if (folder := working / Path(spelling).expanduser()).is_dir():
                return folder.resolve()
    repair = f"Looked in {working.resolve()}."
    raise ProgramError(Diagnostic(f"there is no folder called '{name}'", position, repair))


def _candidates(
    name: str, loading: ProgramFile | None, working: Path, suffixes: list[str]
) -> Iterator[ProgramFile]:
    if loading and not is_bundled(loading.identity):
        for relative in _files_called(name, loading.path.parent, suffixes):
            shown = os.path.normpath(Path(loading.name).parent / relative)
            yield ProgramFile((loading.path.parent / relative).resolve(), shown)
    # A bundled program means its bundled neighbours, whatever the working folder holds.
    if not (loading and is_bundled(loading.identity)):
        for relative in _files_called(name, working, suffixes):
            yield ProgramFile((working / relative).resolve(), str(relative))
    if path := bundled_programs().get(name.removesuffix(".cil").removesuffix(".pl")):
        yield ProgramFile(path.resolve(), path.name)


def _in_any_case(
    name: str, loading: ProgramFile | None, suffixes: Iterable[str]
) -> Iterator[ProgramFile]:
    wanted = Path(name.replace("\\", "/"))
    spellings = {(wanted.name + suffix).lower() for suffix in suffixes}
    with suppress(OSError, ValueError):  # a name that no folder could have
        for path in sorted((loading.path.parent / wanted.parent).iterdir()) if loading else ():
            if loading and path.name.lower() in spellings and path.is_file():
                shown = os.path.normpath(Path(loading.name).parent / wanted.parent / path.name)
                yield ProgramFile(path.resolve(), shown)


def _files_called(name: str, folder: Path, suffixes: list[str]) -> Iterator[Path]:
    for spelling in dict.fromkeys((name, name.replace("\\", "/"))):
        for suffix in suffixes:
            try:
                path = Path(spelling + suffix).expanduser()
                exists = (folder / path).is_file()
            except (OSError, ValueError, RuntimeError):  # a name that no file could have
                continue
            if exists:
                yield path


def _not_found(
    name: str, loading: ProgramFile | None, position: Position | None, working: Path
) -> Diagnostic:
    from difflib import get_close_matches

    wanted = Path(name.replace("\\", "/"))
    with suppress(OSError):  # a name that no folder could have
        if wanted.name and (working / wanted).is_dir():
            message = f"{name} is a folder, not a program"
            return Diagnostic(message, position, "Name a file inside it.")
    known = [*bundled_programs()]
    for folder in [working, *([loading.path.parent] if loading else [])]:
        known += [(wanted.parent / one).as_posix() for one in programs_in(folder / wanted.parent)]
    if near := get_close_matches(wanted.as_posix().removesuffix(".cil"), known, 1, 0.7):
        repair = f"Did you mean '{near[0]}'?"
    else:
        beside = f"beside {loading.name}, " if loading else ""
        repair = f"Looked {beside}in {working.resolve()} and among the bundled programs."
    return Diagnostic(f"there is no file called '{name}'", position, repair)
