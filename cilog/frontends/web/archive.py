"""The Python that a site ships: this package, lark, and bytecode for what a visit needs first."""

import gzip
import io
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from cilog import resources
from cilog.frontends.web.third_party import PYTHON_VERSION

PAGE = Path(__file__).parent / "page"
# No page can use these, or they are in the site already.
LEFT_OUT = (
    "cilog/docs/",
    "cilog/frontends/jupyter/",
    "cilog/frontends/terminal/",
    "cilog/frontends/web/page/",
    "lark/__pyinstaller/",
    "lark/tools/",
)
# Pyodide has only the source of its standard library. These parts of it are slow to compile, and
# are needed for a first answer, so a site that holds Pyodide ships their bytecode too.
STANDARD = (
    "csv",
    "dataclasses",
    "difflib",
    "getpass",
    "hashlib",
    "json",
    "numbers",
    "pickle",
    "pkgutil",
)
MAX_COMPILING_SECONDS = 300
COMPILE = (
    "import sys; sys.path.insert(0, sys.argv[1]); "
    "from cilog.frontends.web.precompile import precompile; precompile(sys.argv[1])"
)
IN_NODE = """
const [pyodide, folder, script] = process.argv.slice(1);
const { loadPyodide } = await import(pyodide);
const python = await loadPyodide({ args: ["-", "/packages"] });
python.mountNodeFS("/packages", folder);
python.runPython(script);
"""


def python_files() -> dict[str, bytes]:
    """Return the source and data of this package and of lark, by path."""
    lark = find_spec("lark")
    assert lark and lark.origin
    folders = {
        "cilog": Path(resources.__file__).parent,
        "cilog/grammar": resources.folder("grammar"),
        "cilog/programs": resources.folder("programs"),
        "lark": Path(lark.origin).parent,
    }
    paths = {
        f"{name}/{path.relative_to(folder).as_posix()}": path
        for name, folder in folders.items()
        for path in folder.rglob("*")
        if path.is_file() and path.parent.name != "__pycache__"
    }
    return {
        name: path.read_bytes() for name, path in paths.items() if not name.startswith(LEFT_OUT)
    }


def standard_files(pyodide: Path) -> dict[str, bytes]:
    """Return the source of the standard modules whose bytecode is shipped, by path."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(pyodide / "python_stdlib.zip") as library:
        names = [name for name in library.namelist() if name.endswith(".py")]
        wanted = [name for name in names if name.removesuffix(".py").split("/")[0] in STANDARD]
        return {name: library.read(name) for name in wanted}
    return {}


def bytecode_of(files: dict[str, bytes], pyodide: Path | None) -> dict[str, bytes]:
    """Return bytecode and parser tables, or nothing if no Python here has Pyodide's version."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        for command in _compilers(str(folder), pyodide):
            with suppress(OSError, subprocess.SubprocessError):
                subprocess.run(
                    command, check=True, capture_output=True, timeout=MAX_COMPILING_SECONDS
                )
                made = folder.glob("**/__pycache__/*")
                return {path.relative_to(folder).as_posix(): path.read_bytes() for path in made}
    return {}


def _compilers(folder: str, pyodide: Path | None) -> Iterator[list[str]]:
    """Yield the commands that may run the right Python, the quickest first."""
    is_same = sys.version_info[:2] == PYTHON_VERSION
    python = sys.executable if is_same else "python{}.{}".format(*PYTHON_VERSION)
    yield [python, "-I", "-S", "-B", "-c", COMPILE, folder]
    if pyodide:
        module = (pyodide / "pyodide.mjs").resolve().as_uri()
        yield ["node", "--input-type=module", "-e", IN_NODE, module, folder, COMPILE]


def packed(files: dict[str, bytes]) -> bytes:
    """Return a gzipped tar file that holds no dates. A browser inflates one stream quickly."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, content in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return gzip.compress(buffer.getvalue(), compresslevel=6, mtime=0)
