"""The marks as text, CSV, JUnit XML and Gradescope's JSON."""

import json
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from cilog.frontends.grading.checks import VISIBLE, Check, CheckResult, Checks
from cilog.frontends.grading.marking import NOT_RUN, Marks
from cilog.pictures.text import CellValue, csv_line, printable

REPORT_VERSION = 1
MAX_UNUSED_SHOWN = 10
WITHHELD = "This check is hidden."


def counted(count: float, noun: str) -> str:
    """Return `1 check` or `2 checks`."""
    return f"{_number(count)} {noun}{'' if count == 1 else 's'}"


def text_lines(marks: Marks, checks: Checks) -> Iterator[str]:
    """Yield a submission's score and, unless it passed everything, what went wrong."""
    passed = sum(result.passed for result in marks.results)
    skipped = sum(result.is_skipped for result in marks.results)
    yield (
        f"{printable(marks.name)}: {_number(marks.score(checks))} of "
        f"{counted(marks.out_of(checks), 'point')}, "
        f"{passed} of {counted(len(checks.checks) - skipped, 'check')}"
        + (f", {skipped} skipped" if skipped else "")
    )
    yield from _indented("\n".join(f"note: {note}" for note in _notes(marks)), 2)
    yield from _indented(marks.load_error or "", 2)
    for check, result in zip(checks.checks, marks.results, strict=True):
        title = f"{check.name} ({check.position.file}:{check.line})"
        if result.is_skipped:
            yield printable(f"  SKIPPED {title}" + f": {result.actual}" * _is_shown(check))
        elif not result.passed and result is not NOT_RUN:
            yield printable(f"  FAILED {title}")
            yield from _indented(_feedback(check, result), 4)


def _notes(marks: Marks) -> list[str]:
    unused = marks.unused
    shown = unused[:MAX_UNUSED_SHOWN]
    shown += [f"and {len(unused) - len(shown):,} more"] * (len(unused) > len(shown))
    title = f"No check used {'this clause' if len(unused) == 1 else 'these clauses'}:"
    return [*marks.notes, *["\n  ".join([title, *shown])] * bool(unused)]


def as_csv(all_marks: Sequence[Marks], checks: Checks) -> str:
    """Return a row for each submission, with the points that it earned by each check."""
    names = [printable(check.name) for check in checks.checks]
    rows: list[list[CellValue]] = [
        ["submission", "score", "out of", *names, "load error", "version"]
    ]
    for marks in all_marks:
        points = map(_number, [marks.score(checks), marks.out_of(checks), *marks.points(checks)])
        error = printable((marks.load_error or "").partition("\n")[0])
        rows.append([printable(marks.name), *points, error, REPORT_VERSION])
    text = "".join(f"{csv_line(row)}\r\n" for row in rows)
    return text if text.isascii() else f"\ufeff{text}"  # without which Excel garbles José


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
    score, out_of = marks.score(checks), marks.out_of(checks)
    for key, value in {"version": REPORT_VERSION, "score": score, "out of": out_of}.items():
        ElementTree.SubElement(properties, "property", name=key, value=str(_number(value)))
    for check, result in zip(checks.checks, marks.results, strict=True):
        case = ElementTree.SubElement(suite, "testcase", classname=name, name=printable(check.name))
        if result is NOT_RUN:
            _add_text(case, "error", marks.load_error or "", message=result.actual)
        elif result.is_skipped:
            ElementTree.SubElement(case, "skipped", message=printable(result.actual))
        elif not result.passed:
            summary = f"expected {result.expected or check.expected}, but got {result.actual}"
            message = printable(summary) if _is_shown(check) else WITHHELD
            _add_text(case, "failure", _feedback(check, result), message=message)
    if notes := _notes(marks):
        _add_text(suite, "system-err", "\n".join(notes))
    return suite


def _add_text(parent: ElementTree.Element, tag: str, text: str, **attributes: str) -> None:
    ElementTree.SubElement(parent, tag, attributes).text = "\n".join(_indented(text, 0))


def _counts(results: Sequence[CheckResult]) -> dict[str, str]:
    errors = sum(result is NOT_RUN for result in results)
    failures = sum(result.has_failed for result in results) - errors
    counts = {"tests": len(results), "failures": failures, "errors": errors}
    if skipped := sum(result.is_skipped for result in results):
        counts["skipped"] = skipped
    return {name: str(count) for name, count in counts.items()}


def as_gradescope(all_marks: Sequence[Marks], checks: Checks) -> str:
    """Return `results.json` for one submission. Gradescope itself withholds a hidden check."""
    (marks,) = all_marks
    tests = [
        {
            "name": printable(check.name),
            "score": _number(points),
            "max_score": 0 if result.is_skipped else _number(check.points),
            "status": "failed" if result.has_failed else "passed",
            "output": "\n".join(_indented(_outcome(check, result), 0)),
            "visibility": check.visibility,
        }
        for check, result, points in zip(
            checks.checks, marks.results, marks.points(checks), strict=True
        )
    ]
    remarks = filter(None, [*_notes(marks), marks.load_error])
    results = {
        "score": _number(marks.score(checks)),
        "output": "\n".join(_indented("\n".join(remarks), 0)),
        "output_format": "text",
        "test_output_format": "text",
        "extra_data": {"version": REPORT_VERSION},
        "tests": tests,
    }
    return json.dumps(results, indent=2) + "\n"


def _outcome(check: Check, result: CheckResult) -> str:
    if result is NOT_RUN or result.is_skipped:
        return result.actual
    return "" if result.passed else _failure(check, result)


def _is_shown(check: Check) -> bool:
    return check.visibility == VISIBLE


def _feedback(check: Check, result: CheckResult) -> str:
    """Return what can be passed on to the student."""
    return _failure(check, result) if _is_shown(check) else "\n".join([WITHHELD, *_hint(check)])


def _hint(check: Check) -> list[str]:
    return [f"hint:     {check.hint}"] if check.hint else []


def _failure(check: Check, result: CheckResult) -> str:
    query = result.query or check.query
    lines = [] if check.name == query else [f"query:    {query}"]
    lines += [f"expected: {result.expected or check.expected}", f"actual:   {result.actual}"]
    lines += _hint(check)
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
