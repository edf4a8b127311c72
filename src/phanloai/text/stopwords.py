"""Lists of words as people write them: stop words, and dictionaries of compounds."""

import functools
import re
import unicodedata

from phanloai.resources import resource
from phanloai.text.spelling import standard

_NUMBER = r"[0-9][0-9.]{0,30}(?:[eE][-+]?[0-9]{1,3})?"
_RANK_OR_COUNT = re.compile(rf"^\W*+{_NUMBER}\W++(?=[^\W\d])|(?<=\w)\W++{_NUMBER}(?:\W++{_NUMBER})?\W*+$")
_DECORATION = re.compile(r"^\W*+(?:[0-9]{1,6}[.)]\s++)?|(?<=\w)\W++$")
"""Bullets, the numbers of a list's lines, quotation marks and full stops."""
LONGEST_PHRASE = 50
"""In syllables. A longer line of a list is a paragraph."""


def parse_stopwords(text: str) -> tuple[str, ...]:
    """The words of a list, sorted: one a line or between commas, with syllables joined by spaces or underscores.

    Lists are often made from a table of frequencies, so a number before or after a word is not part of it.
    """
    entries = (_RANK_OR_COUNT.sub("", entry) for entry in _entries(text))
    return tuple(sorted({"_".join(map(standard, re.findall(r"[^\W_]+", entry))) for entry in entries} - {""}))


@functools.lru_cache(maxsize=8)
def parse_dictionary(text: str) -> tuple[str, ...]:
    """The words of a list like that of stop words, sorted, in lower case and with spaces between their syllables.

    A number is part of a word, as in "công nghiệp 4.0", unless each of several words has one.
    """
    entries = [entry for entry in _entries(text) if re.search(r"[^\W\d_]", entry)]
    if len(entries) > 2 and all(map(_RANK_OR_COUNT.search, entries)):
        entries = [_RANK_OR_COUNT.sub("", entry) for entry in entries]
    words = (re.findall(r"[^\s_]+", _DECORATION.sub("", entry)) for entry in entries)
    return tuple(sorted({" ".join(map(standard, parts)) for parts in words if len(parts) <= LONGEST_PHRASE}))


def _entries(text: str) -> list[str]:
    lines = unicodedata.normalize("NFC", text).splitlines()
    return [entry for line in lines for entry in re.split(r"[,;\t|]", line.partition("#")[0])]


@functools.cache
def bundled_stopwords() -> tuple[str, ...]:
    """The list in `stopwords/`."""
    return parse_stopwords(resource("stopwords/vi.txt").read_text("utf-8"))
