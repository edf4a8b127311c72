"""A table from keys to numbers: cuckoo hashing, so that a look-up is two reads and no branch.

A table is an array of (key, value) slots, under half full. A key is in one of two slots, named by the two
halves of its bits. Key 0 marks an empty slot.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from phanloai.text.instructions import either
from phanloai.text.jit import Array, in_place_kernel, kernel, step, unsigned

SLOT = np.dtype([("key", np.uint64), ("value", np.int32)])
_MOST_EVICTIONS = 500
_HALF, _LOW_HALF = np.uint64(32), np.uint64(2**32 - 1)


@step
def _homes(table: Array, key: Any) -> tuple[Any, Any]:
    size = unsigned(len(table))
    return (key >> _HALF) * size >> _HALF, (key & _LOW_HALF) * size >> _HALF


@step
def find(table: Array, key: Any, missing: int) -> int:
    """The key's value, or `missing`."""
    first, second = _homes(table, key)
    in_second = either(table[second].key == key, table[second].value, missing)
    return either(table[first].key == key, table[first].value, in_second)


@step
def insert(table: Array, key: Any, value: int) -> bool:
    """Add a key that is not there. False if the table is too full; it has then lost some key."""
    first, second = _homes(table, key)
    home = second if table[first].key else first
    for _ in range(_MOST_EVICTIONS):
        slot = table[home]
        key, value, slot.key, slot.value = slot.key, slot.value, key, value
        if key == 0:
            return True
        first, second = _homes(table, key)
        home = second if home == first else first
    return False


def number_keys(keys: Array, expected: int | None = None) -> tuple[Array, Array, Array]:
    """Number the distinct keys as they first appear: each key's number, each number's first place, and the table."""
    size = int(2.4 * (len(keys) if expected is None else expected)) + 64
    numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64)
    while (count := _number_keys(keys, table := np.zeros(size, SLOT), numbers, firsts)) < 0:
        size *= 2
    return numbers, firsts[:count].copy(), table


def index_keys(keys: Array) -> Array:
    """A table from each key to its first place in `keys`."""
    _, firsts, table = number_keys(keys)
    if len(firsts) < len(keys):
        table["value"] = firsts[table["value"]]
    return table


def flag_keys(groups: Sequence[tuple[int, Array]]) -> Array:
    """A table from each key to all of its flags. Each group is a flag and the keys that have it."""
    numbers, _, table = number_keys(np.concatenate([keys for _, keys in groups]))
    flags = np.zeros(len(numbers) + 1, np.int32)
    np.bitwise_or.at(flags, numbers, [flag for flag, keys in groups for _ in keys])
    table["value"] = flags[table["value"]]
    return table


@in_place_kernel
def _number_keys(keys: Array, table: Array, numbers: Array, firsts: Array) -> int:
    count = 0
    for place, key in enumerate(keys):
        number = find(table, key, count)
        numbers[place] = number
        if number == count:
            if not insert(table, key, number):
                return -1
            firsts[count] = place
            count += 1
    return count


@kernel
def look_up(table: Array, keys: Array, missing: int) -> Array:
    """Each key's value, or `missing`."""
    values = np.empty(len(keys), np.int32)
    for place, key in enumerate(keys):
        values[place] = find(table, key, missing)
    return values
