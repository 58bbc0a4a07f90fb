"""Declarations, nogoods and the rest of AILog 2, as a user meets them."""

from pathlib import Path

from transcripts import Screen


def told(*lines):
    screen = Screen()
    screen.type(*lines)
    return screen


def test_cd_moves_only_this_knowledge_base(tmp_path):
    (tmp_path / "mine.cil").write_text("here.")
    before = Path.cwd()
    assert told(f"cd '{tmp_path}'.", "load mine.").type("listing.") == "here.\n"
    assert Path.cwd() == before
    assert "no folder called" in Screen().type(f"cd '{tmp_path}/none'.")
