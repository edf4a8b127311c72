"""A model remembers which articles it has learnt, under which topics, by a hash of each."""

import zlib
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from phanloai.features.corpus import segment_corpus
from phanloai.model.model import Model, article_batches
from phanloai.model.parameters import Parameters, lexicon_of
from phanloai.sources.article import Article
from phanloai.text.hash_table import index_keys, look_up
from phanloai.text.jit import Array


def training_hashes(digests: Array, topics: Sequence[str]) -> Array:
    """A hash of each text's digest and topic. A change here needs a new `keys.HASH_VERSION`."""
    return digests.view(np.int64) ^ np.array([zlib.crc32(topic.encode(errors="replace")) for topic in topics], np.int64)


def has_seen(parameters: Parameters, digests: Array) -> Array:
    """For each text's digest, whether the model was trained on its words, under any topic."""
    table, is_seen = index_keys(parameters.training_hashes.astype(np.uint64)), np.zeros(len(digests), bool)
    for topic in parameters.topics:
        is_seen |= look_up(table, training_hashes(digests, [topic]).view(np.uint64), -1) >= 0
    return is_seen


def has_learnt(model: Model, articles: Iterable[Article]) -> Iterator[bool]:
    """For each article, whether the model was trained on its words under its label."""
    learnt, unaccented = set(model.parameters.training_hashes.tolist()), model.parameters.constants.unaccented
    lexicon = lexicon_of(model.settings, model.parameters.constants)
    for batch in article_batches(articles):
        texts, topics = [article.full_text for article in batch], [str(article.label) for article in batch]
        digests = segment_corpus(
            texts, with_tags=False, unaccented=unaccented, kind=model.settings.kind, lexicon=lexicon
        ).digests
        yield from (one in learnt for one in training_hashes(digests, topics).tolist())
