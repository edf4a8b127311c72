"""Finding files and reading their bytes. This runs once per article, so it makes as few system calls as it can."""

# Paths stay strings: pathlib costs more than reading a small file.
# ruff: noqa: PTH113, PTH118

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from phanloai.errors import InputError
from phanloai.limits import ARTICLE_BYTES, FOLDER_DEPTH, MEGABYTE
from phanloai.messages import Message, cause_in_vietnamese

NOT_A_FILE = "It is a pipe, socket or device, not a file. Remove it, or pipe its text to `-`."

_READ_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_FIRST_READ = 1 << 16
_SYSTEM_NAMES = {
    *("thumbs.db", "desktop.ini", "$recycle.bin", "system volume information"),
    *("__macosx", "icon\r", "lost+found", "_success"),
}
_DIGITS = re.compile(r"([0-9]+)")


def explain(error: OSError) -> Message:
    return Message(
        f"{error.strerror}. Check that it is there and that you may read it.",
        f"Không mở được tệp: {cause_in_vietnamese(error)}.",
    )


def broken_link(error: OSError) -> str:
    return f"The link cannot be followed ({error.strerror}). Fix or remove it."


def too_large(limit: int) -> InputError:
    return InputError(
        f"It is larger than the limit of {limit // MEGABYTE} MB. Split it into smaller parts.",
        vietnamese=f"Dung lượng vượt quá giới hạn {limit // MEGABYTE} MB. Hãy chia thành các phần nhỏ hơn.",
    )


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


def _natural_keys(names: list[str]) -> list[str]:
    """Keys that sort `2.txt` before `10.txt`, alike on every system. No name holds a slash or a null character."""
    parts = _DIGITS.split(unicodedata.normalize("NFC", "/".join(names)).lower())
    parts[1::2] = [digits.zfill(20) for digits in parts[1::2]]
    return [f"{key}\0\0{name}" for key, name in zip("\0".join(parts).split("/"), names, strict=False)]


def walk(folder: str, above: tuple[str, ...] = ()) -> Iterator[tuple[str, str | None]]:
    """Each file under `folder` in natural order, as (path, None), and whatever cannot be read as (path, reason).

    Hidden and system files are skipped. Links are followed; `above` holds the real paths that led here.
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
                if not is_page_assets(entry.path):
                    yield from walk(entry.path, (*above, real))
            else:
                entry.stat()
                yield entry.path, NOT_A_FILE
        except OSError as error:
            yield entry.path, broken_link(error)


def _entries(folder: str, real: str, above: tuple[str, ...]) -> list[os.DirEntry[str]]:
    if any(ancestor.startswith(real) for ancestor in above):
        raise InputError("The link loops back to a folder above it. Remove it.")
    if len(above) > FOLDER_DEPTH:
        raise InputError(f"It lies more than {FOLDER_DEPTH} folders deep. Move it higher.")
    try:
        with os.scandir(folder) as entries:
            shown = [entry for entry in entries if not ((name := entry.name)[0] == "." or is_system(name))]
    except OSError as error:
        raise InputError(explain(error)) from error
    keys = _natural_keys([entry.name for entry in shown])
    return [shown[place] for place in sorted(range(len(shown)), key=keys.__getitem__)]


def is_inside(path: str | os.PathLike[str], folder: str) -> bool:
    """Whether `path`, which need not exist yet, is `folder` or lies under it, however either is spelt or linked."""
    target = Path(os.path.realpath(path))
    existing = filter(os.path.exists, (target, *target.parents))
    return os.path.exists(folder) and any(one.samefile(folder) for one in existing)  # noqa: PTH110


def is_system(name: str) -> bool:
    """Whether a program left it there. Word and Excel keep a "~$" file beside each open document."""
    return name.startswith("~$") or name.lower() in _SYSTEM_NAMES


def is_page_assets(folder: str) -> bool:
    """Whether it is the `page_files` folder of frames and scripts that a browser saves beside `page.html`."""
    return folder.endswith("_files") and any(
        os.path.isfile(folder.removesuffix("_files") + suffix) for suffix in (".html", ".htm")
    )
