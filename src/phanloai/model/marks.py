"""A model remembers which articles it has learnt, under which topics, by a number for each."""

import zlib
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from phanloai.features.corpus import segment_corpus
from phanloai.model.parameters import Parameters
from phanloai.sources.article import Article
from phanloai.text.batch import batches
from phanloai.text.kernels import Array


def marks(digests: Array, topics: Sequence[str]) -> Array:
    """A mark for each text's digest and topic."""
    return digests.view(np.int64) ^ np.array([zlib.crc32(topic.encode(errors="replace")) for topic in topics], np.int64)


def has_learnt(parameters: Parameters, articles: Iterable[Article]) -> Iterator[bool]:
    """For each article, whether the model was trained on its words under its label."""
    learnt = set(parameters.marks.tolist())
    for batch in batches(articles, lambda article: len(article.text)):
        digests = segment_corpus([article.full_text for article in batch], with_tags=False).digests
        yield from (mark in learnt for mark in marks(digests, [str(article.label) for article in batch]).tolist())
