"""Full-text search that minds neither accents nor case: `da nang` finds `Đà Nẵng`."""

import re
import unicodedata

from phanloai.store.archive import Database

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


def search(database: Database, typed: str, limit: int = 50, before: int = 2**63 - 1) -> list[int]:
    """The ids of matching articles below `before`, the latest stored first, which needs no pass over all."""
    query = "SELECT rowid FROM search WHERE search MATCH ? AND rowid < ? ORDER BY rowid DESC LIMIT ?"
    return [row[0] for row in database.execute(query, (match_expression(typed), before, limit))]
