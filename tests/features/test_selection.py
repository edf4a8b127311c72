import math
from statistics import NormalDist

import numpy as np
import pytest
from scipy.stats import chi2_contingency
from scipy.stats.contingency import odds_ratio
from sklearn.metrics import mutual_info_score

from phanloai import Settings
from phanloai.features.corpus import segment_corpus
from phanloai.model.training import Trainer


def tables(counts, labels):
    return np.array([[[np.sum((counts > 0) == held, where=(labels == topic) == inside) for inside in (True, False)]
                      for held in (True, False)] for topic in set(labels)])  # fmt: skip


def chi2(counts, labels):
    return max(chi2_contingency(table, correction=False).statistic for table in tables(counts, labels))


def log_odds_ratio(counts, labels):
    """scipy takes whole numbers. Doubling every cell changes no ratio, and makes half an article one."""
    return max(math.log(odds_ratio(2 * table + 1, kind="sample").statistic) for table in tables(counts, labels))


def bns(counts, labels):
    def z(part):
        return NormalDist().inv_cdf(min(max(np.mean(part > 0), 0.0005), 0.9995))

    return max(abs(z(counts[labels == topic]) - z(counts[labels != topic])) for topic in set(labels))


def mi(counts, labels):
    overall = np.mean(counts > 0)
    parts = [counts[labels == topic] > 0 for topic in set(labels)]
    return max(math.log((part.sum() + overall) / (len(part) + 1) / overall) for part in parts)


REFERENCES = {
    "tf": lambda counts, labels: counts.sum(),
    "df": lambda counts, labels: np.count_nonzero(counts),
    "chi2": chi2,
    "ig": lambda counts, labels: mutual_info_score(labels, counts > 0),
    "mi": mi,
    "odds-ratio": log_odds_ratio,
    "bns": bns,
}


@pytest.mark.parametrize("method", REFERENCES)
def test_scores_equal_their_references_and_the_best_are_kept(examples, method):
    texts, labels = zip(*examples[2:32], strict=True)
    trainer = Trainer(segment_corpus(texts, with_tags=False), labels)
    settings = Settings(classifier="multinomial-nb", select=method, features=25, min_articles=3).resolved()
    index, candidates = trainer.count(settings)
    expected = np.array([REFERENCES[method](column, trainer.labels) for column in candidates.counts.toarray().T])
    np.testing.assert_allclose(candidates.score(method), expected, atol=1e-9)

    by_term = dict(zip(index.vocabulary(candidates.columns).terms, expected, strict=True))
    kept = [by_term.pop(term) for term in trainer.fit(settings).terms]
    assert len(kept) == 25
    assert min(kept) >= max(by_term.values()) - 1e-9
