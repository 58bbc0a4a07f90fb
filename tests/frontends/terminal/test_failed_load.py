"""A load that fails or is stopped still gives a script its status and its JSON."""

import json

import pytest

ENDLESS = "ask between(1, 1000000000000, N) & N < 0."


@pytest.mark.parametrize(
    ("program", "status", "ending"), [("load missing.", 2, "error"), (ENDLESS, 3, "stopped")]
)
def test_status_and_document(command, program, status, ending):
    found, out, _ = command("--ask", "p", "--json", "--timeout", "0.3", program=program)
    document = json.loads(out)
    assert (found, document["ending"], document["answers"]) == (status, ending, [])
