"""Writes a file whole or not at all. Every file that cilog leaves behind is written here."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory


def save(path: Path, content: str | bytes) -> None:
    """Write a draft beside a file, then put it in its place. Text is UTF-8. Raise OSError."""
    try:
        check_writable(path)
        _write(path, content.encode() if isinstance(content, str) else content)
    except OSError as error:
        error.filename = str(path)  # not the draft's
        raise


def _write(path: Path, data: bytes) -> None:
    target = Path(os.path.realpath(path))  # a symbolic link stays one
    if _is_stream(path) or not os.access(target.parent, os.W_OK):
        path.write_bytes(data)
        return
    with TemporaryDirectory(dir=target.parent, prefix=".cilog") as folder:
        with (draft := Path(folder, "draft")).open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            old = target.stat()
            if old.st_nlink > 1 or old.st_uid != draft.stat().st_uid:
                # A new file would lose its other names or its owner. The draft shows that it fits.
                target.write_bytes(data)
                return
            shutil.copymode(target, draft)
        draft.replace(target)


def check_writable(path: Path) -> None:
    """Raise OSError if a file could not be written. It leaves no trace."""
    if not path.exists():
        target = Path(os.path.realpath(path))
        target.touch(exist_ok=False)
        target.unlink()
    elif not path.is_fifo():  # opening a pipe would end its reader's input
        path.open("ab").close()


def _is_stream(path: Path) -> bool:
    """Say whether a name stands for a device, a pipe or an open descriptor, as /dev/stdout does."""
    is_descriptor = path.absolute().parent in (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))
    return is_descriptor or (path.exists() and not path.is_file())
