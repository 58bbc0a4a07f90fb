"""A class as it arrives: patterns, zip files, any letter case, and what macOS leaves about."""

import csv
import io
import zipfile
from pathlib import Path

import pytest

from cilog.frontends.grading import intake
from cilog.frontends.grading.cli import main

LITTER = "\0\5\26\7"


@pytest.fixture
def mark(write):
    def mark(*arguments, checks="check p => yes."):
        main([str(write("checks.cil", checks)), *arguments, "--csv", "marks.csv"])
        with Path("marks.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["submission"]: row["score"] for row in csv.DictReader(file)}

    return mark


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_a_pattern_in_any_letter_case(write, mark, start_method):
    write("all/José/HW1.CIL", "load helper. p <- q.")
    write("all/José/Helper.Cil", "q.")
    write("all/José/._HW1.CIL", LITTER)
    write("all/bob.PL", "p :- fail.")
    write("all/._bob.PL", LITTER)
    write("all/__MACOSX/a.cil", LITTER)
    expected = {"all/José/": "1", "all/bob.PL": "0"}
    assert mark("all/*") == mark("all/*", checks="submission hw1. check p => yes.") == expected
    assert Path("marks.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_a_zip_of_the_class(mark, capsys):
    members = {
        "hw/ann.cil": "p.",
        "hw/bob/work/a.pl": ":- [b].",
        "hw/bob/work/b.pl": "p.",
        "hw/cy.zip": zipped({"cy/a.cil": "p <- q.", "__MACOSX/cy/._a.cil": LITTER}),
        "hw/di.zip": "not a zip",
        "hw/ed.zip": zipped({"../ann.cil": ""}),
        "hw/notes.txt": "",
        "__MACOSX/hw/._ann.cil": LITTER,
    }
    Path("all.zip").write_bytes(zipped(members))
    scores = {"ann.cil": "1", "bob/": "1", "cy.zip": "0", "di.zip": "0", "ed.zip": "0"}
    assert mark("all.zip") == {f"all.zip/hw/{name}": score for name, score in scores.items()}
    shown = capsys.readouterr()
    assert "cy.zip/a.cil:1" in shown.out.replace("\\", "/") and "notes.txt" in shown.err


def test_each_of_several_zips_is_one_student(mark, start_method):
    Path("ann.zip").write_bytes(zipped({"a.cil": "p <- q.", "b.cil": "q."}))
    Path("bob.zip").write_bytes(zipped({"a.cil": ""}))
    assert mark("*.zip") == {"ann.zip": "1", "bob.zip": "0"}


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"../out.cil": "p."}, "outside its folder"),
        ({"/out.cil": "p."}, "outside its folder"),
        ({"a\\..\\..\\out.cil": "p."}, "outside its folder"),
        ({"C:/out.cil": "p."}, "outside its folder"),
        ({"a.cil": " " * 2_000_000}, "over the limit"),
        ({}, "no submission"),
    ],
)
def test_a_zip_that_is_refused(write, capsys, monkeypatch, members, words):
    monkeypatch.setattr(intake, "MAX_UNPACKED_MEGABYTES", 1)
    Path("all.zip").write_bytes(zipped(members))
    assert main([str(write("checks.cil", "check p => yes.")), "all.zip"]) == 2
    assert words in capsys.readouterr().err


@pytest.mark.parametrize(
    ("files", "is_class"),
    [
        ({"ann.cil": "p.", "bob.cil": "p <- q."}, True),
        ({"ann/a.cil": "p.", "bob/a.cil": "p."}, True),
        ({"main.cil": "p <- q.", "parts.cil": "q."}, False),
    ],
)
def test_a_folder_that_looks_like_a_class(write, mark, capsys, files, is_class):
    for name, text in files.items():
        write(f"all/{name}", text)
    assert list(mark("all")) == ["all/"]
    assert ("looks like a whole class" in capsys.readouterr().err) == is_class
