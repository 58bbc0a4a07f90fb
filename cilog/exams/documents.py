"""Writes blocks out as Markdown, LaTeX or HTML."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence

from cilog.exams.question import (
    Block,
    Bullets,
    Code,
    Heading,
    Listing,
    Paragraph,
    Picture,
    Rows,
    Words,
)
from cilog.pictures import latex, markup, tikz
from cilog.pictures.formats import svg
from cilog.pictures.tables import latex_table, markdown_table
from cilog.pictures.text import markdown_escaped, printable


class Document(ABC):
    """One file. `figures` gains the files of its pictures, by their names."""

    ending: str

    def __init__(self, name: str) -> None:
        self.name = name
        self.figures: dict[str, str] = {}

    def files(self, title: str, blocks: Sequence[Block]) -> dict[str, str]:
        body = "\n\n".join(map(self.block, [Heading(title, 1), *blocks]))
        return {self.name + self.ending: self.whole(title, body)} | self.figures

    def words(self, words: Words) -> str:
        parts = [words] if isinstance(words, str) else words
        return "".join(self.code(p) if isinstance(p, Code) else self.text(p) for p in parts)

    def figure_file(self, ending: str, content: str) -> str:
        name = f"{self.name}-{len(self.figures) + 1}{ending}"
        self.figures[name] = content
        return name

    @abstractmethod
    def whole(self, title: str, body: str) -> str: ...

    @abstractmethod
    def block(self, block: Block) -> str: ...

    @abstractmethod
    def text(self, text: str) -> str: ...

    @abstractmethod
    def code(self, text: str) -> str: ...


class Markdown(Document):
    ending = ".md"

    def whole(self, title: str, body: str) -> str:
        return body + "\n"

    def block(self, block: Block) -> str:
        match block:
            case Heading(text, level):
                return f"{'#' * level} {self.text(text)}"
            case Paragraph(words):
                return self.words(words)
            case Bullets(items):
                return "\n".join(f"- {self.words(item)}" for item in items)
            case Listing(lines):
                fence = _backticks("".join(lines), 3)
                return "\n".join([f"{fence}text", *map(printable, lines), fence])
            case Rows(headings, rows):
                return markdown_table(headings, rows)
        return f"![{block.description}]({self.figure_file('.svg', svg(block.scene))})"

    def text(self, text: str) -> str:
        return markdown_escaped(printable(text))

    def code(self, text: str) -> str:
        fence, space = _backticks(text, 1), " " * ("`" in text)
        return f"{fence}{space}{printable(text)}{space}{fence}"


def _backticks(text: str, least: int) -> str:
    """Return a run of them that is longer than any in the text."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


class Latex(Document):
    """The pictures stand in the text, so that it compiles from any folder."""

    ending = ".tex"
    _questions = 0  # so far; each has a page of its own
    PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[margin=2.2cm]{geometry}
\usepackage{array,longtable,tikz}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\renewcommand{\labelitemi}{$\bullet$}
\raggedright
"""

    def whole(self, title: str, body: str) -> str:
        opening = f"{self.PREAMBLE}\\begin{{document}}\n{latex.UNDERSCORE}"
        return f"{opening}\n\n{body}\n\n\\end{{document}}\n"

    def block(self, block: Block) -> str:
        match block:
            case Heading(text, level):
                self._questions += level > 1
                new_page = "\\newpage\n" * (level > 1 and self._questions > 1)
                return f"{new_page}\\{'sub' * (level - 1)}section*{{{self.text(text)}}}"
            case Paragraph(words):
                return self.words(words)
            case Bullets(items):
                lines = "".join(f"\\item {self.words(item)}\n" for item in items)
                return f"\\begin{{itemize}}\\setlength{{\\itemsep}}{{0pt}}\n{lines}\\end{{itemize}}"
            case Listing(lines):
                text = "\\\\\n".join(f"\\mbox{{}}{self.code(line)}" for line in lines)
                return f"\\begin{{quote}}\\small\\raggedright\n{text}\n\\end{{quote}}"
            case Rows(headings, rows):
                return f"{{\\small\n{latex_table(headings, rows, 'longtable')}\n}}"
        self.figure_file(".tex", tikz.tikz(block.scene))  # for a paper of the instructor's own
        return f"\\begin{{center}}\n{tikz.picture(block.scene)}\n\\end{{center}}"

    def text(self, text: str) -> str:
        return latex.escaped(text.replace("'s", "\N{RIGHT SINGLE QUOTATION MARK}s"))

    def code(self, text: str) -> str:
        return latex.verbatim(text)


class Html(Document):
    """The pictures stand in the page, so that it needs no other file."""

    ending = ".html"
    STYLE = """\
body { font: 16px/1.45 Helvetica, Arial, sans-serif; max-width: 50em; margin: 2em auto;
       padding: 0 1em; color: #111; background: #fff }
figure { margin: 1em 0; text-align: center; break-inside: avoid }
svg { max-width: 100%; height: auto; zoom: 0.75 }
table { border-collapse: collapse }
th, td { border-bottom: 1px solid #bbb; padding: 0.2em 0.7em; text-align: left;
         vertical-align: top; white-space: pre-wrap }
pre { margin-left: 2em; white-space: pre-wrap }"""

    def whole(self, title: str, body: str) -> str:
        return (
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{self.text(title)}</title>\n<style>\n{self.STYLE}\n</style>\n</head>\n"
            f"<body>\n{body}\n</body>\n</html>\n"
        )

    def block(self, block: Block) -> str:
        match block:
            case Heading(text, level):
                return f"<h{level}>{self.text(text)}</h{level}>"
            case Paragraph(words):
                return f"<p>{self.words(words)}</p>"
            case Bullets(items):
                return "\n".join(["<ul>", *(f"<li>{self.words(i)}</li>" for i in items), "</ul>"])
            case Listing(lines):
                return "<pre>" + "\n".join(map(self.text, lines)) + "</pre>"
            case Rows(headings, rows):
                lines = [self._row("th", headings), *(self._row("td", row) for row in rows)]
                return "\n".join(["<table>", *lines, "</table>"])
        assert isinstance(block, Picture)
        self.figure_file(".svg", drawn := svg(block.scene))
        return f'<figure aria-label="{block.description}">\n{drawn}</figure>'

    def _row(self, tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{self.text(cell)}</{tag}>' for cell in cells)}</tr>"

    def text(self, text: str) -> str:
        return markup.escaped(text)

    def code(self, text: str) -> str:
        return f"<code>{self.text(text)}</code>"


FORMATS: dict[str, type[Document]] = {"markdown": Markdown, "latex": Latex, "html": Html}
