"""A library written in CILog. A comment that starts with `%!` and a signature makes a predicate
public, and the `%` lines below it are its help text. Several signatures can share one text.
"""

import re
from functools import cached_property

from cilog import resources
from cilog.errors import ProgramError, Source
from cilog.library.signature import Signature, read_signature
from cilog.terms.clause import Clause, clause_from
from cilog.terms.model import Key

_DOC_COMMENT = re.compile(r"^((?:%! .+\n)+)((?:%(?: .*)?\n)*)", re.MULTILINE)


class LibraryFile:
    """A file in `programs/lib`. Its clauses are parsed when one of them is first needed."""

    def __init__(self, name: str) -> None:
        text = (resources.folder("programs") / "lib" / name).read_text(encoding="utf-8")
        self.source = Source(f"lib/{name}", text)

    def doc_comments(self) -> list[tuple[Signature, str]]:
        """Return the signature and help text of each public predicate."""
        return [
            (read_signature(heading[3:]), "\n".join(line[2:] for line in comment.splitlines()))
            for headings, comment in _DOC_COMMENT.findall(self.source.text)
            for heading in headings.splitlines()
        ]

    def may_define(self, name: str) -> bool:
        """Say, without parsing, whether the file could have a clause for this name."""
        return f"\n{name}" in self.source.text if name.isidentifier() else name in self.source.text

    @cached_property
    def predicates(self) -> dict[Key, list[Clause]]:
        """The clauses of each predicate in the file."""
        from cilog.syntax.parser import read_program

        statements, diagnostics = read_program(self.source)
        if errors := [found for found in diagnostics if found.severity == "error"]:
            raise ProgramError(*errors)
        predicates: dict[Key, list[Clause]] = {}
        for statement in statements:
            clause = clause_from(statement.term, self.source, statement.offset)
            predicates.setdefault(clause.key, []).append(clause)
        return predicates
