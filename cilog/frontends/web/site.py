"""Makes the static site, and writes it to a folder."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

from cilog import saving
from cilog.errors import CilogError
from cilog.frontends.web import archive, third_party
from cilog.frontends.web.third_party import NPM_INSTALL, PYODIDE_VERSION, json_field
from cilog.session.locate import bundled_programs
from cilog.session.repl import BANNER

Site: TypeAlias = dict[str, bytes]  # by relative path

MANIFEST = "playground.json"
ARCHIVE = "python.pack"  # a host might inflate a ".gz" itself
FORMAT = "cilog playground"
EMPTY_IMPORT_MAP = b'<script type="importmap">{}'


class SiteError(CilogError):
    """A site that cannot be made or written as asked."""


def make_site(
    pyodide: Path | None = None,
    note: Callable[[str], None] = print,
    course: Sequence[dict[str, object]] = (),
) -> Site:
    """Return the site. With a local Pyodide, it holds all that the page asks for."""
    if pyodide and not third_party.is_pyodide(pyodide):
        raise SiteError(
            f"{pyodide} does not hold Pyodide {PYODIDE_VERSION}, which the page needs.\n"
            f"  Run this, and give node_modules/pyodide: {NPM_INSTALL}"
        )
    code = third_party.copied(pyodide) if pyodide else third_party.from_cdn()
    if not code.imports:
        note(f"CodeMirror is not beside Pyodide, so the editor is plain. Run: {NPM_INSTALL}")
    python = archive.python_files() | (archive.standard_files(pyodide) if pyodide else {})
    if not (bytecode := archive.bytecode_of(python, pyodide)):
        note("the page will start sooner if it is built with Python 3.12, or --pyodide and Node.")
    bundled = [
        {"name": path.name, "topic": path.parent.name, "text": path.read_text(encoding="utf-8")}
        for path in bundled_programs().values()
        if all(path.name != one["name"] for one in course)
    ]
    manifest = {
        "format": FORMAT,
        "version": 2,
        "banner": BANNER.replace(', or "quit." to leave', ', or "quit." to start again'),
        "pyodide": code.pyodide,
        "pyodideFiles": third_party.PYODIDE_PARTS,
        "hasCodeMirror": bool(code.imports),
        "programs": [*course, *bundled],
    }
    page = {one.name: one.read_bytes() for one in sorted(archive.PAGE.iterdir()) if one.is_file()}
    import_map = EMPTY_IMPORT_MAP.replace(b"{}", json.dumps({"imports": code.imports}).encode())
    page["index.html"] = page["index.html"].replace(EMPTY_IMPORT_MAP, import_map)
    return {
        MANIFEST: json.dumps(manifest).encode(),
        **page,
        ARCHIVE: archive.packed(python | bytecode),
        "NOTICES.txt": code.notices.encode(),
        **code.files,
    }


def write_site(site: Site, folder: Path) -> None:
    """Write to a folder that is new, empty or a playground already. Other files there stay."""
    if folder.exists() and not folder.is_dir():
        raise SiteError(f"{folder} is a file.\n  Name a new or empty folder.")
    if (
        folder.exists()
        and any(folder.iterdir())
        and json_field(folder / MANIFEST, "format") != FORMAT
    ):
        raise SiteError(
            f"{folder} holds files, and is not a playground.\n  Name a new or empty folder."
        )
    for name, content in site.items():  # the manifest is first, so a broken build can be redone
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        saving.save(folder / name, content)
