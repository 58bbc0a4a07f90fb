"""Makes the files of the static site, and writes them to a folder."""

import io
import json
import zipfile
from collections.abc import Iterator
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path
from typing import TypeAlias

from cilog import resources
from cilog.errors import CilogError
from cilog.session.locate import bundled_programs
from cilog.session.repl import BANNER

Site: TypeAlias = dict[str, bytes]  # by relative path

# Later ones have Python 3.13 or 3.14, which overflow the browser's stack when they free a list
# of a few thousand items. Python 3.12 frees nested tuples in pieces.
PYODIDE_VERSION = "0.27.7"
PYODIDE_CDN = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
# The module is renamed, as some hosts do not know that ".mjs" is JavaScript.
PYODIDE_FILES = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.js": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "pyodide-lock.json": "pyodide-lock.json",
    "python_stdlib.zip": "python_stdlib.zip",
}
MANIFEST = "playground.json"
FORMAT = "cilog playground"
PAGE = Path(__file__).parent / "page"


class SiteError(CilogError):
    """A site that cannot be made or written as asked."""


def make_site(pyodide: Path | None = None) -> Site:
    """Return the site. With a local Pyodide, it holds all that the page asks for."""
    local = _pyodide_files(pyodide) if pyodide else {}
    manifest = {
        "format": FORMAT,
        "version": 1,
        "banner": BANNER.replace(', or "quit." to leave', ', or "quit." to start again'),
        "pyodide": "pyodide/pyodide.js" if local else f"{PYODIDE_CDN}pyodide.mjs",
        "programs": [
            {"name": name, "topic": path.parent.name, "text": path.read_text(encoding="utf-8")}
            for name, path in bundled_programs().items()
        ],
    }
    page = {path.name: path.read_bytes() for path in sorted(PAGE.iterdir()) if path.is_file()}
    return {MANIFEST: json.dumps(manifest).encode(), **page, "python.zip": _archive(), **local}


def write_site(site: Site, folder: Path) -> None:
    """Write to a folder that is new, empty or a playground already. Other files there stay."""
    if folder.exists() and not folder.is_dir():
        raise SiteError(f"{folder} is a file.\n  Name a new or empty folder.")
    if folder.exists() and any(folder.iterdir()) and not _is_playground(folder):
        raise SiteError(
            f"{folder} holds files, and is not a playground.\n  Name a new or empty folder."
        )
    for name, content in site.items():  # the manifest is first, so a broken build can be redone
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _is_playground(folder: Path) -> bool:
    return _field(folder / MANIFEST, "format") == FORMAT


def _field(path: Path, name: str) -> object:
    """Return a field of the JSON object in a file, or None if there is no such thing."""
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return content.get(name) if isinstance(content, dict) else None


def _pyodide_files(folder: Path) -> Site:
    is_whole = all((folder / name).is_file() for name in PYODIDE_FILES)
    if not is_whole or _field(folder / "package.json", "version") != PYODIDE_VERSION:
        raise SiteError(
            f"{folder} does not hold Pyodide {PYODIDE_VERSION}, which the page needs.\n"
            f'  Run "npm install pyodide@{PYODIDE_VERSION}", and give node_modules/pyodide.'
        )
    return {f"pyodide/{new}": (folder / old).read_bytes() for old, new in PYODIDE_FILES.items()}


def _archive() -> bytes:
    """Return this package and lark as a zip file, the same bytes each time."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(dict(_python_files()).items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _python_files() -> Iterator[tuple[str, bytes]]:
    lark = find_spec("lark")
    assert lark and lark.origin
    folders = {
        "cilog": Path(resources.__file__).parent,
        "cilog/grammar": resources.folder("grammar"),
        "cilog/programs": resources.folder("programs"),
        "lark": Path(lark.origin).parent,
    }
    for name, folder in folders.items():
        for path in folder.rglob("*"):
            if path.is_file() and path.parent.name != "__pycache__" and path.parent != PAGE:
                yield f"{name}/{path.relative_to(folder).as_posix()}", path.read_bytes()
    for file in distribution("lark").files or ():
        if file.name == "LICENSE":
            yield "lark/LICENSE", file.read_binary()
