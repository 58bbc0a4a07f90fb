"""`cilog examples` gives files that work, and replaces none."""

from cilog import KnowledgeBase
from cilog.frontends.examples import main
from cilog.frontends.grading.cli import main as grade


def test_the_copies_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main([]) == 0
    monkeypatch.chdir("cilog-examples")
    (kb := KnowledgeBase()).load("tiles.cil")
    assert kb.ask("is_goal(_)")
    assert grade(["homework/checks.cil", "homework/solution.cil"]) == 0


def test_nothing_is_replaced(tmp_path, capsys):
    (tmp_path / "tiles.cil").write_text("mine.")
    assert main([str(tmp_path)]) == 2
    assert "tiles.cil already exists" in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("tiles.cil", "mine.")
    ]
