"""A search's matches: filtered, counted, and cut to a page by date.

This applies a `Filter` to arrays, as reading a row for each match is too slow. `browse.py` applies it in SQL.
"""

from collections import Counter

import numpy as np

from phanloai.json_text import parse_json
from phanloai.query import Query
from phanloai.store.archive import Database
from phanloai.store.counts import Counts
from phanloai.store.filter import IS_IN_DAYS, Filter
from phanloai.store.search import matching
from phanloai.store.search_facets import Facets, facets_of, seconds
from phanloai.text.jit import Array

_PLACE_BITS = 30


def results(
    database: Database, query: Query, wanted: Filter, after: tuple[str | float, int] | None, size: int
) -> tuple[list[list[int]], Counts]:
    """Up to `size` rows after a date and an id. A row has an article's id, or those of a story, the newest first."""
    ids = _within(database, matching(database, query), wanted)
    facets = facets_of(database, ids)
    has_topic, has_outlet = (
        values == facets.codes.get(name, -1) if name else np.ones(len(ids), bool)
        for name, values in ((wanted.topic, facets.topic), (wanted.outlet, facets.outlet))
    )
    if wanted.topic and wanted.also:
        has_topic |= facets.second_topic == facets.codes.get(wanted.topic, -1)
    chosen = np.flatnonzero(has_topic & has_outlet)
    topics, outlets = _tally(facets, facets.topic[has_outlet]), _tally(facets, facets.outlet[has_topic])
    ranks = facets.dated[chosen] << _PLACE_BITS | chosen  # as the ids are in order, these sort by date and then id
    stories = facets.story[chosen] if wanted.by_story else np.zeros(len(chosen), np.uint32)
    heads = np.flatnonzero(_is_newest_of_story(ranks, stories))
    if after:
        (dated,) = database.execute(f"SELECT {seconds('?')}", after[:1]).fetchone()
        heads = heads[ranks[heads] < (dated << _PLACE_BITS | np.searchsorted(ids, after[1]))]
    if len(heads) > size:
        heads = heads[np.argpartition(-ranks[heads], size)[:size]]
    rows = []
    for head in heads[np.argsort(-ranks[heads])]:
        members = np.flatnonzero(stories == stories[head]) if stories[head] else np.array([head])
        rows.append(ids[chosen[members[np.argsort(-ranks[members])]]].tolist())
    return rows, Counts(len(chosen), topics, outlets, outlets.total())


def _within(database: Database, ids: Array, wanted: Filter) -> Array:
    """The ids that have the filter's day and subject."""
    if not (wanted.day or wanted.subject):
        return ids
    number, source = ("article", "article_subjects") if wanted.subject else ("id", "articles")
    conditions = ["subject = :subject"] * bool(wanted.subject) + [IS_IN_DAYS] * bool(wanted.day)
    query = f"SELECT json_group_array({number}) FROM {source} WHERE {' AND '.join(conditions)}"
    return ids[np.isin(ids, parse_json(database.execute(query, wanted.parameters()).fetchone()[0]))]


def _tally(facets: Facets, codes: Array) -> Counter[str]:
    counts = np.bincount(codes, minlength=len(facets.codes)).tolist()
    return Counter({name: counts[code] for name, code in facets.codes.items() if counts[code]})


def _is_newest_of_story(ranks: Array, stories: Array) -> Array:
    """An article with no story stands alone."""
    is_newest, grouped = stories == 0, np.flatnonzero(stories)
    newest_first = grouped[np.argsort(-ranks[grouped])]
    is_newest[newest_first[np.unique(stories[newest_first], return_index=True)[1]]] = True
    return is_newest
