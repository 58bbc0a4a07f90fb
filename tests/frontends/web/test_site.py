import json
import subprocess
import sys
import threading
from http.client import HTTPConnection

import pytest

from cilog.__main__ import main
from cilog.frontends.web.server import open_server
from cilog.frontends.web.third_party import PYODIDE_FILES, PYODIDE_VERSION


@pytest.fixture(autouse=True)
def no_compiler(monkeypatch):
    """Bytecode takes seconds to make, so only the tests in a browser have it."""
    monkeypatch.setattr("cilog.frontends.web.archive._compilers", lambda *_: ())


def build(folder, *options):
    return main(["playground", "--build", str(folder), *map(str, options)])


def test_the_archive_runs_with_nothing_installed(tmp_path):
    assert build(tmp_path) == 0
    script = (
        "import sys, shutil; shutil.unpack_archive('python.pack', 'p', 'gztar');"
        "sys.path[:0] = ['p'];"
        "from cilog.frontends.web.driver import Driver;"
        "Driver(print).send('load psearch. ask psearch([[a]],X).')"
    )
    said = subprocess.check_output([sys.executable, "-I", "-S", "-c", script], cwd=tmp_path)
    assert b"Answer: psearch([[a]], [j, e, b, a])." in said


def test_a_playground_is_built_again_and_other_files_stay(tmp_path):
    assert build(tmp_path) == 0
    (tmp_path / "notes.txt").write_text("mine")
    assert build(tmp_path) == 0
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["index.html", "playground.json"])
def test_another_folder_or_a_file_is_left_alone(tmp_path, capsys, name):
    (tmp_path / name).write_text("[]")
    assert build(tmp_path) == build(tmp_path / name) == build(tmp_path / name / "below") == 2
    assert "is not a playground" in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "[]")]


@pytest.mark.parametrize(("version", "status"), [(PYODIDE_VERSION, 0), ("0.1.0", 2)])
def test_only_the_pinned_pyodide_is_copied(tmp_path, version, status):
    for name in PYODIDE_FILES:
        (tmp_path / name).touch()
    (tmp_path / "package.json").write_text(json.dumps({"version": version}))
    assert build(tmp_path / "site", "--pyodide", tmp_path) == status
    assert (tmp_path / "site").exists() == (status == 0)


def test_the_server_gives_only_the_site_and_only_on_loopback(capsys):
    with open_server({"index.html": b"page", "a.js": b""}, 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        host, port = server.server_address

        def get(path):
            connection = HTTPConnection(host, port)
            connection.request("GET", path)
            with connection.getresponse() as response:
                return response.status, response.headers.get_content_type(), response.read()

        assert host == "127.0.0.1"
        assert get("/?x") == (200, "text/html", b"page")
        assert get("/a.js")[1] == "text/javascript"
        assert get("/../pyproject.toml")[0] == 404
        assert main(["playground", "--port", str(port)]) == 2
        assert "cannot serve on that port" in capsys.readouterr().err
        server.shutdown()
