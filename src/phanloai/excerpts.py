"""Long texts and long lists, cut to fit a line."""

from collections.abc import Iterable


def shorten(text: str, limit: int) -> str:
    """`text`, cut after a whole word if it has over `limit` characters."""
    return text if len(text) <= limit else text[:limit].rsplit(" ", 1)[0] + "…"


def short(name: str) -> str:
    """A name or a value for a message."""
    return name if len(name) <= 40 else name[:39] + "…"


def some_of(names: Iterable[str], most: int = 15) -> str:
    """The first few of `names`, each cut short, for a message."""
    every = list(names)
    return ", ".join(map(short, every[:most])) + (f" and {len(every) - most:,} more" if len(every) > most else "")
