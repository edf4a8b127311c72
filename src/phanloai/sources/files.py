"""Finding files and reading their bytes. This runs once per article, so it spends no system call that it can spare."""

import os
import re
import unicodedata
from collections.abc import Iterator

from phanloai.errors import InputError
from phanloai.limits import ARTICLE_BYTES, FOLDER_DEPTH, MEGABYTE

_READ_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_FIRST_READ = 1 << 16
_SYSTEM_NAMES = {"thumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "system volume information", "icon\r"}
_HIDDEN_STARTS = (".", "~$")  # Word and Excel keep a "~$" file beside each open document
_DIGITS = re.compile(r"([0-9]+)")


def explain(error: OSError) -> str:
    """The system's reason, as the middle of a sentence."""
    return (error.strerror or str(error)).lower()


def too_large(limit: int) -> InputError:
    return InputError(f"larger than the limit of {limit // MEGABYTE} MB; split it into smaller parts")


def read_bytes(path: str, limit: int = ARTICLE_BYTES) -> bytes:
    """A whole file of at most `limit` bytes, or InputError."""
    try:
        descriptor = os.open(path, _READ_FLAGS)
        try:
            data = os.read(descriptor, _FIRST_READ)
            while more := os.read(descriptor, len(data)):
                data += more
                if len(data) > limit or os.fstat(descriptor).st_size > limit:
                    raise too_large(limit)
            return data
        finally:
            os.close(descriptor)
    except OSError as error:
        raise InputError(explain(error)) from error


def natural_key(name: str) -> tuple[list[str], str]:
    """Sorts `2.txt` before `10.txt`, alike on every system."""
    parts = _DIGITS.split(unicodedata.normalize("NFC", name).lower())
    parts[1::2] = [digits.zfill(20) for digits in parts[1::2]]
    return parts, name


def walk(folder: str, above: tuple[str, ...] = ()) -> Iterator[tuple[str, str | None]]:
    """Each file under `folder` in natural order, as (path, None), and whatever cannot be read as (path, reason).

    Hidden and system files are passed over. Links are followed; `above` holds the real paths that led here.
    """
    try:
        real = os.path.join(os.path.realpath(folder), "")
        entries = _entries(folder, real, above)
    except InputError as error:
        yield folder, str(error)
        return
    for entry in entries:
        try:
            if entry.is_file():
                yield entry.path, None
            elif entry.is_dir():
                yield from walk(entry.path, (*above, real))
            else:
                entry.stat()
                yield entry.path, "a pipe, socket or device, not a file; move it out of the folder"
        except OSError as error:
            yield entry.path, f"a broken link ({explain(error)}); mend or remove it"


def _entries(folder: str, real: str, above: tuple[str, ...]) -> list[os.DirEntry[str]]:
    if any(ancestor.startswith(real) for ancestor in above):
        raise InputError("a link that loops back to a folder above it; remove it")
    if len(above) > FOLDER_DEPTH:
        raise InputError(f"more than {FOLDER_DEPTH} folders deep; move it higher")
    try:
        with os.scandir(folder) as entries:
            shown = [entry for entry in entries if not is_hidden(entry.name)]
    except OSError as error:
        raise InputError(explain(error)) from error
    return sorted(shown, key=lambda entry: natural_key(entry.name))


def is_hidden(name: str) -> bool:
    return name.startswith(_HIDDEN_STARTS) or name.lower() in _SYSTEM_NAMES
