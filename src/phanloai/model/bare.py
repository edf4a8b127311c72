"""Judging text that was typed without diacritics, from the same weights.

Terms that are spelt alike without their diacritics become one term, with the mean of their weights, each counted as
often as training articles held it.
"""

import numpy as np

from phanloai.features.vocabulary import Vocabulary
from phanloai.model.judge import Judge, Reckoning
from phanloai.text.kernels import Array
from phanloai.text.keys import keys_of_lines
from phanloai.text.language import WITHOUT_DIACRITICS
from phanloai.text.lexicon import load_alphabet
from phanloai.text.table import number_keys


def without_diacritics(judge: Judge) -> Judge:
    """The judge of bare text. Its terms keep the spelling of their commonest member."""
    full = judge.vocabulary
    groups, firsts, table = number_keys(keys_of_lines(full.lines, load_alphabet("bare")))
    holders = np.bincount(groups, full.holders)
    vocabulary = Vocabulary(full.take(firsts).lines, np.minimum(holders, full.articles), full.articles)
    shares = (full.holders / holders[groups]).astype(np.float32)

    def mean(weights: Array) -> Array:
        if not len(weights):
            return weights
        return np.stack([np.bincount(groups, topic * shares) for topic in weights.T], axis=1, dtype=np.float32)

    scorer = judge.reckoning.scorer
    scorer = scorer._replace(idf=vocabulary.idf, weights=mean(scorer.weights), plain=mean(scorer.plain))
    return Judge(vocabulary, Reckoning(WITHOUT_DIACRITICS, judge.reckoning.rule, table, scorer))
