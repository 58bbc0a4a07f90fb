"""A run's steps as data, and as a table with a row for each step."""

from collections.abc import Sequence
from math import isfinite
from typing import Any

from cilog.pictures import latex
from cilog.pictures.scene import Scene, Step
from cilog.pictures.tables import latex_table, markdown_table
from cilog.pictures.text import csv_line, markdown_escaped, number_text, printable, shortened

MAX_CELL_CHARS = 300
MAX_PATH_NODES = 8
MAX_ROWS_ON_A_PAGE = 25  # a longer LaTeX table is a longtable


def step_data(scenes: Sequence[Scene]) -> list[dict[str, Any]]:
    """Return each step as an object that JSON can hold."""
    return [
        {"run": scene.title, "step": number, "text": step.lines} | _facts(step)
        for scene in scenes
        for number, step in enumerate(scene.steps, 1)
    ]


def _facts(step: Step) -> dict[str, Any]:
    return {name: _plain(value) for name, value in step.facts.items()}


def _plain(value: Any) -> Any:
    if callable(value):
        return _plain(value())
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [*map(_plain, value)]
    is_beyond_json = type(value) is float and not isfinite(value)
    return number_text(value) if is_beyond_json else value


def trace_tables(scenes: Sequence[Scene], form: str) -> str:
    """Return a table for each scene, as `markdown`, `latex` or `csv`."""
    parts: list[str] = []
    for scene in scenes:
        headings, rows = _table(scene)
        if form == "csv":
            parts.append("\n".join(map(csv_line, [headings, *rows])))
            continue
        escaped = latex.escaped if form == "latex" else markdown_escaped
        parts += [escaped(printable(scene.title)) + ":"] * (len(scenes) > 1)
        if form == "markdown":
            parts.append(markdown_table(headings, rows))
        elif len(rows) <= MAX_ROWS_ON_A_PAGE:
            parts.append(f"{{\\small\\noindent\n{latex_table(headings, rows)}}}")
        else:
            table = latex_table(headings, rows, "longtable")
            parts.append(f"% This needs \\usepackage{{longtable}}.\n{{\\small\n{table}}}")
        parts += [escaped(printable(scene.note))] * bool(scene.note)
    return "\n\n".join(parts) + "\n"


def _table(scene: Scene) -> tuple[list[str], list[list[str]]]:
    """A step whose view has recorded no facts is given in words."""
    steps = [_facts(step) or {"action": " ".join(step.lines).strip()} for step in scene.steps]
    names = [*dict.fromkeys(name for facts in steps for name in facts)]
    columns = {name: [printable(_cell(facts.get(name))) for facts in steps] for name in names}
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    numbers = (str(number) for number in range(1, len(steps) + 1))
    rows = [[*row] for row in zip(numbers, *columns.values(), strict=True)]
    return ["step", *(name.replace("_", " ") for name in columns)], rows


def _cell(value: Any) -> str:
    match value:
        case None | False:
            return ""
        case True:
            return "yes"
        case {"path": [*nodes], **figures} if all(type(f) is not list for f in figures.values()):
            last = [f"{name}={_cell(figure)}" for name, figure in figures.items()][-1:]
            note = figures.get("reason") or "".join(last)
            return _path(nodes, str(note))
        case dict():
            return shortened(
                [*value.items()], lambda p: f"{p[0]} {{{_cell(p[1])}}}", MAX_CELL_CHARS
            )
        case list():
            return shortened(value, _cell, MAX_CELL_CHARS)
        case str():
            return value
    return number_text(value)


def _path(nodes: list[str], note: str) -> str:
    shown = nodes if len(nodes) <= MAX_PATH_NODES else [nodes[0], "…", *nodes[2 - MAX_PATH_NODES :]]
    return "-".join(shown) + f" ({note})" * bool(note)
