"""Finds the submissions in what the command is given: files, folders, patterns and zip files."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from shutil import copyfileobj
from tempfile import mkdtemp
from typing import NamedTuple

from cilog.errors import Diagnostic, ProgramError
from cilog.session.locate import SUFFIXES

MAX_UNPACKED_MEGABYTES = 500  # from one zip, with those inside it
MAX_UNPACKED_FILES = 50_000
MAX_INNER_SHARE = 10  # a student's own zip may take one part in this many of each
MAX_BYTES_SKIMMED = 200_000


class Submission(NamedTuple):
    """One student's file or folder."""

    path: Path
    name: str  # as it was given, which for one from a zip is not where it is
    fault: str | None = None  # why it could not be unpacked

    @property
    def title(self) -> str:
        """Its name in a report. A folder's ends in a slash, so 007/ is never read as a number."""
        is_folder = self.path.is_dir() and not self.name.lower().endswith(".zip")
        return Path(self.name).as_posix() + "/" * is_folder


def submissions_in(arguments: Sequence[Path], room: Path) -> tuple[list[Submission], list[str]]:
    """Return the submissions, and warnings. Zip files are unpacked in `room`.

    A zip holds the class, unless others are named with it: then each is one student's.
    """
    paths = [*dict.fromkeys(path for argument in arguments for path in _matches(argument))]
    is_class = sum(map(_is_zip, paths)) == 1
    submissions: list[Submission] = []
    warnings: list[str] = []
    for path in paths:
        if _is_zip(path) and is_class:
            submissions += _class_in(path, room, warnings)
        else:
            submissions.append(_submission(path, str(path), room, _Allowance()))
    return submissions, warnings


def _matches(argument: Path) -> list[Path]:
    """Expand a pattern, as the shells of Windows do not, and drop what macOS leaves about."""
    if os.path.lexists(argument):
        return [] if _is_litter(argument.name) else [argument]
    root = Path(argument.anchor)
    found = []
    with suppress(ValueError, OSError):  # a pattern that no path could match
        found = sorted(root.glob(str(argument.relative_to(root))))
    if matches := [path for path in found if not _is_hidden(path)]:
        return matches
    raise ProgramError(Diagnostic(f"there is no file or folder {argument}"))


def _is_litter(name: str) -> bool:
    return name.startswith("._") or name.lower() in ("__macosx", ".ds_store", "thumbs.db")


def _is_hidden(path: Path) -> bool:
    return path.name.startswith(".") or _is_litter(path.name)


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _is_program(path: Path) -> bool:
    """A student's own tests are no part of the program."""
    return path.suffix.lower() in SUFFIXES and path.suffix.lower() != ".plt" and path.is_file()


def _listing(folder: Path) -> list[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise ProgramError(Diagnostic(f"{folder} cannot be read: {error.strerror}")) from None
    return [path for path in paths if not _is_hidden(path)]


def programs_in(folder: Path) -> list[Path]:
    """Return the programs directly in a folder, in order of name."""
    return [path for path in _listing(folder) if _is_program(path)]


class _Allowance:
    """What may still be unpacked."""

    def __init__(self, share: int = 1) -> None:
        self.limits = MAX_UNPACKED_MEGABYTES // share, MAX_UNPACKED_FILES // share
        self.bytes, self.files = self.limits[0] << 20, self.limits[1]

    def spend(self, members: Sequence[zipfile.ZipInfo]) -> None:
        """zipfile never gives more than the size that a member declares."""
        size = sum(member.file_size for member in members)
        if size > self.bytes or len(members) > self.files:
            raise ValueError("it is over the limit of {:,} MB or {:,} files".format(*self.limits))
        self.bytes, self.files = self.bytes - size, self.files - len(members)


def _class_in(archive: Path, room: Path, warnings: list[str]) -> list[Submission]:
    allowance = _Allowance()
    top = _unpacked(archive, str(archive), room, [allowance])
    folder = _unwrapped(top)
    submissions = []
    for path in _listing(folder):
        name = str(archive / path.relative_to(top))
        if path.is_dir() or _is_program(path) or _is_zip(path):
            inner = _unwrapped(path) if path.is_dir() else path
            submissions.append(_submission(inner, name, room, allowance))
        else:
            warnings.append(f"{name} is not a program, a folder or a zip, so it is not marked")
    if not submissions:
        raise ProgramError(Diagnostic(f"there is no submission in {archive}"))
    return submissions


def _submission(path: Path, name: str, room: Path, allowance: _Allowance) -> Submission:
    """Return one student's work. A folder that holds only a zip stands for that zip."""
    inside = _listing(path) if path.is_dir() and os.access(path, os.R_OK) else []
    archive = inside[0] if len(inside) == 1 else path
    if not _is_zip(archive) or path.is_symlink() or archive.is_symlink():
        return Submission(path, name)
    try:
        allowances = [_Allowance(MAX_INNER_SHARE), allowance]
        return Submission(_unwrapped(_unpacked(archive, name, room, allowances)), name)
    except ProgramError as error:
        return Submission(path, name, error.diagnostics[0].message)


def _unwrapped(folder: Path) -> Path:
    """Go down through any folders that hold nothing but one other."""
    while len(inside := _listing(folder)) == 1 and inside[0].is_dir():
        folder = inside[0]
    return folder


def _unpacked(archive: Path, name: str, room: Path, allowances: Iterable[_Allowance]) -> Path:
    """Return a new folder with a zip's files, all as plain files, so that none can be a link."""
    folder = Path(mkdtemp(dir=room))
    try:
        with zipfile.ZipFile(archive) as opened:
            places = {member: _place_of(member.filename) for member in opened.infolist()}
            members = [one for one, parts in places.items() if not any(map(_is_litter, parts))]
            for allowance in allowances:
                allowance.spend(members)
            for member in members:
                target = folder.joinpath(*places[member])
                is_folder = member.filename.endswith(("/", "\\"))
                (target if is_folder else target.parent).mkdir(parents=True, exist_ok=True)
                if not is_folder:
                    with opened.open(member) as source, target.open("wb") as file:
                        copyfileobj(source, file)
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else error
        message = f"{name} cannot be unpacked: {cause}"
        raise ProgramError(Diagnostic(message, repair="Unpack it, and name its files.")) from None
    return folder


def _place_of(member: str) -> tuple[str, ...]:
    path = PurePosixPath(member.replace("\\", "/"))
    if path.is_absolute() or any(
        part == ".." or PureWindowsPath(part).drive for part in path.parts
    ):
        raise ValueError(f"{member!r} would be written outside its folder")
    return path.parts


def looks_like_a_class(folder: Path, names: Iterable[str], main_file: str | None) -> bool:
    """Say whether a folder holds several students' work. They all define the names asked for."""
    if not (folder.is_dir() and os.access(folder, os.R_OK)):
        return False
    if not (programs := programs_in(folder)):
        return sum(path.is_dir() or _is_zip(path) for path in _listing(folder)) > 1
    if main_file and Path(main_file).stem.lower() in (path.stem.lower() for path in programs):
        return False
    wanted = set(names)
    defined = [name for path in programs for name in wanted.intersection(_heads_in(path))]
    return len(defined) > len(set(defined))


def _heads_in(program: Path) -> Iterator[str]:
    """Yield the words that begin a line. This need not be exact, and must not be slow."""
    with suppress(OSError), program.open("rb") as file:
        text = file.read(MAX_BYTES_SKIMMED).decode(errors="ignore")
        yield from re.findall(r"^\ufeff?(\w+)", text, re.MULTILINE)
