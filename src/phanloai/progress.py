"""How the library reports as it works: its log, and the progress of a long job."""

import logging
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

log = logging.getLogger("phanloai")

Progress: TypeAlias = Callable[[Iterable[Any], str, int | None], Iterable[Any]]
"""Wraps (items, description, total), as `tqdm` does."""


def no_progress(items: Iterable[Any], description: str, total: int | None) -> Iterable[Any]:
    return items
