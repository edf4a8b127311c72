"""Writers work in blocks, so that results appear as they come and each write is worth its cost."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def in_blocks(items: Iterable[Item], size: int = 256) -> Iterator[list[Item]]:
    """Lists of up to `size` items, in order."""
    remaining = iter(items)
    while block := list(islice(remaining, size)):
        yield block
