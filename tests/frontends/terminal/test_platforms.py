"""Files that are written whole or not at all, encodings, and an early Ctrl-C."""

import os
import subprocess
import sys

import pytest

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and ulimit")
SEARCH = ("psearch", "--ask", "psearch([[a]], X)")


def run(folder, *arguments, max_file_size=None, **environment):
    def limit():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (max_file_size, max_file_size))

    return subprocess.run(
        [sys.executable, "-B", "-m", "cilog", *arguments],
        cwd=folder,
        capture_output=True,
        env={**os.environ, **environment},
        preexec_fn=limit if max_file_size else None,
    )


@posix
@pytest.mark.parametrize(
    ("arguments", "name"),
    [((*SEARCH, "--html"), "o.html"), (("test", "checks.cil", "--csv"), "marks.csv")],
)
def test_a_write_that_fails_keeps_the_old_file_and_gives_the_cause(tmp_path, arguments, name):
    (tmp_path / "checks.cil").write_text("p.\ncheck p => yes.\n")
    (tmp_path / name).write_text("old")
    done = run(tmp_path, *arguments, name, max_file_size=16)
    assert done.returncode == 2 and name.encode() in done.stderr
    assert b"file too large" in done.stderr.lower()
    assert (tmp_path / name).read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["checks.cil", name]


@posix
def test_links_and_permissions_are_kept(command, tmp_path):
    real, soft, hard = (tmp_path / f"{name}.dot" for name in ("real", "soft", "hard"))
    real.write_text("old")
    real.chmod(0o640)
    soft.symlink_to(real)
    command(*SEARCH, "--dot", "soft.dot")
    assert soft.is_symlink() and "digraph" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640
    real.write_text("old")
    hard.hardlink_to(real)
    command(*SEARCH, "--dot", "hard.dot")
    assert "digraph" in real.read_text()


@posix
def test_a_picture_can_go_to_standard_output(tmp_path):
    assert b"digraph" in run(tmp_path, *SEARCH, "--dot", "/dev/stdout").stdout


def test_a_run_that_is_refused_leaves_no_empty_report(command, tmp_path):
    (tmp_path / "checks.cil").write_text("p.\ncheck p => yes.\n")
    status, _, _ = command("test", "checks.cil", "--csv", "new.csv", "--junit", "no/folder.xml")
    assert status == 2 and not (tmp_path / "new.csv").exists()


def test_a_file_that_is_not_utf_8_gets_a_note(command, tmp_path):
    (tmp_path / "city.cil").write_bytes("q.\r\np('Łódź').\r\n".encode("cp1250"))
    status, output, errors = command("city.cil", "--ask", "p(X)")
    assert (status, output) == (0, "Answer: p('£ódŸ').\n")
    assert "city.cil:2:4: note: this file is not UTF-8, so it was read as Windows-1252" in errors


def test_redirected_output_is_utf_8_whatever_the_system_prefers(tmp_path):
    (tmp_path / "city.cil").write_text("p('Łódź').", "utf-8")
    done = run(tmp_path, "city.cil", "--ask", "p(X)", PYTHONIOENCODING="cp1252")
    assert "Łódź" in done.stdout.decode()


def test_ctrl_c_during_an_import_is_a_quiet_exit():
    script = """
import sys
from cilog.__main__ import main
class Interrupting:
    def find_spec(self, *arguments):
        raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupting())
sys.exit(main([]))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (done.returncode, done.stderr) == (3, b"")
