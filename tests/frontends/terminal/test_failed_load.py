"""A load that fails or is stopped still gives a script its status and its JSON."""

import json

import pytest

from cilog.frontends.terminal.cli import main
from cilog.session import loader


@pytest.mark.parametrize(
    ("stop", "status", "ending"), [(None, 2, "error"), (MemoryError, 3, "stopped")]
)
def test_status_and_document(stop, status, ending, monkeypatch, capfd, tmp_path):
    def load(*arguments, **options):
        raise stop

    monkeypatch.chdir(tmp_path)
    if stop:
        monkeypatch.setattr(loader, "load", load)
    assert main(["missing", "--ask", "p", "--json"]) == status
    document = json.loads(capfd.readouterr().out)
    assert (document["ending"], document["answers"]) == (ending, [])
