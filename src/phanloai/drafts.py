"""Temporary files and folders that are always cleaned up: the next process deletes what a killed one left.

A draft's owner holds a lock on it, which the system drops however the process ends. So a draft that can be locked is
abandoned. A temporary folder belongs to the draft that it is named after.
"""

import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

_DRAFT = re.compile(r"\.phanloai-[0-9a-f]{16}\.part")
_FOLDER_SUFFIX = ".d"


class Draft(NamedTuple):
    path: Path
    file: BinaryIO
    """Close it before moving the draft, as Windows needs. The lock stays."""


@contextmanager
def new_draft(folder: Path, mode: int = 0o666) -> Iterator[Draft]:
    """An empty file in `folder`. It is deleted when the block ends, unless the block has moved it."""
    with ExitStack() as cleanup:
        while True:
            path = folder / f".phanloai-{os.urandom(8).hex()}.part"
            cleanup.callback(_delete, path)
            file = cleanup.enter_context(open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)))
            _lock(file, cleanup)
            if path.exists():  # another process may have deleted it just before it was locked
                break
        yield Draft(path, file)


@contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    """A private folder, by default among the system's temporary files, that is deleted when the block ends."""
    parent = parent or Path(tempfile.gettempdir())
    delete_abandoned(parent)
    with new_draft(parent, 0o600) as draft:
        folder = Path(f"{draft.path}{_FOLDER_SUFFIX}")
        try:
            folder.mkdir(0o700)
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def delete_abandoned(folder: Path) -> None:
    """Delete the drafts and temporary folders in `folder` whose process has ended."""
    with suppress(OSError):
        names = [name for name in os.listdir(folder) if name.startswith(".phanloai-")]  # noqa: PTH208
        for name in filter(_DRAFT.fullmatch, {name.removesuffix(_FOLDER_SUFFIX) for name in names}):
            with suppress(OSError):
                if (path := folder / name).is_file() and not path.is_symlink():
                    _delete_unless_locked(path)
                if not os.path.lexists(path):
                    shutil.rmtree(f"{path}{_FOLDER_SUFFIX}", ignore_errors=True)


def _delete(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


if sys.platform == "win32":
    _MOVING_SECONDS = 60

    def _lock(file: BinaryIO, cleanup: ExitStack) -> None:
        """Windows deletes no file that is open."""

    def _delete_unless_locked(path: Path) -> None:
        """A new draft that is closed may be just about to move."""
        if time.time() - path.stat().st_mtime > _MOVING_SECONDS:
            path.unlink()

else:
    import fcntl

    def _lock(file: BinaryIO, cleanup: ExitStack) -> None:
        """Through a second descriptor, which stays open when the file is closed."""
        cleanup.callback(os.close, descriptor := os.dup(file.fileno()))
        with suppress(OSError):  # on a file system without locks, nobody can take the draft for abandoned either
            fcntl.flock(descriptor, fcntl.LOCK_EX)

    def _delete_unless_locked(path: Path) -> None:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            path.unlink()
