"""Counting the terms of one text. Training and prediction share these steps."""

import threading

import numpy as np

from phanloai.features.filtering import TermRule, Terms
from phanloai.text.hash_table import find
from phanloai.text.jit import Array, step, unsigned


class Tally(threading.local):
    """Each thread's own `seen` array for `count_columns`, for a vocabulary of this many terms."""

    def __init__(self, terms: int) -> None:
        self.counts = np.zeros(terms + 1, np.int32)


@step
def count_columns(terms: Terms, count: int, rule: TermRule, seen: Array, columns: Array, values: Array) -> int:
    """Write a text's distinct columns and their counts, and give how many there are.

    `seen` is all zeros before and after, with an element per column and a last one for terms that have none.
    """
    distinct, unknown, last = 0, len(seen) - 1, len(rule.position_counts) - 1
    for term in range(count):
        column = unsigned(terms.column[term])
        columns[unsigned(distinct)] = column
        distinct += (seen[column] == 0) & (terms.column[term] != unknown)
        seen[column] += rule.position_counts[unsigned(min(terms.start[term], last))]
    for place in range(distinct):
        column = unsigned(columns[place])
        values[place], seen[column] = seen[column], 0
    seen[unknown] = 0
    return distinct


@step
def count_known(
    terms: Terms, count: int, rule: TermRule, table: Array, seen: Array, columns: Array, values: Array
) -> int:
    """`count_columns` for the terms that a vocabulary's table holds."""
    for term in range(count):
        terms.column[term] = find(table, terms.key[term], len(seen) - 1)
    return count_columns(terms, count, rule, seen, columns, values)
