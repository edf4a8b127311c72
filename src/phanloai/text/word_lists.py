"""Lists of words as people write them: stop words, and dictionaries of compounds."""

import functools
import re
import unicodedata

from phanloai.resources import resource
from phanloai.text.spelling import standard

_NUMBER = r"[0-9][0-9.]{0,30}(?:[eE][-+]?[0-9]{1,3})?"
_RANK = re.compile(rf"^\W*+{_NUMBER}\W++(?=[^\W\d])")
_COUNT = re.compile(rf"(?<=\w)\W++{_NUMBER}(?:\W++{_NUMBER})?\W*+$")
_RANK_OR_COUNT = re.compile(f"{_RANK.pattern}|{_COUNT.pattern}")
_NEARLY_ALL = 0.9
_LETTER = re.compile(r"[^\W\d_]")
_DECORATION = re.compile(r"^(?:\W*+[0-9]{1,6}[.)]\s)*+\W*+|(?<=\w)\W++$")
"""Bullets, the numbers of a list's lines, quotation marks and full stops."""
LONGEST_PHRASE = 50
"""In syllables. A longer line of a list is a paragraph."""


def parse_stopwords(text: str) -> tuple[str, ...]:
    """The words of a list, sorted: one a line or between commas, with syllables joined by spaces or underscores.

    Lists are often made from a table of frequencies, so a number before or after a word is not part of it.
    """
    entries = (_RANK_OR_COUNT.sub("", entry) for entry in _entries(text))
    return tuple(sorted({"_".join(map(standard, re.findall(r"[^\W_]+", entry))) for entry in entries} - {""}))


def parse_dictionary(text: str) -> tuple[str, ...]:
    """The `standard_compounds` of a file like that of stop words.

    A number is part of a word, as in "công nghiệp 4.0", unless the file is a table of frequencies: nearly every word
    has a number on that side, and is there just once.
    """
    entries = set(filter(_LETTER.search, _entries(text)))
    for number in (_RANK, _COUNT):
        numbered = {number.sub("", entry) for entry in entries if number.search(entry)}
        if len(entries) > 2 and len(numbered) >= _NEARLY_ALL * len(entries):
            entries = {number.sub("", entry) for entry in entries}
    return standard_compounds("\n".join(entries))


@functools.lru_cache(maxsize=8)
def standard_compounds(text: str) -> tuple[str, ...]:
    """The words of a list, sorted, in lower case and with spaces between their syllables.

    Reading the result again changes nothing, so a model that is loaded has the words that it was trained with.
    """
    words = (_DECORATION.sub("", entry).split() for entry in _entries(text.replace("_", " ")) if _LETTER.search(entry))
    return tuple(sorted({" ".join(map(standard, parts)) for parts in words if len(parts) <= LONGEST_PHRASE}))


def _entries(text: str) -> list[str]:
    lines = unicodedata.normalize("NFC", text).splitlines()
    return [entry for line in lines for entry in re.split(r"[,;\t|]", line.partition("#")[0])]


@functools.cache
def bundled_stopwords() -> tuple[str, ...]:
    """The list in `stopwords/`."""
    return parse_stopwords(resource("stopwords/vi.txt").read_text("utf-8"))
