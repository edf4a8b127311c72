"""How the score grows with the number of training articles."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from statistics import fmean

import numpy as np

from phanloai.errors import InputError, SettingsError
from phanloai.evaluation.grid import Entry
from phanloai.evaluation.results import Row, fold_scores, means
from phanloai.evaluation.splits import Fold, Labelled, Split
from phanloai.evaluation.trials import Trial
from phanloai.progress import Progress, log
from phanloai.text.jit import Array

PERCENTS = (5, 10, 25, 50, 100)


def learning_curve(
    split: Split,
    finished: Mapping[Entry, list[Trial]],
    rows: Sequence[Row],
    attempt: Callable[[Entry, Fold], Trial],
    seed: int,
    progress: Progress,
) -> list[Row]:
    """A row per share of the training articles, for each classifier's best setting and for each estimator.

    `rows` are those of `finished`. Every share is scored on the same held-out articles.
    """
    ranked = sorted(zip(finished, rows, strict=True), key=lambda pair: -pair[1]["macro_f1"])
    leaders = {row["classifier"]: (entry, row) for entry, row in reversed(ranked) if row["source"] != "predictions"}
    subsets = [nested_subsets(split.training, fold.training, seed) for fold in split.folds]
    points = list(product(sorted(leaders.values(), key=lambda pair: pair[1]["setting"]), PERCENTS))
    curve = []
    for (entry, row), percent in progress(points, "Learning curve", len(points)):
        folds = [Fold(parts[percent], fold.held_out) for parts, fold in zip(subsets, split.folds, strict=True)]
        try:
            with warnings.catch_warnings():  # scikit-learn suspects a regression where a topic has one article
                warnings.filterwarnings("ignore", "The number of unique classes")
                trials = finished[entry] if percent == 100 else [attempt(entry, fold) for fold in folds]
        except (InputError, SettingsError) as error:
            log.warning("The learning curve of %s has no point at %d%%: %s", row["classifier"], percent, error)
            continue
        size = {"share": percent / 100, "training_articles": round(fmean(len(fold.training) for fold in folds))}
        scores = means(fold_scores(split, trials), ("accuracy", "macro_f1"))
        curve.append({"setting": row["setting"], "classifier": row["classifier"]} | size | scores)
    return curve


def nested_subsets(articles: Labelled, rows: Array, seed: int) -> dict[int, Array]:
    """For each of PERCENTS, that share of each topic's `rows`, rounded up. Each subset holds the smaller ones.

    Articles that are not Vietnamese are a separate stratum, so that every topic keeps a usable article.
    """
    part = articles.corpus.take(rows)
    strata = 2 * np.unique(articles.labels[rows], return_inverse=True)[1] + part.is_vietnamese
    shuffled = np.lexsort((strata, part.digests))[np.random.RandomState(seed).permutation(len(rows))]
    order = shuffled[np.argsort(strata[shuffled], kind="stable")]
    turn = np.arange(len(rows)) - np.searchsorted(strata[order], strata[order])
    sizes = np.bincount(strata)[strata[order]]
    return {percent: np.sort(rows[order[100 * turn < percent * sizes]]) for percent in PERCENTS}
