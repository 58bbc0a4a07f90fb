"""Reads what a step-through page shows at a step, from its file and with no browser."""

import json
import re
from html import unescape
from typing import NamedTuple
from xml.etree import ElementTree


class Drawn(NamedTuple):
    """A node: its whole name, its mark, and the words inside it with how far across each is."""

    name: str
    mark: str
    words: list[str]
    places: list[float]  # from 0 to 1


class Shown(NamedTuple):
    title: str
    query: str
    verdict: str
    note: str
    text: str
    rows: list[list[str]]
    nodes: list[Drawn]
    labels: list[tuple[str, str]]  # the mark and the words of each edge that has any

    def marked(self, mark):
        return [node for node in self.nodes if node.mark == mark]

    def names(self, mark):
        return [node.name for node in self.marked(mark)]

    def node(self, name):
        [found] = [node for node in self.nodes if node.name == name]
        return found


class Page:
    """The steps of a page with one run, counted from 1, or from -1 at the end."""

    def __init__(self, html):
        sections = map(_Section, re.findall(r"<section.*?</section>", html, re.DOTALL))
        self._steps = [(one, n) for one in sections for n in range(1, len(one.steps) + 1)]

    def __len__(self):
        return len(self._steps)

    def at(self, step):
        section, own = self._steps[step - (step > 0)]
        return section.at(own)


class _Section:
    def __init__(self, html):
        self._html = html
        self._script = json.loads(self._find("data-script='(.*?)'"))
        self._svg = ElementTree.fromstring(re.search("<svg.*</svg>", html, re.DOTALL)[0])
        self.steps = self._script["steps"]

    def _find(self, pattern):
        return unescape(re.search(pattern, self._html, re.DOTALL)[1])

    def at(self, number):
        step = self.steps[number - 1]
        pieces = [
            piece for piece in self._svg.iterfind(".//g[@data-steps]") if _shows(piece, number)
        ]
        nodes = [piece for piece in pieces if piece.get("class").startswith("node ")]
        texts = [
            (float(text.get("x")), float(text.get("y")), text.text)
            for piece in pieces
            for text in piece.iterfind("text")
        ]
        labels = [piece for piece in pieces if [one.tag for one in piece] == ["rect", "text"]]
        return Shown(
            self._find("<h1>(.*?) <small>"),
            self._find('class="query".*?>(.*?)</p>'),
            self._find('class="verdict".*?>(.*?)</p>') if step is self.steps[-1] else "",
            self._find('class="note">(.*?)</p>'),
            step["text"],
            [self._script["rows"][row]["cells"] for row, _ in step["rows"]],
            [_drawn(piece, texts) for piece in nodes],
            [(piece.get("class"), piece[1].text) for piece in labels],
        )


def _shows(piece, step):
    spans = (span.split("-") for span in piece.get("data-steps").split())
    return any(int(start) <= step < int(stop) for start, stop in spans)


def _drawn(piece, texts):
    title, shape = piece[:2]
    if shape.tag == "rect":
        x, y, width, height = (float(shape.get(name)) for name in ("x", "y", "width", "height"))
        xs, ys = (x, x + width), (y, y + height)
    else:
        xs, ys = zip(*(map(float, p.split(",")) for p in shape.get("points").split()), strict=True)
    left, right, top, bottom = min(xs), max(xs), min(ys), max(ys)
    inside = [(x, words) for x, y, words in texts if left < x < right and top < y < bottom]
    places = [(x - left) / (right - left) for x, _ in inside]
    return Drawn(title.text, piece.get("class").split()[1], [w for _, w in inside], places)
