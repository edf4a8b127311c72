"""A positional inverted index of a run of tokens: for each key, the places where it occurs.

The keys are spread over buckets by their highest bits, so the spellings of a word with any diacritics share one.
A bucket holds, for each of its keys: the key (8 bytes), the size of its list (4 bytes), and the list. That is the gaps
between its places, 7 bits to a byte, with the high bit set where more follow. All numbers are little-endian.
"""

from collections.abc import Sequence

import numpy as np

from phanloai.text.hash_table import number_keys
from phanloai.text.jit import Array, kernel, step, unsigned
from phanloai.text.keys import seal

BUCKETS = 1 << 11
_SHIFT = np.uint64(53)
_KEY_BYTES, _SIZE_BYTES = 8, 4
_HEADER_BYTES = _KEY_BYTES + _SIZE_BYTES


def bucket_of(key: np.uint64) -> int:
    return int(key >> _SHIFT)


def encode(keys: Array) -> dict[int, bytes]:
    """The buckets that are not empty."""
    numbers, firsts, _ = number_keys(_spread(keys), len(keys) // 32)
    distinct = keys[firsts]
    order = np.argsort(distinct)
    data, starts = _encode(numbers, distinct, order)
    buckets, first_terms = np.unique(distinct[order] >> _SHIFT, return_index=True)
    bounds = [*starts[order[first_terms]].tolist(), len(data)]
    return {bucket: data[bounds[i] : bounds[i + 1]].tobytes() for i, bucket in enumerate(buckets.tolist())}


def decode(buckets: Sequence[bytes], origins: Array, key: np.uint64, mask: np.uint64) -> Array:
    """In order, the places of the keys for which key & mask is `key`. Each bucket's are counted from its origin."""
    bounds = np.cumsum([0, *map(len, buckets)])
    places = _decode(np.frombuffer(b"".join(buckets), np.uint8), bounds, origins, key, mask)
    return np.sort(places, kind="stable") if ~mask else places


@kernel
def follow(ends: Array, places: Array, is_optional: bool) -> Array:
    """The `ends` of the matches so far, each moved on by one token if that token is in `places`. Both are sorted."""
    longer, count, next_place = np.empty_like(ends), 0, 0
    for end in ends:
        while next_place < len(places) and places[unsigned(next_place)] <= end:
            next_place += 1
        is_followed = next_place < len(places) and places[unsigned(next_place)] == end + 1
        longer[unsigned(count)] = end + is_followed
        count += is_followed or is_optional
    return longer[:count]


@kernel
def holders(places: Array, starts: Array) -> Array:
    """The texts in which `places` lie, given the place at which each text starts. Both are in order."""
    texts, count, following = np.empty(min(len(places), len(starts)), np.int64), 0, 0
    for place in places:
        if following < len(starts) and starts[unsigned(following)] <= place:
            while following < len(starts) and starts[unsigned(following)] <= place:
                following += 1
            texts[count] = following - 1
            count += 1
    return texts[:count]


@kernel
def _spread(keys: Array) -> Array:
    """Other keys for the same tokens, of which every bit is random, as a hash table needs."""
    spread = np.empty_like(keys)
    for place, key in enumerate(keys):
        spread[place] = seal(key, 0)
    return spread


@kernel
def _encode(numbers: Array, keys: Array, order: Array) -> tuple[Array, Array]:
    """All the lists in the given order of their keys, and where each key's header starts."""
    sizes, previous = np.zeros(len(keys), np.int64), np.zeros(len(keys), np.int64)
    for place, number in enumerate(numbers):
        gap, previous[number] = place - previous[number], place
        sizes[number] += 1 + (gap >> 7 > 0) + (gap >> 14 > 0) + (gap >> 21 > 0) + (gap >> 28 > 0)
    starts, ends, total = np.empty_like(sizes), np.empty_like(sizes), 0
    for number in order:
        starts[number], ends[number], previous[number] = total, total + _HEADER_BYTES, 0
        total += _HEADER_BYTES + sizes[number]
    data = np.empty(total, np.uint8)
    for number in order:
        _write(data, starts[number], _KEY_BYTES, keys[number])
        _write(data, starts[number] + _KEY_BYTES, _SIZE_BYTES, unsigned(sizes[number]))
    for place, number in enumerate(numbers):
        gap, previous[number] = place - previous[number], place
        while gap > 127:
            data[ends[number]], gap = gap & 127 | 128, gap >> 7
            ends[number] += 1
        data[ends[number]] = gap
        ends[number] += 1
    return data, starts


@kernel
def _decode(data: Array, bounds: Array, origins: Array, key: np.uint64, mask: np.uint64) -> Array:
    """Damaged data gives wrong places, but is never read past its end."""
    places, count = np.empty(len(data), np.int64), 0
    for bucket in range(len(origins)):
        end = bounds[bucket]
        while end + _HEADER_BYTES < bounds[bucket + 1]:
            header, start = end, end + _HEADER_BYTES
            end = min(start + np.int64(_read(data, header + _KEY_BYTES, _SIZE_BYTES)), bounds[bucket + 1])
            if _read(data, header, _KEY_BYTES) & mask == key:
                place, shift = origins[bucket], 0
                for byte in data[start:end]:  # without a branch, which would often be mispredicted
                    goes_on = int(np.int64(byte) >> 7)
                    place += (np.int64(byte) & 127) << shift
                    places[unsigned(count)] = place
                    count, shift = count + 1 - goes_on, (shift + 7) & -goes_on
    return places[:count]


@step
def _write(data: Array, start: int, size: int, value: np.uint64) -> None:
    for place in range(size):
        data[start + place] = value >> unsigned(8 * place) & unsigned(255)


@step
def _read(data: Array, start: int, size: int) -> np.uint64:
    value = unsigned(0)
    for place in range(size):
        value |= unsigned(data[start + place]) << unsigned(8 * place)
    return value
