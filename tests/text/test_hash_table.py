import numpy as np
import pytest

from phanloai.text.hash_table import look_up, number_keys


@pytest.mark.parametrize(("size", "expected"), [(0, None), (1, None), (50_000, None), (50_000, 1)])
def test_numbers_keys_as_a_dictionary_would(size, expected):
    random = np.random.default_rng(size)
    keys = random.choice(random.integers(1, 2**64, size + 1, np.uint64), size)
    reference = {}
    for key in keys.tolist():
        reference.setdefault(key, len(reference))
    numbers, firsts, table = number_keys(keys, expected)
    assert numbers.tolist() == look_up(table, keys, -1).tolist() == [reference[key] for key in keys.tolist()]
    assert keys[firsts].tolist() == list(reference)
    assert (look_up(table, random.integers(1, 2**64, 1000, np.uint64), -1) == -1).all()
