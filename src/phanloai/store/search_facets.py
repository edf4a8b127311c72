"""What a search sorts, filters and counts its matches by, as an array for each block of the index.

Reading a row of `articles` for each match would take longer than finding it.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from phanloai.json_text import parse_json, to_json
from phanloai.store.archive import Database, if_writable
from phanloai.store.search_index import BLOCK, checksum
from phanloai.store.second_topic import RUNNER_UP_IS_SECOND_TOPIC
from phanloai.text.jit import Array

_NAMED = ("topic", "second_topic", "outlet")
_FACETS = np.dtype([("dated", "<u4"), ("story", "<u4"), *((column, "<u2") for column in _NAMED)])


class Facets(NamedTuple):
    """Each array has one element per article."""

    dated: Array
    """In seconds since 1970."""
    story: Array
    """0 for none, and else the same for the articles of a story."""
    topic: Array
    second_topic: Array
    outlet: Array
    codes: dict[str, int]
    """The number that stands for each name in those three arrays. '' means no topic."""


def seconds(time: str) -> str:
    """SQL for a time as `Facets.dated` has it."""
    return f"max(0, min(coalesce(CAST(strftime('%s', {time}) AS INTEGER), 0), 0xFFFFFFFF))"


def facets_of(database: Database, ids: Array) -> Facets:
    """The `ids` are in order."""
    blocks = ids // BLOCK
    bounds = [*np.flatnonzero(np.diff(blocks, prepend=blocks[:1] - 1)).tolist(), len(ids)]
    places, parts, firsts = ids % BLOCK, [], []
    codes: dict[str, int] = {}
    code_of: list[int] = []
    for start, end in pairwise(bounds):
        names, data = _stored(database, blocks.item(start)) or _read(database, blocks.item(start))
        parts.append(np.frombuffer(data, f"V{_FACETS.itemsize}").take(places[start:end]).tobytes())
        firsts.append(len(code_of))
        code_of += [codes.setdefault(name, len(codes)) for name in parse_json(names)]
    found, offsets = np.frombuffer(b"".join(parts), _FACETS), np.repeat(np.array(firsts, np.int64), np.diff(bounds))
    topic, second_topic, outlet = (np.array(code_of, np.int64)[found[column] + offsets] for column in _NAMED)
    return Facets(found["dated"].astype(np.int64), found["story"], topic, second_topic, outlet, codes)


def blocks_without_facets(database: Database) -> list[int]:
    query = "SELECT block FROM search_blocks WHERE block NOT IN (SELECT block FROM search_facets)"
    return [block for (block,) in database.execute(query)]


def write_facets(database: Database, block: int) -> None:
    """The caller holds a transaction."""
    names, data = _read(database, block)
    insert = "INSERT OR REPLACE INTO search_facets VALUES (?, ?, ?, ?)"
    database.execute(insert, (block, checksum(block, names + data), names, data))


def _stored(database: Database, block: int) -> tuple[bytes, bytes] | None:
    """A damaged row is dropped, so that it is made again."""
    query = "SELECT checksum, CAST(names AS BLOB), CAST(facets AS BLOB) FROM search_facets WHERE block = ?"
    for stored, names, data in database.execute(query, (block,)).fetchall():
        if names and data and checksum(block, names + data) == stored:
            return names, data
        with if_writable(database):
            database.execute("DELETE FROM search_facets WHERE block = ?", (block,))
    return None


def _read(database: Database, block: int) -> tuple[bytes, bytes]:
    query = f"""SELECT id, {seconds("dated")}, coalesce((story + 1) & 0xFFFFFFFF, 0), coalesce(topic, ''),
        iif(runner_up IS NOT NULL AND {RUNNER_UP_IS_SECOND_TOPIC}, runner_up, ''), outlet
        FROM articles WHERE id BETWEEN ? AND ?"""
    facets, codes = np.zeros(BLOCK, _FACETS), {"": 0}
    for number, dated, story, *names in database.execute(query, (block * BLOCK, (block + 1) * BLOCK - 1)):
        facets[number % BLOCK] = dated, story, *(codes.setdefault(name, len(codes)) for name in names)
    return to_json(list(codes)), facets.tobytes()
