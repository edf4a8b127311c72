"""The lines of a stream, in bounded memory."""

from collections.abc import Iterator
from typing import BinaryIO


def read_lines(stream: BinaryIO) -> Iterator[bytes]:
    return iter(stream)
