"""Grouping a day's stories into events. A large event, such as a storm, has many stories."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from phanloai.stories.vectors import row_products
from phanloai.text.jit import Array

_ROUNDS = 5
_NEAR_TEXTS, _NEAR_HEADLINES = 0.2, 0.06
"""The lowest cosine similarities at which a story joins an event. Texts alone would join all of a day's football."""

_LARGE_EVENT, _VERY_NEAR_TEXTS = 6, 0.33
"""In a smaller event the stories may be similar by chance, so they must reach this higher similarity."""

_ALIKE_TEXTS, _ALIKE_HEADLINES = 0.22, 0.14
"""The lowest cosine similarities at which two events may be the same."""


class Event(NamedTuple):
    stories: Array
    texts: Array
    headlines: Array
    """`texts` and `headlines` are the sums of its stories' vectors, scaled to length 1 at most."""


def find_events(seeds: Iterable[int], texts: csr_matrix, headlines: csr_matrix) -> list[tuple[Array, Array]]:
    """Each event's stories, and the cosine of each with it. A row of the matrices is the sum of a story's vectors.

    Each of the `seeds` that is in no event yet takes the stories similar to it, then those similar to their centroid.
    An event that is like an earlier one joins it if either is large, and is otherwise left out.
    """

    def event_of(stories: Array) -> Event:
        return Event(stories, _direction(texts, stories), _direction(headlines, stories))

    unit_texts, unit_headlines, is_free = unit(texts), unit(headlines), np.ones(texts.shape[0], bool)
    events: list[Event] = []
    for seed in filter(is_free.__getitem__, seeds):
        event = event_of(np.array([seed]))
        near = np.union1d(seed, np.flatnonzero(is_free & (unit_headlines @ event.headlines >= _NEAR_HEADLINES)))
        near_texts, is_seed = unit_texts[near], near == seed
        very_near = near[is_seed | (near_texts @ event.texts >= _VERY_NEAR_TEXTS)]
        for _ in range(_ROUNDS):
            if np.array_equal(gathered := near[is_seed | (near_texts @ event.texts >= _NEAR_TEXTS)], event.stories):
                break
            event = event_of(gathered)
        event = event if len(event.stories) >= _LARGE_EVENT else event_of(very_near)
        alike = [other for other in events if _are_alike(event, other)]
        if not alike or any(len(one.stories) >= _LARGE_EVENT for one in (event, *alike)):
            is_free[event.stories] = False
            events = [other for other in events if not _are_alike(event, other)]
            events.append(event_of(np.concatenate([one.stories for one in (*alike, event)])))
    return [(event.stories, unit_texts[event.stories] @ event.texts) for event in events]


def unit(sums: csr_matrix) -> csr_matrix:
    """Each row scaled down to length 1. A short text's vector is shorter on purpose, and is not scaled up."""
    return csr_matrix(sums.multiply(1 / np.sqrt(np.maximum(row_products(sums, sums), 1))[:, None]))


def _direction(vectors: csr_matrix, rows: Array) -> Array:
    total = np.zeros(vectors.shape[1], np.float32)
    for start, stop in zip(vectors.indptr[rows], vectors.indptr[rows + 1], strict=True):
        total[vectors.indices[start:stop]] += vectors.data[start:stop]
    return total / max(np.linalg.norm(total), 1)


def _are_alike(one: Event, other: Event) -> bool:
    return bool(one.headlines @ other.headlines >= _ALIKE_HEADLINES and one.texts @ other.texts >= _ALIKE_TEXTS)
