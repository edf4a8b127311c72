"""The TOML files that users type: feed lists and definitions."""

import difflib
import os
import tomllib
from collections.abc import Collection
from typing import Any

from phanloai.errors import SettingsError
from phanloai.sources.decoding import read_text


def read_typed(path: str | os.PathLike[str]) -> str:
    return as_typed(read_text(path))


def as_typed(text: str) -> str:
    """A file's text, without the invisible characters that editors and web pages add."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ").rstrip("\x1a")


def parse_toml(text: str, known: Collection[str], advice: str) -> dict[str, Any]:
    """The document as a `table`. `advice` says how such a file is written."""
    try:
        document = tomllib.loads(text)
    except (RecursionError, ValueError) as error:
        raise SettingsError(f"it is not TOML: {error}. Put text in straight quotes. {advice}.") from error
    return table(document, known, "the file", advice)


def table(written: Any, known: Collection[str], place: str, advice: str) -> dict[str, Any]:
    """A table with its keys in lower case. An unknown key is an error, as a misspelt one would change nothing."""
    if not isinstance(written, dict):
        raise SettingsError(f"{place} is not a table. {advice}.")
    values = {key.strip().lower().replace("-", "_"): value for key, value in written.items()}
    for key in values.keys() - known:
        close = difflib.get_close_matches(key[:50], known, 1)
        hint = f"Did you mean {close[0]}?" if close else f"It may have: {', '.join(known)}."
        raise SettingsError(f"{place} has the unknown key {key[:50]!r}. {hint}")
    return values


def entries(document: dict[str, Any], *names: str) -> list[Any]:
    """The values under any of these `names`. Each name may hold a list or a single value."""
    groups = (document.get(name, []) for name in names)
    return [entry for group in groups for entry in (group if isinstance(group, list) else [group])]
