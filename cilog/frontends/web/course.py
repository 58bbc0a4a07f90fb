"""An instructor's own programs and checks, as a site holds them."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cilog.errors import Diagnostic, ProgramError
from cilog.frontends.grading.checks_file import read_checks
from cilog.frontends.grading.intake import Submission
from cilog.syntax.files import read_source


class Exercise(NamedTuple):
    program: Path  # that a student starts from
    checks: Path
    needs: Sequence[Path] = ()  # what the checks load, which the menu does not show


def course_files(
    programs: Sequence[Path], exercises: Sequence[Exercise]
) -> list[dict[str, object]]:
    """Return the manifest's entry for each program. Nothing is published that was not named."""
    shown = _texts([*(exercise.program for exercise in exercises), *programs])
    checks: dict[str, object] = {}
    for exercise in exercises:
        if exercise.program.name in checks:
            raise _refusal(f"{exercise.program.name} is in two exercises", "Join their checks.")
        files = _texts([exercise.checks, *exercise.needs, *programs])
        _try_checks(exercise, files)
        checks[exercise.program.name] = {"name": exercise.checks.name, "files": files}
    return [
        {"name": name, "text": text, "checks": checks.get(name)} for name, text in shown.items()
    ]


def _texts(paths: Sequence[Path]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for path in paths:
        text = read_source(path, str(path)).text
        if texts.setdefault(path.name, text) != text:
            raise _refusal(f"two of the course's files are called {path.name}", "Rename one.")
    return texts


def _try_checks(exercise: Exercise, files: dict[str, str]) -> None:
    """Read the checks as the page will: with only these files beside them."""
    with TemporaryDirectory() as scratch:
        for name, text in files.items():
            Path(scratch, name).write_text(text, encoding="utf-8")
        starter = Submission(exercise.program, exercise.program.name)
        try:
            read_checks(Path(scratch, exercise.checks.name), [starter])
        except ProgramError as error:
            found = str(error).replace(str(Path(scratch, "x"))[:-1], "")
            repair = "If they load other files, name those after the checks. A site has no folders."
            raise _refusal(
                f"the page could not read {exercise.checks}", f"{found}\n{repair}"
            ) from None


def _refusal(message: str, repair: str) -> ProgramError:
    return ProgramError(Diagnostic(message, repair=repair))
