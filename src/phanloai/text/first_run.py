"""Making a first run shorter: a second process compiles the segmenter while this one compiles other kernels."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL

from phanloai.cache import cache_folder, is_writable
from phanloai.text import analysis
from phanloai.text.threads import thread_count


@contextmanager
def preparing_analysis() -> Iterator[None]:
    """If the kernel of `analyse` is not in the cache, another core compiles it while the block runs."""
    process = _start_compiling()
    try:
        yield
        if process:
            process.wait()
    finally:
        if process:
            process.kill()
            process.wait()


def _start_compiling() -> subprocess.Popen[bytes] | None:
    """None if there is no need of a second process, or no way to start one."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")  # not a program that embeds it
    with suppress(OSError):
        if is_python and not any(cache_folder().glob("_find_words-*")) and thread_count() > 1 and is_writable():
            paths = list(map(str, sys.path))
            script = f"import sys; sys.path[:] = {paths!a}; import {analysis.__name__} as m; m.compiled_kernel()"
            return subprocess.Popen([sys.executable, "-c", script], stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
    return None
