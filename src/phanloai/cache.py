"""The folder for what is prepared once: compiled kernels, and pyvi's models as tables."""

import atexit
import functools
import hashlib
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

from phanloai.progress import log

STAMPED = ("settings.py", "text/*.py", "features/*.py", "classifiers/**/*.py", "model/*.py")


@functools.cache
def cache_folder() -> Path:
    """A writable folder for this version of the code. In place of a read-only cache, a temporary copy of it."""
    root = Path(os.environ.get("PHANLOAI_CACHE") or platformdirs.user_cache_dir("phanloai"))
    folder = root / _code_stamp()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        copy = Path(tempfile.mkdtemp(prefix="phanloai-"))
        atexit.register(shutil.rmtree, copy, ignore_errors=True)
        with suppress(OSError):
            for file in folder.rglob("*.*"):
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


def _code_stamp() -> str:
    """A digest of the code that tables and kernels are made from. numba would miss a change to a callee or constant."""
    package, digest = Path(__file__).parent, hashlib.sha256()
    for pattern in STAMPED:
        for path in sorted(package.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
