"""Files load alike whichever editor saved them, and other things are refused."""

import os
from pathlib import Path

import pytest

from cilog.errors import ProgramError
from cilog.syntax.files import MAX_BYTES, decode, read_source

TEXT = "% café – menu\np(a).\nq('é').\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(tmp_path, encoding, ending):
    path = tmp_path / "a.cil"
    path.write_bytes(TEXT.replace("\n", ending).encode(encoding))
    assert read_source(path, "a.cil").text == TEXT


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (bytes(range(256)), "binary"),
        (bytes(1000), "binary"),
        (b"%PDF-1.4\n", "PDF"),
        (b"{\\rtf1 p(a).}", "RTF"),
        ("p.".encode("utf-16") + b"x", "UTF-16"),
    ],
)
def test_what_is_not_text(data, cause):
    with pytest.raises(ProgramError, match=cause):
        decode(data, "a.cil")


def test_what_is_not_a_readable_file(tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    causes = {"": "folder", "absent": "no file", "large": "100 MB", "a\0": "name of a file"}
    for name, cause in causes.items():
        with pytest.raises(ProgramError, match=cause):
            read_source(tmp_path / name, name)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX devices")
def test_devices_and_pipes_are_never_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path / "pipe", Path(os.devnull)):
        with pytest.raises(ProgramError, match="device or a pipe"):
            read_source(path, "it")
