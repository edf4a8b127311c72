"""Pieces of SQL that several modules use."""

from collections.abc import Iterable

from phanloai.json_text import to_json

IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Its one parameter is a `json_list`, so SQLite's limit on the number of parameters does not apply."""

SHUFFLED = "id * 2654435761 % 4294967296"
"""For ORDER BY: an order that looks random, and is the same every time (Knuth's multiplicative hash)."""


def json_list(values: Iterable[object]) -> str:
    return to_json(list(values)).decode()
