"""The folder for what is prepared once: compiled kernels, and pyvi's models as tables.

Each file ends in a checksum, since a damaged table would change topics in silence, and damaged code could do anything.
"""

import atexit
import functools
import hashlib
import io
import mmap
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import platformdirs

from phanloai.atomic import replacing
from phanloai.drafts import temporary_folder
from phanloai.progress import log

STAMPED = ("settings.py", "text/*.py", "features/*.py", "classifiers/**/*.py", "model/*.py")
_CHECKSUM_BYTES = 4


@functools.cache
def cache_folder() -> Path:
    """A writable folder for this version of the code. In place of a read-only cache, a temporary copy of it."""
    root = Path(os.environ.get("PHANLOAI_CACHE") or platformdirs.user_cache_dir("phanloai"))
    folder = root / _code_stamp()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        atexit.register((until_exit := ExitStack()).close)
        copy = until_exit.enter_context(temporary_folder())
        with suppress(OSError):
            for file in filter(Path.is_file, folder.rglob("*")):
                (copy / file.parent.relative_to(folder)).mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy / file.relative_to(folder))
        return copy
    return folder


@functools.cache
def announce_preparation() -> None:
    """Say, once, why this run is slow."""
    if cache_folder().name == _code_stamp():
        log.info("Preparing this job for first use, by compiling it into %s. This happens once.", cache_folder())
    else:
        log.info("Preparing for this run only: the cache is read-only. Set PHANLOAI_CACHE to a writable folder.")


@contextmanager
def storing(path: Path) -> Iterator[BinaryIO]:
    """A file of the cache, written atomically. What reads it must ignore the checksum at its end."""
    contents = io.BytesIO()
    yield contents
    with replacing(path) as file:
        file.writelines((contents.getbuffer(), _checksum(path, contents.getbuffer())))


def is_intact(path: Path) -> bool:
    """Whether the file is there, and is just as it was stored."""
    try:
        with path.open("rb") as file:
            contents = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    except (OSError, ValueError):  # an empty file cannot be mapped
        return False
    return contents[-_CHECKSUM_BYTES:] == _checksum(path, contents[:-_CHECKSUM_BYTES])


def _checksum(path: Path, contents: memoryview) -> bytes:
    """It covers the name too, so that one file cannot pass for another."""
    return zlib.crc32(contents, zlib.crc32(path.name.encode())).to_bytes(_CHECKSUM_BYTES)


def _code_stamp() -> str:
    """A digest of the code that tables and kernels are made from. numba would miss a change to a callee or constant."""
    package, digest = Path(__file__).parent, hashlib.sha256()
    for pattern in STAMPED:
        for path in sorted(package.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
