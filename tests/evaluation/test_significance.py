from itertools import combinations

import numpy as np
import pytest
from scipy.stats import binomtest, norm

from phanloai.evaluation.metrics import NO_TOPIC, score_codes
from phanloai.evaluation.significance import LEVEL, holm, paired_p_value, sign_test


def macro_f1(truth, predicted):
    return score_codes(truth, predicted, "abcd").macro_f1


def rivals(random, size, errors):
    truth = random.choice(4, size, p=[0.55, 0.25, 0.15, 0.05])
    luck = random.random(size)
    guesses = [
        np.where(luck + 0.3 * random.random(size) < error, random.integers(NO_TOPIC, 4, size), truth)
        for error in errors
    ]
    return truth, *sorted(guesses, key=lambda guess: -macro_f1(truth, guess))


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_a_paired_bootstrap(seed):
    random = np.random.default_rng(seed)
    truth, best, other = rivals(random, 2_000, (0.35, 0.38))
    draws = random.integers(0, 2_000, (1_000, 2_000))
    spread = np.std([macro_f1(truth[rows], best[rows]) - macro_f1(truth[rows], other[rows]) for rows in draws])
    z = norm.isf(paired_p_value(truth, best, other, np.arange(2_000)) / 2)
    assert z == pytest.approx((macro_f1(truth, best) - macro_f1(truth, other)) / spread, rel=0.1)


def test_equal_rivals_are_told_apart_once_in_twenty():
    random = np.random.default_rng(0)
    values = [paired_p_value(*rivals(random, 600, (0.4, 0.4)), np.arange(600)) for _ in range(600)]
    assert 0.02 < np.mean(np.less(values, LEVEL)) < 0.08


def test_copies_add_no_evidence_and_either_side_may_lead():
    truth, best, other = rivals(np.random.default_rng(1), 300, (0.3, 0.35))
    arrays = (truth, best, other, np.arange(300))
    assert paired_p_value(*(np.tile(array, 10) for array in arrays)) == pytest.approx(paired_p_value(*arrays))
    assert paired_p_value(truth, best, best, arrays[3]) == 1
    assert paired_p_value(truth, other, best, arrays[3]) == paired_p_value(*arrays) < 1


@pytest.mark.parametrize("seed", range(5))
def test_holm_is_the_closed_test_of_bonferroni(seed):
    """A hypothesis falls only if Bonferroni's test rejects every set that holds it (Marcus, Peritz and Gabriel)."""
    values = (np.random.default_rng(seed).integers(0, 12, 7) ** 2 / 200).tolist()
    sets = [one for size in range(1, 8) for one in combinations(range(7), size)]
    closed = [max(min(1, len(one) * min(values[i] for i in one)) for one in sets if own in one) for own in range(7)]
    assert holm(values) == pytest.approx(closed)
    assert holm([]) == []


def test_the_sign_test_is_the_binomial_test():
    for wins, losses in ((4, 0), (5, 0), (0, 3), (12, 7), (700, 640)):
        assert np.isclose(sign_test(wins, losses), binomtest(wins, wins + losses, alternative="greater").pvalue)
    assert sign_test(0, 0) == 1
