"""Full-text search that minds neither accents nor case: `da nang` finds `Đà Nẵng`."""

import re
import unicodedata

_PLAIN_D = str.maketrans("đĐÐ", "dDD")
_MOST_SYLLABLES = 32


def match_expression(typed: str) -> str:
    """What a person typed, as an FTS5 query in which nothing is syntax.

    Syllables in a row are a phrase: without accents, nearly every article holds `da` and `nang` somewhere. Commas
    separate phrases that must all occur.
    """
    parts = unicodedata.normalize("NFC", typed[:1000]).translate(_PLAIN_D).split(",")
    phrases = (" ".join(re.findall(r"[^\W_]+", part)[:_MOST_SYLLABLES]) for part in parts[:8])
    return " ".join(f'"{phrase}"' for phrase in phrases if phrase) or '""'
