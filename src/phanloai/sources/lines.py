"""The lines of a file or a pipe, whatever its encoding and line ends, in bounded memory."""

import codecs
import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

from phanloai.errors import InputError
from phanloai.limits import ARTICLE_BYTES, BLANK_LINES, MEGABYTE, SKIPPED_BYTES
from phanloai.sources.decoding import NOT_TEXT, is_binary, refuse_office_file
from phanloai.sources.files import too_large

_HEAD = 4096
_MARKS = "\ufeff"


class Stream:
    """Bytes that can be read once, with a look at how they start."""

    def __init__(self, file: IO[bytes]) -> None:
        self._head = head = file.read(_HEAD)
        self._file = io.BufferedReader(_Rejoined(head, file), MEGABYTE // 4)
        self._wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # where a line end is two bytes
        self.start = head.decode("utf-16" if self._wide else "utf-8", "replace").lstrip(_MARKS)
        """The first few thousand characters, good enough to tell the format by."""

    def read(self, limit: int) -> bytes:
        """Everything, or InputError past `limit` bytes."""
        parts, size = [], 0
        while part := self._file.read(MEGABYTE):
            parts.append(part)
            size += len(part)
            if size > limit:
                raise too_large(limit)
        return b"".join(parts)

    def lines(self) -> Iterator[bytes | None]:
        """Each line with its end, or None for one past the limit. UTF-16 comes as UTF-8; the rest as it is."""
        refuse_office_file(self._head)
        first = self.start.partition("\n")[0]
        if is_binary(self.start) and (is_binary(first) or "\ufffd" in first):
            raise InputError(NOT_TEXT)
        readline = self._line_reader()
        blanks = 0
        while line := readline():
            if len(line) > ARTICLE_BYTES:
                _skip_line(line, readline)
                yield None
                continue
            blanks = blanks + 1 if line.isspace() else 0
            if blanks > BLANK_LINES:
                raise InputError(f"It has more than {BLANK_LINES:,} blank lines in a row. Remove them.")
            yield line.removeprefix(codecs.BOM_UTF8)  # on any line, since people join files with `cat`

    def _line_reader(self) -> Callable[[], bytes]:
        if self._wide:
            return self._recoded("utf-16", "utf-8")
        if "\r" in self.start[:-1] and "\n" not in self.start.partition("\r")[2][:1]:  # as older Mac programs end lines
            return self._recoded("latin-1", "latin-1")
        return partial(self._file.readline, ARTICLE_BYTES + 1)

    def _recoded(self, source: str, target: str) -> Callable[[], bytes]:
        text = io.TextIOWrapper(self._file, source, errors="replace", newline=None)
        return lambda: text.readline(ARTICLE_BYTES + 1).encode(target)


class _Rejoined(io.RawIOBase):
    """A stream with its first bytes put back."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # Not `readinto1`, which may read on past what it has buffered, and loses that if the file is cut short.
        data = self._head.read(len(buffer)) or self._rest.read1(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _skip_line(part: bytes, readline: Callable[[], bytes]) -> None:
    skipped = 0
    while part and not part.endswith(b"\n"):
        skipped += len(part)
        if skipped > SKIPPED_BYTES:
            raise InputError(f"A line runs past {SKIPPED_BYTES // MEGABYTE} MB, so the rest was not read. Remove it.")
        part = readline()
