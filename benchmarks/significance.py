"""How often equally good classifiers are told apart from the best of them: `python -m benchmarks.significance`."""

import math

import numpy as np

from phanloai.evaluation.metrics import score_codes
from phanloai.evaluation.significance import LEVEL, holm, paired_p_value

RUNS, ARTICLES, TOPICS, GUESSED = 500, 1_000, "abcde", 0.2


def smallest_p_values(random, classifiers):
    """Of one run: uncorrected, by Holm, and by Bonferroni over all pairs."""
    truth, shape = random.integers(0, len(TOPICS), ARTICLES), (classifiers, ARTICLES)
    answers = np.where(random.random(shape) < GUESSED, random.integers(0, len(TOPICS), shape), truth)
    best, *others = sorted(answers, key=lambda given: -score_codes(truth, given, TOPICS).macro_f1)
    values = [paired_p_value(truth, best, other, np.arange(ARTICLES)) for other in others]
    return min(values), min(holm(values)), min(values) * math.comb(classifiers, 2)


def main():
    random = np.random.default_rng(0)
    print("| Classifiers | Runs with a false finding by `p_value` | `p_holm` | `p_all_pairs` |\n|---|---|---|---|")
    for classifiers in (2, 10, 60):
        runs = [smallest_p_values(random, classifiers) for _ in range(RUNS)]
        print(f"| {classifiers} |", *(f"{share:.1%} |" for share in np.mean(np.less(runs, LEVEL), axis=0)))


if __name__ == "__main__":
    main()
