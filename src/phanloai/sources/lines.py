"""The lines of a file or a pipe, whatever its encoding and line ends, in bounded memory."""

import codecs
import io
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import IO, Any

from phanloai.errors import InputError
from phanloai.limits import ARTICLE_BYTES, BLANK_LINES, MEGABYTE, SKIPPED_BYTES
from phanloai.sources.decoding import LOST_LETTERS, OFFICE_STARTS, decode, is_binary, not_text
from phanloai.sources.files import too_large

_HEAD = 4096
_BLOCK = MEGABYTE // 4


class Stream:
    """Bytes that can be read once, with a look at how they start."""

    def __init__(self, file: IO[bytes]) -> None:
        self.head = head = file.read(_HEAD)
        self._file = io.BufferedReader(_Rejoined(head, file), _BLOCK)
        self._wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # where a line end is two bytes
        self.start = head.decode("utf-16" if self._wide else "utf-8", "replace").lstrip("\ufeff")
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

    def lines(self) -> Iterator[bytes | InputError]:
        """Each line without its line feed, or the reason why it cannot be read."""
        return chain.from_iterable(
            [block] if isinstance(block, InputError) else block.split(b"\n") for block in self._blocks()
        )

    def text_lines(self) -> Iterator[Sequence[str | InputError]]:
        """`lines` as text, a block of them at a time. A damaged line does not affect the others."""
        for block in self._blocks():
            if isinstance(block, InputError):
                yield [block]
            elif isinstance(text := _decoded(block), str):
                yield text.split("\n")
            else:
                is_ansi = str(text) == LOST_LETTERS  # one line may be too short to show it
                yield [text if is_ansi and b"?" in line else _decoded(line) for line in block.split(b"\n")]

    def _blocks(self) -> Iterator[bytes | InputError]:
        """Whole lines, without the last line feed. UTF-16 comes as UTF-8; the rest as it is."""
        first = self.start.partition("\n")[0]
        if self.head.startswith(OFFICE_STARTS) or (is_binary(self.start) and (is_binary(first) or "\ufffd" in first)):
            raise not_text(self.head)
        (read, readline), blanks = self._readers(), 0
        while block := read():
            blanks = blanks + block.count(b"\n") if block.isspace() else 0
            if blanks > BLANK_LINES:
                raise InputError(
                    f"It has more than {BLANK_LINES:,} blank lines in a row. Remove them.",
                    vietnamese=f"Có hơn {BLANK_LINES} dòng trống liên tiếp. Hãy xóa chúng.",
                )
            whole_lines, line_feed, last = block.rpartition(b"\n")
            if line_feed:
                yield whole_lines
            if last and len(last := last + readline()) > ARTICLE_BYTES:
                _skip_line(last, readline)
                yield too_large(ARTICLE_BYTES)
            elif last:
                yield last.removesuffix(b"\n")

    def _readers(self) -> tuple[Callable[[], bytes], Callable[[], bytes]]:
        """A function that reads the next block, and one that reads to the end of a line."""
        if not (self._wide or re.match("[^\r]*\r[^\n]", self.start)):  # older Mac programs end lines with a return
            return partial(self._file.read1, _BLOCK), partial(self._file.readline, ARTICLE_BYTES + 1)
        source, target = ("utf-16", "utf-8") if self._wide else ("latin-1", "latin-1")
        text = io.TextIOWrapper(self._file, source, errors="replace", newline=None)
        return lambda: text.read(_BLOCK).encode(target), lambda: text.readline(ARTICLE_BYTES + 1).encode(target)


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


def _decoded(data: bytes) -> str | InputError:
    try:
        return decode(data)
    except InputError as error:
        return error


def _skip_line(part: bytes, readline: Callable[[], bytes]) -> None:
    skipped = 0
    while part and not part.endswith(b"\n"):
        skipped += len(part)
        if skipped > SKIPPED_BYTES:
            raise InputError(
                f"A line runs past {SKIPPED_BYTES // MEGABYTE} MB, so the rest was not read. Remove it.",
                vietnamese=f"Có một dòng dài quá {SKIPPED_BYTES // MEGABYTE} MB, nên phần sau không được đọc. Hãy xóa"
                " dòng đó.",
            )
        part = readline()
