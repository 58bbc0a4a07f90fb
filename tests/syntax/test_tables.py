"""The shift-reduce loop agrees with lark's own, and the tables on disk are never a hazard."""

from itertools import product

import lark
import pytest

from cilog.syntax import tables
from cilog.syntax.tables import END_OF_INPUT, Refused, tables_for

GRAMMAR = """
statement: A? _item*
_item: B | _OPEN group _CLOSE
group: _item*
scanned: A
A: "a"
B: "b"
_OPEN: "("
_CLOSE: ")"
"""
TERMINALS = {"a": "A", "b": "B", "(": "_OPEN", ")": "_CLOSE"}
ACTIONS = {rule: lambda parts, r=rule: lark.Tree(r, parts) for rule in ("statement", "group")}


@pytest.fixture(autouse=True)
def kept(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "cache_from_source", lambda source: tmp_path / "cache" / "tables")
    (tmp_path / "cache").mkdir()
    return tmp_path / "cache" / "tables.small"


def parsed(made, text):
    try:
        return made.parse([*((TERMINALS[c], c) for c in text), (END_OF_INPUT, None)], ACTIONS)
    except Refused:
        return None


def test_tables_from_disk_parse_every_short_text_as_lark_does(monkeypatch):
    tables_for(GRAMMAR, "small")
    monkeypatch.delattr(tables, "_generated")
    ours, theirs = (
        tables_for(GRAMMAR, "small"),
        lark.Lark(GRAMMAR, start="statement", parser="lalr"),
    )
    for text in ("".join(text) for n in range(6) for text in product(TERMINALS, repeat=n)):
        try:
            expected = theirs.parse(text)
        except lark.UnexpectedInput:
            expected = None
        assert parsed(ours, text) == expected, text


def test_tables_that_are_damaged_or_of_another_grammar_are_made_again(kept):
    assert not parsed(tables_for(GRAMMAR.replace("A? ", ""), "small"), "ab")
    other = kept.read_bytes()
    for content in (other, other[: len(other) // 2], b"", b"N", b"not tables"):
        kept.write_bytes(content)
        assert parsed(tables_for(GRAMMAR, "small"), "ab")
        assert kept.read_bytes() != content


def test_tables_need_no_place_on_disk(kept):
    kept.parent.rmdir()
    assert parsed(tables_for(GRAMMAR, "small"), "ab")
    assert not kept.parent.exists()
