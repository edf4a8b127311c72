"""How far a doubtful row is like the table's full rows, cell by cell."""

import re
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from phanloai.sources.header import NUMBER
from phanloai.table.table import TextColumn

Mask = NDArray[np.bool_]

_FIGURE = re.compile(r"\W{0,2}[0-9][0-9 .,/:%+eE-]*+\D{0,5}")
_CODE = re.compile(r"[^\s,0-9]*+[0-9][^\s,]*")
_WHOLE_PART = re.compile(r"[0-9]+(?:[ .,][0-9]{3}(?![0-9]))*")
_FULL = 0.75
"""A full row has at least this share of the cells that most rows have."""
_SAMPLE = 500
_KEY_COLUMNS = 3


def full_rows(columns: list[TextColumn], among: Mask) -> Mask:
    """Footers may outnumber the records of a short table, so the fuller rows say which columns are usually filled."""
    filled = [column.texts.astype(bool)[column.codes] for column in columns]
    counts = np.sum(filled, axis=0, dtype=np.int16) * among
    is_fuller = counts > counts.max() / 2
    usual = [one for one in filled if np.count_nonzero(one & is_fuller) > np.count_nonzero(is_fuller) / 2]
    return among & (np.sum(usual, axis=0, dtype=np.int16) >= _FULL * len(usual))


class Likeness:
    """Each array has one number for each of `rows`. Most are counts of that row's cells."""

    def __init__(self, columns: list[TextColumn], rows: NDArray[np.intp], is_full: Mask) -> None:
        self.cells = [column.take(rows) for column in columns]
        self.is_short = ~is_full[rows]
        self.filled = self._count(bool)
        self.words = self.filled - self._count(_FIGURE.fullmatch)
        self.like = np.zeros(len(rows), np.int64)
        """Numbers under numbers, and values that full rows have too. A name is neither like nor unlike."""
        self.unlike = np.zeros_like(self.like)
        self.known_words = np.zeros_like(self.like)
        """Those of `like` that are words."""
        self.missing_words = np.zeros_like(self.like)
        """Empty cells or numbers, where nearly every full row has words or a key."""
        self.keys = np.zeros_like(self.like)
        """Serial numbers and codes, in columns that have a different one in each row."""
        self.false_keys = np.zeros_like(self.like)
        """Other text in those columns."""
        self.large = np.zeros_like(self.like)
        """Numbers over twice those of most full rows, as a sum would be."""
        self.table_has_keys = False
        full = np.flatnonzero(is_full)
        full = full[:: len(full) // _SAMPLE + 1]
        for place, (column, cells) in enumerate(zip(columns, self.cells, strict=True)):
            if not (sample := [text for text in column[full] if text]):
                continue
            is_usual = len(sample) > 0.8 * len(full)
            if place < _KEY_COLUMNS and is_usual and _are_keys(sample):
                self._add_keys(cells)
            elif _share(sample, _FIGURE) > 0.5:
                self._add_numbers(cells, 2 * float(np.quantile(list(map(_size, sample)), 0.75)))
            else:
                has_words = cells.matches(bool) & ~cells.matches(_FIGURE.fullmatch)
                self.missing_words += is_usual & ~has_words
                if len(set(sample)) <= max(len(sample) / 2, 1):
                    is_known = cells.matches(bool) & (_counts_in(column, is_full, cells) > ~self.is_short)
                    self._add_evidence(cells, is_known)
                    self.known_words += is_known & has_words

    @property
    def has_key(self) -> Mask:
        return self.keys > self.false_keys

    def _count(self, test: Callable[[str], object]) -> NDArray[np.int64]:
        return np.sum([column.matches(test) for column in self.cells], axis=0, dtype=np.int64)

    def _add_keys(self, cells: TextColumn) -> None:
        self.table_has_keys, is_key = True, cells.matches(_CODE.fullmatch)
        self.keys += is_key
        self.false_keys += cells.matches(bool) & ~is_key
        self.missing_words += ~is_key

    def _add_numbers(self, cells: TextColumn, limit: float) -> None:
        self._add_evidence(cells, cells.matches(_FIGURE.fullmatch))
        self.large += cells.matches(lambda text: _size(text) > limit)

    def _add_evidence(self, cells: TextColumn, is_like: Mask) -> None:
        self.like += is_like
        self.unlike += cells.matches(bool) & ~is_like


def _are_keys(sample: list[str]) -> bool:
    """Whether they count up, perhaps from 1 again in each group, or are distinct codes."""
    if len(sample) < 3:
        return False
    counted = [int(text) for text in sample if text.isdecimal() and len(text) < 10]
    steps = np.diff(counted)
    if len(counted) > 0.8 * len(sample) and (steps > 0).mean() > 0.75 and 1 in (np.median(steps), counted[0]):
        return True
    codes = {text for text in sample if len(text) > 3 and _CODE.fullmatch(text) and not re.search("[./%]", text)}
    is_amount = _share(sample, NUMBER) > 0.5 and len({len(code) for code in codes}) > 1
    return len(codes) > 0.8 * len(sample) and not is_amount


def _size(text: str) -> float:
    """Roughly, whichever the decimal mark is: 1.234.567,5 as 1234567. Words are 0."""
    whole = _FIGURE.fullmatch(text) and _WHOLE_PART.search(text)
    return float(re.sub("[ .,]", "", whole[0])) if whole else 0


def _share(sample: list[str], pattern: re.Pattern[str]) -> float:
    return sum(map(bool, map(pattern.fullmatch, sample))) / len(sample)


def _counts_in(column: TextColumn, rows: Mask, cells: TextColumn) -> NDArray[np.int64]:
    """For each of `cells`, how many of these `rows` of its column have the same text."""
    counts = dict(zip(column.texts, np.bincount(column.codes[rows], minlength=len(column.texts)), strict=True))
    return np.array([counts[text] for text in cells.texts], np.int64)[cells.codes]
