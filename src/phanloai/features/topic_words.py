"""A topic model as a selection method: a word distribution per topic, beside a background that all topics share.

    P(term in topic) = BACKGROUND × background(term) + (1 − BACKGROUND) × own(term, topic)

The background is the mean of the topics' frequencies, so that a large topic counts no more than a small one.
It explains the words that every topic uses, and leaves `own` with those that set the topic apart.
"""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

BACKGROUND = 0.9


def topic_words(document_frequency: Numbers) -> Numbers:
    """A score per term, from `document_frequency` [term, topic]: minus the round in which some topic first names it.

    In each round every topic names its next strongest term. Those that the background explains in full come last,
    by how much more often the topic uses them.
    """
    frequencies = document_frequency / np.maximum(document_frequency.sum(axis=0), 1)
    background = frequencies.mean(axis=1)
    rounds = np.full(len(document_frequency), float(len(document_frequency)))
    for topic in frequencies.T:
        if len(used := np.flatnonzero(topic)):
            own = own_distribution(topic[used], background[used])
            strongest = used[np.lexsort((background[used] / topic[used], -own))]
            rounds[strongest] = np.minimum(rounds[strongest], np.arange(len(used)))
    return -rounds


def own_distribution(frequencies: Numbers, background: Numbers) -> Numbers:
    """The distribution under which a topic's positive `frequencies` are likeliest: what EM converges to.

    It is max(0, scale × frequency − odds × background), at the scale that makes it sum to 1. Terms turn positive in
    the order of background / frequency, so that scale is the least of those that the first 1, 2, … terms would need.
    """
    explained = BACKGROUND / (1 - BACKGROUND) * background
    order = np.argsort(explained / frequencies, kind="stable")
    scale = np.min((1 + np.cumsum(explained[order])) / np.cumsum(frequencies[order]))
    return np.maximum(scale * frequencies - explained, 0)
