"""The folder for what is prepared once: compiled kernels, and pyvi's models as tables.

Each file ends in a checksum, since a damaged table would change topics in silence, and damaged code could do anything.
"""

import functools
import hashlib
import mmap
import os
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

import platformdirs

from phanloai.atomic import replacing
from phanloai.errors import OutputError
from phanloai.progress import log

STAMPED = ("settings.py", "text/*.py", "features/*.py", "classifiers/**/*.py", "model/*.py")
_CHECKSUM_BYTES = 4


@functools.cache
def cache_folder() -> Path:
    """The folder for this version of the code. It may not exist yet, and may be read-only."""
    return Path(os.environ.get("PHANLOAI_CACHE") or platformdirs.user_cache_dir("phanloai")) / _code_stamp()


@functools.cache
def is_writable() -> bool:
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache_folder()).close()
    except OSError:
        return False
    return True


def share_cache() -> bool:
    """Let every user read the cache, whatever the umask: it holds nothing of anyone's. False if it is not writable."""
    new_folders = [folder for folder in cache_folder().parents if not os.path.lexists(folder)]
    if not is_writable():
        return False
    for path in (*new_folders, cache_folder(), *cache_folder().iterdir()):
        with suppress(OSError):  # it may be another user's
            path.chmod(path.stat().st_mode | (0o555 if path.is_dir() else 0o444))
    return True


@functools.cache
def announce_preparation() -> None:
    """Say, once, why this run is slow."""
    if is_writable():
        log.info("Preparing this job for first use, in %s. `phanloai prepare` does so for all jobs.", cache_folder())
    else:
        log.info("Preparing for this run only: the cache is read-only. Set PHANLOAI_CACHE to a writable folder.")


def store(name: str, contents: bytes | memoryview) -> None:
    """Keep a file, if that is possible. A read-only cache or a full disk costs only the next run's time."""
    with suppress(OutputError), replacing(cache_folder() / name) as file:
        file.writelines((contents, _checksum(name, contents)))


def stored(name: str) -> memoryview | None:
    """A file's contents, mapped into memory. None unless it is there, and is just as it was stored."""
    try:
        with (cache_folder() / name).open("rb") as file:
            whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    except (OSError, ValueError):  # an empty file cannot be mapped
        return None
    contents = whole[:-_CHECKSUM_BYTES]
    return contents if whole[-_CHECKSUM_BYTES:] == _checksum(name, contents) else None


def _checksum(name: str, contents: bytes | memoryview) -> bytes:
    """It covers the name too, so that one file cannot pass for another."""
    return zlib.crc32(contents, zlib.crc32(name.encode())).to_bytes(_CHECKSUM_BYTES)


def _code_stamp() -> str:
    """A digest of the code that tables and kernels are made from. numba would miss a change to a callee or constant."""
    package, digest = Path(__file__).parent, hashlib.sha256()
    for pattern in STAMPED:
        for path in sorted(package.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
