"""Full-text search that minds neither accents nor case: `da nang` finds `Đà Nẵng`."""

import re
import unicodedata

_PLAIN_D = str.maketrans("đĐÐ", "dDD")
_MOST_SYLLABLES = 32
_NOTHING = '""'


def match_expression(typed: str) -> str:
    """What a person typed, as an FTS5 query in which nothing is syntax.

    Syllables in a row are a phrase: without accents, nearly every article holds `da` and `nang` somewhere. Commas
    separate phrases that must all occur.
    """
    phrases = map(phrase_expression, typed[:1000].split(",")[:8])
    return " ".join(phrase for phrase in phrases if phrase != _NOTHING) or _NOTHING


def phrase_expression(phrase: str) -> str:
    """One run of syllables, whatever punctuation it holds."""
    syllables = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", phrase).translate(_PLAIN_D))
    return f'"{" ".join(syllables[:_MOST_SYLLABLES])}"'
