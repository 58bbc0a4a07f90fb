"""What a short run leaves unimported. Importing is most of its time."""

import subprocess
import sys

from cilog.standard import command_table

SCRIPT = """
import sys
import cilog
from cilog.__main__ import main

assert main(["psearch", "--ask", "psearch([[a]], X)"]) == 0
assert main(["weather.cil", "--ask", "wet & X is 1 + 1"]) == 0
assert main(["family.pl", "--ask", "main"]) == 0
kb = cilog.KnowledgeBase()
kb.load("psearch")
assert kb.ask("psearch([[a]], X)")
print(*sys.modules)
"""
HEAVY = {
    *("decimal", "difflib", "prompt_toolkit"),
    "cilog.engine.compiler.direct.program",
    "cilog.engine.derivation",
    "cilog.engine.interpreter",
    "cilog.explain.commands",
    "cilog.explain.proof",
    "cilog.pictures",
    "cilog.session.help",
    "cilog.subjects.search.solver",
}


def test_a_simple_query_imports_nothing_heavy(tmp_path):
    (tmp_path / "weather.cil").write_text("askable cold.\nrain.\nwet <- rain.\n")
    (tmp_path / "family.pl").write_text("age(ann, 7).\nmain :- age(ann, N), N > 1.\n")
    command = [sys.executable, "-c", SCRIPT]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not HEAVY.intersection(done.stdout.split())


def test_a_command_that_stands_alone_in_a_file_is_known_without_an_import():
    table = command_table()
    alone = [name for name in table if table.directive(name) and not table[name].takes_argument]
    assert alone and all(map(table.is_grouped, alone))
