"""How a long job shows its progress."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

Progress: TypeAlias = Callable[[Iterable[Any], str, int | None], Iterable[Any]]
"""Wraps (items, description, total), as `tqdm` does."""


def no_progress(items: Iterable[Any], description: str, total: int | None) -> Iterable[Any]:
    return items
