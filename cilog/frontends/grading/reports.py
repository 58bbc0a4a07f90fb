"""Marks as text, CSV and JUnit XML."""

from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from cilog.frontends.grading.checks import Check, Checks
from cilog.frontends.grading.marking import NOT_RUN, Marks
from cilog.frontends.grading.running import Result
from cilog.pictures.sheet import Cell, csv_line
from cilog.pictures.text import printable

REPORT_VERSION = 1


def counted(count: float, noun: str) -> str:
    """Return `1 check` or `2 checks`."""
    return f"{_number(count)} {noun}{'' if count == 1 else 's'}"


def text_lines(marks: Marks, checks: Checks) -> Iterator[str]:
    """Yield a submission's score and, unless it passed everything, what went wrong."""
    passed = sum(result.passed for result in marks.results)
    yield (
        f"{printable(marks.name)}: {_number(marks.score(checks))} of "
        f"{counted(checks.points, 'point')}, {passed} of {counted(len(checks.checks), 'check')}"
    )
    yield from _indented("\n".join(f"note: {note}" for note in marks.notes), 2)
    yield from _indented(marks.load_error or "", 2)
    for check, result in zip(checks.checks, marks.results, strict=True):
        if not result.passed and result is not NOT_RUN:
            yield printable(f"  FAILED {check.name} ({checks.file.name}:{check.line})")
            yield from _indented(_failure(check, result), 4)


def as_csv(all_marks: Sequence[Marks], checks: Checks) -> str:
    """Return a row for each submission, with the points that it earned by each check."""
    names = [printable(check.name) for check in checks.checks]
    rows: list[list[Cell]] = [["submission", "score", "out of", *names, "load error", "version"]]
    for marks in all_marks:
        points = map(_number, [marks.score(checks), checks.points, *marks.points(checks)])
        error = printable((marks.load_error or "").partition("\n")[0])
        rows.append([printable(marks.name), *points, error, REPORT_VERSION])
    return "".join(f"{csv_line(row)}\r\n" for row in rows)


def as_junit(all_marks: Sequence[Marks], checks: Checks) -> str:
    """Return a test suite for each submission, with a test case for each check."""
    results = [result for marks in all_marks for result in marks.results]
    root = ElementTree.Element("testsuites", _counts(results), name=printable(checks.file.name))
    root.extend(_suite(marks, checks) for marks in all_marks)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _suite(marks: Marks, checks: Checks) -> ElementTree.Element:
    name = printable(marks.name)
    suite = ElementTree.Element("testsuite", _counts(marks.results), name=name)
    properties = ElementTree.SubElement(suite, "properties")
    figures = {"version": REPORT_VERSION, "score": marks.score(checks), "out of": checks.points}
    for key, value in figures.items():
        ElementTree.SubElement(properties, "property", name=key, value=str(_number(value)))
    for check, result in zip(checks.checks, marks.results, strict=True):
        case = ElementTree.SubElement(suite, "testcase", classname=name, name=printable(check.name))
        if result is NOT_RUN:
            _add_text(case, "error", marks.load_error or "", message=result.actual)
        elif not result.passed:
            message = printable(f"expected {check.expected}, but got {result.actual}")
            _add_text(case, "failure", _failure(check, result), message=message)
    if marks.notes:
        _add_text(suite, "system-err", "\n".join(marks.notes))
    return suite


def _add_text(parent: ElementTree.Element, tag: str, text: str, **attributes: str) -> None:
    ElementTree.SubElement(parent, tag, attributes).text = "\n".join(_indented(text, 0))


def _counts(results: Sequence[Result]) -> dict[str, str]:
    errors = sum(result is NOT_RUN for result in results)
    failures = sum(not result.passed for result in results) - errors
    return {"tests": str(len(results)), "failures": str(failures), "errors": str(errors)}


def _failure(check: Check, result: Result) -> str:
    lines = [] if check.name == check.query else [f"query:    {check.query}"]
    lines += [f"expected: {check.expected}", f"actual:   {result.actual}"]
    if result.details:
        lines.append(result.details)
    # The bar keeps what a program prints from passing for a line of the report.
    lines += [f"printed | {line}" for line in result.output.splitlines()]
    return "\n".join(lines)


def _indented(text: str, columns: int) -> list[str]:
    return [" " * columns + printable(line) for line in text.split("\n")] if text else []


def _number(value: float) -> int | float:
    rounded = round(value, 6)
    return int(rounded) if rounded == int(rounded) else rounded
