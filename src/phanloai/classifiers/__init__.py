"""The classifiers by name. `interface.py` says what each must do. This module imports none of them."""

import pkgutil
from typing import Any, NamedTuple


class ClassifierSpec(NamedTuple):
    """What is known of a classifier without importing it."""

    home: str
    """MODULE:NAME of a `Classifier` or, for a baseline, of a `Baseline`."""
    defaults: dict[str, Any]
    """What it takes for the settings that are left at None."""
    is_naive_bayes: bool = False
    """It smooths, it can be updated, and several can be fitted at once."""
    is_baseline: bool = False
    """It can be compared against, but not saved as a model."""
    only_weighting: str | None = None
    short_home: str | None = None
    """Its variant for short texts."""

    def load(self, kind: str | None = None) -> Any:
        home = self.short_home if kind == "short" and self.short_home else self.home
        return pkgutil.resolve_name(f"{__name__}.{home}")


_COUNTS: dict[str, Any] = {"features": "all", "weighting": "counts", "bigrams": False, "lead": False, "smoothing": 0.1}
_TFIDF = _COUNTS | {"features": 150_000, "weighting": "tfidf", "bigrams": True}
_BASELINE = _TFIDF | {"features": 20_000, "bigrams": False}

CLASSIFIERS = {
    "weighted-nb": ClassifierSpec(
        "naive_bayes.weighted:WeightedNB",
        _TFIDF | {"lead": True},
        is_naive_bayes=True,
        short_home="naive_bayes.short_texts:ShortTextNB",
    ),
    "multinomial-nb": ClassifierSpec("naive_bayes.textbook:Multinomial", _COUNTS, is_naive_bayes=True),
    "bernoulli-nb": ClassifierSpec(
        "naive_bayes.textbook:Bernoulli",
        _COUNTS | {"weighting": "presence"},
        is_naive_bayes=True,
        only_weighting="presence",
    ),
    "complement-nb": ClassifierSpec("naive_bayes.textbook:Complement", _COUNTS, is_naive_bayes=True),
    "linear-svm": ClassifierSpec("svm:LinearSVM", _TFIDF),
    "knn": ClassifierSpec("baselines:nearest_neighbours", _BASELINE, is_baseline=True),
    "rocchio": ClassifierSpec("baselines:rocchio", _BASELINE, is_baseline=True),
    "decision-tree": ClassifierSpec("baselines:decision_tree", _BASELINE, is_baseline=True),
    "mlp": ClassifierSpec("baselines:perceptron", _BASELINE, is_baseline=True),
}
