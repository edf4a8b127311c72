"""Gathering a day's stories into events. A large event, such as a storm, is told in many stories."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from phanloai.stories.vectors import row_products
from phanloai.text.jit import Array

_ROUNDS = 5
_NEAR_TEXTS, _NEAR_HEADLINES = 0.2, 0.06
"""The cosines with which a story joins an event. Texts alone would join all of a day's football."""

_LARGE_EVENT, _VERY_NEAR_TEXTS = 6, 0.33
"""Fewer stories than this may be near by chance, so of them only the very near ones join."""

_ALIKE_TEXTS, _ALIKE_HEADLINES = 0.22, 0.14
"""The cosines with which two events may be one."""


class Event(NamedTuple):
    stories: Array
    texts: Array
    headlines: Array
    """The directions of its stories' vectors."""


def find_events(seeds: Iterable[int], texts: csr_matrix, headlines: csr_matrix) -> list[tuple[Array, Array]]:
    """Each event's stories, and the cosine of each with it. A row of the matrices is the sum of a story's vectors.

    Each of the `seeds` that is still free gathers the stories near it, and then those near the mean of them all.
    An event that is like an earlier one joins it if either is large, and is otherwise left out.
    """

    def event_of(stories: Array) -> Event:
        return Event(stories, _direction(texts[stories]), _direction(headlines[stories]))

    unit_texts, unit_headlines, is_free = unit(texts), unit(headlines), np.ones(texts.shape[0], bool)
    events: list[Event] = []
    for seed in filter(is_free.__getitem__, seeds):
        event = first = event_of(np.array([seed]))
        may_join = is_free & (unit_headlines @ event.headlines >= _NEAR_HEADLINES)
        for _ in range(_ROUNDS):
            event = event_of(np.union1d(seed, np.flatnonzero(may_join & (unit_texts @ event.texts >= _NEAR_TEXTS))))
        if len(event.stories) < _LARGE_EVENT:
            event = event_of(
                np.union1d(seed, np.flatnonzero(may_join & (unit_texts @ first.texts >= _VERY_NEAR_TEXTS)))
            )
        is_free[event.stories] = False
        alike = [other for other in events if _are_alike(event, other)]
        if not alike or any(len(one.stories) >= _LARGE_EVENT for one in (event, *alike)):
            events = [other for other in events if not _are_alike(event, other)]
            events.append(event_of(np.concatenate([one.stories for one in (*alike, event)])))
    return [(event.stories, unit_texts[event.stories] @ event.texts) for event in events]


def unit(sums: csr_matrix) -> csr_matrix:
    """Each row cut to length 1. A short text's vector is shorter on purpose, and stays so."""
    return csr_matrix(sums.multiply(1 / np.sqrt(np.maximum(row_products(sums, sums), 1))[:, None]))


def _direction(vectors: csr_matrix) -> Array:
    total = np.asarray(vectors.sum(axis=0)).ravel()
    return total / max(np.linalg.norm(total), 1)


def _are_alike(one: Event, other: Event) -> bool:
    return bool(one.headlines @ other.headlines >= _ALIKE_HEADLINES and one.texts @ other.texts >= _ALIKE_TEXTS)
