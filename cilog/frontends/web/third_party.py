"""The code of others that the page runs: its pinned versions, where it comes from, its notices."""

import json
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

# Later ones have Python 3.13 or 3.14, which overflow the browser's stack when they free a list
# of a few thousand items. Python 3.12 frees nested tuples in pieces.
PYODIDE_VERSION = "0.27.7"
PYTHON_VERSION = (3, 12)
PYODIDE_PARTS = ("pyodide.asm.js", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip")
# The module is renamed, as some hosts do not know that ".mjs" is JavaScript.
PYODIDE_FILES = {"pyodide.mjs": "pyodide.js"} | {name: name for name in PYODIDE_PARTS}
# Every package that the editor imports, directly or not, with its version and its one module.
CODEMIRROR = {
    "@codemirror/autocomplete": ("6.20.4", "dist/index.js"),
    "@codemirror/commands": ("6.11.2", "dist/index.js"),
    "@codemirror/language": ("6.13.1", "dist/index.js"),
    "@codemirror/lint": ("6.9.8", "dist/index.js"),
    "@codemirror/state": ("6.7.6", "dist/index.js"),
    "@codemirror/streamparser": ("6.0.0", "dist/index.js"),
    "@codemirror/view": ("6.44.3", "dist/index.js"),
    "@lezer/common": ("1.5.7", "dist/index.js"),
    "@lezer/highlight": ("1.2.5", "dist/index.js"),
    "@marijn/find-cluster-break": ("1.0.4", "src/index.js"),
    "crelt": ("1.0.7", "index.js"),
    "style-mod": ("4.1.5", "src/style-mod.js"),
    "w3c-keyname": ("2.2.8", "index.js"),
}
NPM_PACKAGES = [
    f"pyodide@{PYODIDE_VERSION}",
    *(f"{name}@{version}" for name, (version, _) in CODEMIRROR.items()),
]
NPM_INSTALL = " ".join(["npm install", *NPM_PACKAGES])
CDN = "https://cdn.jsdelivr.net"

# Pyodide's npm package has no licence file to copy.
PYODIDE_NOTICE = f"""\
The folder pyodide/ holds Pyodide, unmodified, by the Pyodide contributors and Mozilla.
It is under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source code is at https://github.com/pyodide/pyodide/tree/{PYODIDE_VERSION}

It includes CPython and its standard library, of which a few modules are also in python.pack:
copyright (c) 2001 Python Software Foundation, all rights reserved. Their licence, with those of
the software that they incorporate, is at
https://docs.python.org/3.12/license.html

It includes the runtime of Emscripten, under the MIT and University of Illinois/NCSA licences:
https://github.com/emscripten-core/emscripten/blob/main/LICENSE
"""


class Code(NamedTuple):
    pyodide: str  # the address of its module
    imports: dict[str, str]  # the page's import map; empty if there is no CodeMirror
    files: dict[str, bytes]
    notices: str


def from_cdn() -> Code:
    """Return the code for a site that holds no JavaScript but its own."""
    imports = {
        name: f"{CDN}/npm/{name}@{version}/{module}"
        for name, (version, module) in CODEMIRROR.items()
    }
    fetched = f"Pyodide (Mozilla Public License 2.0) and CodeMirror (MIT) come from {CDN}.\n"
    notices = _notices({"Not included, but fetched by the page": fetched})
    return Code(f"{CDN}/pyodide/v{PYODIDE_VERSION}/full/pyodide.mjs", imports, {}, notices)


def copied(pyodide: Path) -> Code:
    """Return the code for a site that asks no other host, with CodeMirror if it is beside this."""
    files = {f"pyodide/{new}": (pyodide / old).read_bytes() for old, new in PYODIDE_FILES.items()}
    notices, imports = {f"Pyodide {PYODIDE_VERSION}": PYODIDE_NOTICE}, {}
    packages = pyodide.absolute().parent
    if all(_is_version(packages / name, version) for name, (version, _) in CODEMIRROR.items()):
        for name, (version, module) in CODEMIRROR.items():
            path = f"codemirror/{name.removeprefix('@').replace('/', '-')}.js"
            files[path], imports[name] = (packages / name / module).read_bytes(), f"./{path}"
            licence = (packages / name / "LICENSE").read_text(encoding="utf-8")
            notices[f"{name} {version}, in {path}"] = licence
    return Code("pyodide/pyodide.js", imports, files, _notices(notices))


def is_pyodide(folder: Path) -> bool:
    """Say whether a folder is the whole of the pinned npm package."""
    is_whole = all((folder / name).is_file() for name in PYODIDE_FILES)
    return is_whole and _is_version(folder, PYODIDE_VERSION)


def json_field(path: Path, name: str) -> object:
    """Return a field of the JSON object in a file, or None if there is no such thing."""
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return content.get(name) if isinstance(content, dict) else None


def _is_version(package: Path, version: str) -> bool:
    return json_field(package / "package.json", "version") == version


def _notices(others: dict[str, str]) -> str:
    lark = distribution("lark")
    licence = "".join(file.read_text() for file in lark.files or () if file.name == "LICENSE")
    notices = {f"lark {lark.version}, in python.pack": licence or "MIT License\n", **others}
    sections = (f"{title}\n{'-' * len(title)}\n{text}" for title, text in notices.items())
    return "\n\n".join(["The third-party code in this site", *sections])
