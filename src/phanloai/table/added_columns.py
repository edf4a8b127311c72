"""The headings of the columns that a prediction adds to the user's own."""

import re
from collections.abc import Sequence
from itertools import count

from phanloai.sources.records import fold

ADDED = ("label", "confidence", "note", "explanation")
HEADINGS = {"en": ADDED, "vi": ("Dự đoán", "Độ tin cậy", "Lưu ý", "Cách tính")}

_SUFFIX = re.compile(r"(?: [0-9]+|(?:_input)+)$")


def unused_heading(name: str, own: Sequence[str]) -> str:
    """`Dự đoán 2`, if `Dự đoán` is taken."""
    taken = set(map(fold, own))
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(one for one in names if fold(one) not in taken)


def earlier_answers(columns: Sequence[str]) -> set[str]:
    """The columns that an earlier prediction added. They are recognised by their first three headings, in order."""
    plain, found = [_SUFFIX.sub("", name) for name in columns], set[str]()
    for headings in HEADINGS.values():
        for start in range(len(plain)):
            if tuple(plain[start : start + 3]) == headings[:3]:
                found.update(columns[start : start + 3])
    return found
