"""The search index: where each word and mark occurs, a block of articles at a time.

A block is written whole, so nothing is ever merged, and a deleted text leaves no trace in it. Triggers list in
`unindexed` the articles for which it is out of date. Writers hold a transaction, and readers a snapshot.
Each row has a checksum, as SQLite does not notice damage inside a value.
"""

import zlib
from collections.abc import Iterable
from sqlite3 import Connection

import numpy as np

from phanloai.features import postings
from phanloai.features.search_tokens import PhraseTokens, phrase_tokens, text_tokens
from phanloai.query import Query
from phanloai.sources.article import Article
from phanloai.store.sql import IN_LIST, json_list
from phanloai.text.batch import batches
from phanloai.text.jit import Array

BLOCK = 2048
"""Article ids per block. The triggers of migration 7 use the same number."""

_PLACE_BITS = 32
_START = np.dtype("<u4")


def checksum(row: int, data: bytes) -> int:
    return zlib.crc32(data, row & 0xFFFFFFFF)


def stale_blocks(database: Connection) -> list[int]:
    return sorted({article // BLOCK for (article,) in database.execute("SELECT article FROM unindexed")})


def write_block(database: Connection, block: int) -> None:
    """Index its articles afresh. An id with no article, or with no body yet, is an empty text."""
    ids, rows = (block * BLOCK, (block + 1) * BLOCK - 1), block * postings.BUCKETS
    texts = [""] * BLOCK
    query = "SELECT id, text, title, lead FROM articles JOIN bodies ON article = id WHERE id BETWEEN ? AND ?"
    for row in database.execute(query, ids):
        texts[row[0] % BLOCK] = Article(*row).full_text
    database.execute("DELETE FROM search_postings WHERE id BETWEEN ? AND ?", (rows, rows + postings.BUCKETS - 1))
    for table in ("search_blocks", "search_facets"):
        database.execute(f"DELETE FROM {table} WHERE block = ?", (block,))
    database.execute("DELETE FROM unindexed WHERE article BETWEEN ? AND ?", ids)
    if not any(texts):
        return
    keys, lengths = [], []
    for tokens in map(text_tokens, batches(texts)):
        keys.append(tokens.keys.copy())
        lengths.append(np.diff(tokens.bounds))
    starts = np.cumsum(np.concatenate([[0], *lengths]))[:-1].astype(_START).tobytes()
    database.execute("INSERT INTO search_blocks VALUES (?, ?, ?)", (block, checksum(block, starts), starts))
    filled = postings.encode(np.concatenate(keys))
    buckets = ((rows + one, filled.get(one, b"")) for one in range(postings.BUCKETS))  # so that a lost one is noticed
    insert = "INSERT INTO search_postings VALUES (?, ?, ?)"
    database.executemany(insert, ((row, checksum(row, data), data) for row, data in buckets))


class Index:
    """The index as one snapshot has it. A token's place is `rank of its block << _PLACE_BITS | offset`."""

    def __init__(self, database: Connection) -> None:
        rows = database.execute("SELECT block, checksum, CAST(starts AS BLOB) FROM search_blocks ORDER BY 1").fetchall()
        intact = _intact(rows)
        self.damaged: set[int] = {row[0] for row in rows} - intact.keys()
        """The blocks in which it has met damage so far. What `matching` says of their articles does not count."""
        self._database, self._blocks = database, np.array(list(intact), np.int64)
        starts = np.frombuffer(b"".join(intact.values()), _START).reshape(-1, BLOCK)
        self._starts = (starts + (np.arange(len(intact), dtype=np.int64) << _PLACE_BITS)[:, None]).ravel()

    def matching(self, query: Query) -> Array:
        """The ids, in order, of the articles that matched when they were indexed."""
        phrases = list(dict.fromkeys([*query.sought, *query.excluded]))
        tokens, matches = phrase_tokens(phrases), np.ones(len(self._starts), bool)
        for group, is_wanted in [*((one, True) for one in query.required), (query.excluded, False)]:
            holds = np.zeros_like(matches)
            ranks = np.flatnonzero(matches.reshape(-1, BLOCK).any(axis=1))
            for phrase in dict.fromkeys(group):
                holds[postings.holders(self._ends(tokens, phrases.index(phrase), ranks), self._starts)] = True
            matches &= holds == is_wanted
        ranks, places = np.divmod(np.flatnonzero(matches), BLOCK)
        return self._blocks[ranks] * BLOCK + places

    def _ends(self, tokens: PhraseTokens, phrase: int, ranks: Array) -> Array:
        """The last place of each match of a phrase in some blocks. Each token is sought only where matches are left."""
        first, *others = range(*tokens.bounds[phrase : phrase + 2])
        ends = self._places(tokens, first, ranks)
        for token in others:
            ranks = ranks[np.searchsorted(ends, ranks << _PLACE_BITS) < np.searchsorted(ends, ranks + 1 << _PLACE_BITS)]
            ends = postings.follow(ends, self._places(tokens, token, ranks), tokens.is_optional[token])
        return ends

    def _places(self, tokens: PhraseTokens, token: int, ranks: Array) -> Array:
        ids = (self._blocks[ranks] * postings.BUCKETS + postings.bucket_of(tokens.keys[token])).tolist()
        query = f"SELECT id, checksum, CAST(postings AS BLOB) FROM search_postings WHERE id {IN_LIST}"
        intact = _intact(self._database.execute(query, (json_list(ids),)))
        self.damaged.update(row // postings.BUCKETS for row in ids if row not in intact)
        buckets = [intact.get(row, b"") for row in ids]
        return postings.decode(buckets, ranks << _PLACE_BITS, tokens.keys[token], tokens.masks[token])


def _intact(rows: Iterable[tuple[int, int, bytes | None]]) -> dict[int, bytes]:
    return {row: data for row, stored, data in rows if data is not None and checksum(row, data) == stored}
