"""Stop-word lists."""

import functools
import re
import unicodedata

from phanloai.resources import resource
from phanloai.text.spelling import standard


def parse_stopwords(text: str) -> tuple[str, ...]:
    """The words of a list, sorted: one a line or between commas, with syllables joined by spaces or underscores."""
    lines = unicodedata.normalize("NFC", text).splitlines()
    entries = (entry for line in lines for entry in re.split(r"[,;\t|]", line.partition("#")[0]))
    return tuple(sorted({"_".join(map(standard, re.findall(r"[^\W_]+", entry))) for entry in entries} - {""}))


@functools.cache
def bundled_stopwords() -> tuple[str, ...]:
    """The list in `stopwords/`."""
    return parse_stopwords(resource("stopwords/vi.txt").read_text("utf-8"))
