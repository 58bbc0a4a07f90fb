"""Programs in the styles of the Prolog textbooks print what SWI-Prolog prints, with no warning."""

import io
import shutil
import subprocess
import warnings
from pathlib import Path

import pytest

from cilog import KnowledgeBase

PROGRAMS = sorted((Path(__file__).parent / "textbook").glob("*.pl"))


@pytest.mark.thorough
@pytest.mark.skipif(not shutil.which("swipl"), reason="swipl is not installed")
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_output_is_that_of_swipl(program):
    command = ["swipl", "-g", "main", "-t", "halt", program]
    theirs = subprocess.run(command, input="", capture_output=True, text=True, check=True)
    kb = KnowledgeBase(output=(ours := io.StringIO()))
    with warnings.catch_warnings(action="error"):
        kb.load(program)
        assert kb.ask("main")
    assert (ours.getvalue(), theirs.stderr) == (theirs.stdout, "")
