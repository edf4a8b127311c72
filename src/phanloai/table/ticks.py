"""Columns that are ticked: `x` or `✓` for yes, and nothing for no."""

from collections.abc import Iterable, Sequence

import numpy as np

from phanloai.table.table import TextColumn
from phanloai.table.values import Categories, categories, key_of

_VIETNAMESE, _ENGLISH = ("Có", "Không"), ("yes", "no")
_CROSSES = frozenset(["x", "×", "☒", "✗", "✘", "[x]", "(x)"])
_TICKS = _CROSSES | {"v", "✓", "✔", "✔\ufe0f", "√", "☑", "☑\ufe0f", "✅", "ü", "þ"}
"""The last two are ticks in the font Wingdings."""
_YES = _TICKS | {"có", "co", "yes", "true", "1"}
_UNTICKED = frozenset(["", "-", "–", "☐"])
_NO = _UNTICKED | {"không", "khong", "no", "false", "0"}


def are_ticks(found: Categories, cells: TextColumn) -> bool:
    """Whether nearly all that is written is ticks. Where few cells are empty, `x` and `✓` are two different answers."""
    if _TICKS.isdisjoint(found.keys):
        return False
    ticked = int(cells.matches(lambda text: key_of(text) in _TICKS).sum())
    unticked = int(cells.matches(_UNTICKED.__contains__).sum())
    crossed = int(cells.matches(lambda text: key_of(text) in _CROSSES).sum())
    others = len(cells) - ticked - unticked
    if min(crossed, ticked - crossed) > unticked / 2:
        return False
    return others <= ticked / 10 and (unticked > others or len(found.keys) == 1)


def read_ticks(cells: TextColumn, words: tuple[str, str]) -> Categories:
    """With `words` for yes and no. Any other text stays a value of its own, and `n/a` stays unknown."""
    keys = map(key_of, cells.texts)
    texts = [
        words[0] if key in _YES else words[1] if key in _NO else text
        for key, text in zip(keys, cells.texts, strict=True)
    ]
    return categories(TextColumn(np.array(texts, object), cells.codes))._replace(are_ticks=True)


def words_for(headings: Iterable[str]) -> tuple[str, str]:
    """Yes and no in the language of a table."""
    return _ENGLISH if all(map(str.isascii, headings)) else _VIETNAMESE


def words_among(values: Sequence[str]) -> tuple[str, str] | None:
    """The one of a model's values that means yes and the one that means no, if it has them."""
    yes, no = ([value for value in values if key_of(value) in words] for words in (_YES - _TICKS, _NO - _UNTICKED))
    return (yes[0], no[0]) if len(yes) == len(no) == 1 else None
