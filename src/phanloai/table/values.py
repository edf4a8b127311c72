"""Categorical cells. Spellings that differ in case, spaces, Unicode form or the tone mark's place are one value."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phanloai.strings import tidy
from phanloai.table.table import TextColumn
from phanloai.text.spelling import standard

BLANKS = " \t\r\n\0\x1a\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"
EMPTY = -1
"""The code of a cell that holds no value."""

NO_VALUE = frozenset(("", "n/a", "null", "nan", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"))
"""What programs write for an empty cell, and Excel for a formula that failed."""

_GUARD = re.compile(r"""^'(?=[-=+@0-9])|^="(.*)"$""")  # how a cell is kept as text in Excel
_NUMBER = re.compile(r"(-?[0-9]+)[.,]([0-9]{1,2})")


class Categories(NamedTuple):
    """A column as places in its distinct values, which are sorted by key."""

    keys: list[str]
    spellings: list[str]
    """The commonest spelling of each."""
    codes: NDArray[np.int32]
    are_ticks: bool = False
    """Whether a tick was read as yes, and an empty cell as no."""

    def take(self, rows: NDArray[np.bool_]) -> "Categories":
        """These rows alone, with only the values that they hold."""
        codes = self.codes[rows]
        held = np.flatnonzero(np.bincount(codes + 1, minlength=len(self.keys) + 1)[1:])
        keys = [self.keys[place] for place in held]
        return Categories(keys, [self.spellings[place] for place in held], self.places_in(keys)[codes], self.are_ticks)

    def places_in(self, keys: list[str]) -> NDArray[np.int32]:
        """For each code, EMPTY too, the place of its value in `keys`, or EMPTY."""
        places = {key: place for place, key in enumerate(keys)}
        return np.array([*(places.get(key, EMPTY) for key in self.keys), EMPTY], np.int32)


def key_of(text: str) -> str:
    """A value, as it is compared. 1, 1.0 and 1,0 are the same, and a final full stop does not count."""
    text = _GUARD.sub(r"\1", tidy(unicodedata.normalize("NFKC", text)))
    text = text.removesuffix(".") or text
    if number := _NUMBER.fullmatch(text):
        return f"{number[1]}.{number[2]}".rstrip("0").rstrip(".")
    return " ".join(map(standard, text.casefold().split()))


def categories(cells: TextColumn) -> Categories:
    """Of a value's spellings, the commonest is shown; of those, the first in order."""
    counts, found = np.bincount(cells.codes).tolist(), [key_of(text) for text in cells.texts]
    commonest: dict[str, str] = {}
    for _, text, key in sorted(zip((-count for count in counts), cells.texts, found, strict=True)):
        commonest.setdefault(key, text)
    keys = sorted(commonest.keys() - NO_VALUE)
    codes = Categories(found, found, cells.codes).places_in(keys)[cells.codes]
    return Categories(keys, [tidy(commonest[key]) for key in keys], codes)
