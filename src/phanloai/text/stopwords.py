"""Stop-word lists."""

import functools
import re
import unicodedata

from phanloai.resources import resource
from phanloai.text.spelling import standard

_NUMBER = r"[0-9][0-9.]{0,30}(?:[eE][-+]?[0-9]{1,3})?"
_RANK_OR_COUNT = re.compile(rf"^\W*+{_NUMBER}\W++(?=[^\W\d])|(?<=\w)\W++{_NUMBER}(?:\W++{_NUMBER})?\W*+$")


def parse_stopwords(text: str) -> tuple[str, ...]:
    """The words of a list, sorted: one a line or between commas, with syllables joined by spaces or underscores.

    Lists are often made from a table of frequencies, so a number before or after a word is not part of it.
    """
    lines = unicodedata.normalize("NFC", text).splitlines()
    entries = (entry for line in lines for entry in re.split(r"[,;\t|]", line.partition("#")[0]))
    entries = (_RANK_OR_COUNT.sub("", entry) for entry in entries)
    return tuple(sorted({"_".join(map(standard, re.findall(r"[^\W_]+", entry))) for entry in entries} - {""}))


@functools.cache
def bundled_stopwords() -> tuple[str, ...]:
    """The list in `stopwords/`."""
    return parse_stopwords(resource("stopwords/vi.txt").read_text("utf-8"))
