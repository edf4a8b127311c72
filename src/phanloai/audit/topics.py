"""The problems of whole topics: too few articles, or no clear difference from another topic."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import median

import numpy as np

from phanloai.audit.findings import Finding
from phanloai.text.jit import Array

FEWEST_ARTICLES = 5
"""A model cannot learn a smaller topic well enough to judge its labels, and `compare` needs five for its folds."""
_SMALL, _SMALL_SHARE = 30, 0.2
"""A topic with fewer articles is tiny too, if it has less than this share of the median topic's."""
_CONFUSED_SHARE, _FEWEST_CONFUSED = 0.25, 5


def tiny_topics(sizes: Mapping[str, int]) -> Iterator[Finding]:
    """From each topic's count of usable articles, without copies."""
    least = max(FEWEST_ARTICLES, min(_SMALL, _SMALL_SHARE * median(sizes.values())))
    for topic, size in sorted(sizes.items(), key=lambda item: item[::-1]):
        if size < least:
            detail = f"{topic} has only {size} usable {'article' if size == 1 else 'articles'}."
            yield Finding(None, "tiny-topic", None, topic, f"{detail} Add more, or merge it into another topic.")


def confused_topics(topics: Sequence[str], labels: Array, predicted: Array) -> Iterator[Finding]:
    """Each pair in which many articles of one topic are taken for the other, the worst first."""
    counts = np.zeros((len(topics), len(topics)), np.int64)
    np.add.at(counts, (labels, predicted), 1)
    sizes = counts.sum(axis=1)
    shares = counts * (counts >= _FEWEST_CONFUSED) / np.maximum(sizes, 1)[:, None]
    is_worse_way = (shares > shares.T) | np.triu(shares == shares.T, 1)
    pairs = np.argwhere(is_worse_way & (shares >= _CONFUSED_SHARE)).tolist()
    for one, other in sorted(pairs, key=lambda pair: -shares[pair[0], pair[1]]):
        detail = (
            f"{counts[one, other]:,} of the {sizes[one]:,} articles of {topics[one]} are taken for {topics[other]},"
            f" and {counts[other, one]:,} of {sizes[other]:,} the other way round."
            " Merge the two, or label them by a clearer rule."
        )
        yield Finding(None, "confused-topics", None, topics[one], detail, topics[other])
