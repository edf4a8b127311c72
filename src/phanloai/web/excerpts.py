"""Showing where a search matched."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from phanloai.features.query_matching import QueryMatcher
from phanloai.query import Query
from phanloai.sources.article import Article

Line = list[tuple[str, bool]]
"""Pieces of text, and whether each is highlighted."""

_BEFORE, _LENGTH = 80, 240


class Excerpt(NamedTuple):
    title: Line
    text: Line
    """Around the first match after the title, or else from the beginning."""


def excerpts(query: Query, articles: Sequence[Article]) -> dict[str | int, Excerpt]:
    """By the articles' ids."""
    parts = [part for one in articles for part in (one.title, f"{one.lead}\n{one.text}".strip())]
    marked = _matcher(query).marked(parts)
    return {
        article.id: Excerpt(_pieces(*title, 0, len(title[0])), _excerpt(*rest))
        for article, title, rest in zip(articles, marked[::2], marked[1::2], strict=True)
    }


def marked_lines(query: Query, lines: Sequence[str]) -> list[Line]:
    return [_pieces(text, marks, 0, len(text)) for text, marks in _matcher(query).marked(lines)]


def _matcher(query: Query) -> QueryMatcher:
    return QueryMatcher([query._replace(excluded=())])


def _excerpt(text: str, marks: list[tuple[int, int]]) -> Line:
    """It is cut between words, and begins with the match's line or sentence if that is near."""
    first, last = marks[0] if marks else (0, 0)
    earliest = max(0, first - _BEFORE)
    start = max(text.rfind("\n", earliest, first), text.rfind(". ", earliest, first + 1)) + 1
    is_cut = not start and earliest > 0
    if is_cut:
        start = text.find(" ", earliest, first) + 1 or first
    end = min(start + _LENGTH, len(text))
    if end < len(text):
        end = max(end if (space := text.rfind(" ", first, end)) < 0 else space, min(last, first + 2 * _LENGTH))
    start += text[start : start + 1] in (" ", "\n")
    shown = _pieces(text.replace("\n", " "), marks, start, end)
    return [("… ", False)] * is_cut + shown + [(" …", False)] * (end < len(text))


def _pieces(text: str, marks: list[tuple[int, int]], start: int, end: int) -> Line:
    edges = [start, *(min(edge, end) for mark in marks if start <= mark[0] < end for edge in mark), end]
    return [(text[left:right], place % 2 == 1) for place, (left, right) in enumerate(pairwise(edges)) if left < right]
