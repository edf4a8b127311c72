"""A user's scikit-learn estimator on raw text, as a baseline."""

from collections.abc import Mapping
from time import perf_counter
from typing import Any

import numpy as np

from phanloai.errors import SettingsError
from phanloai.evaluation.splits import Fold, Split
from phanloai.evaluation.trials import Trial
from phanloai.topics import checked_name


def checked_estimators(baselines: Mapping[str, Any] | None) -> dict[str, Any]:
    """The estimators by name. Raises SettingsError for what is not one."""
    example = 'Give baselines={"name": make_pipeline(TfidfVectorizer(), LinearSVC())}.'
    if not isinstance(baselines, Mapping | None):
        raise SettingsError(f"Each baseline needs a name. {example}")
    for name, estimator in (baselines or {}).items():
        if isinstance(estimator, type) or not all(hasattr(estimator, one) for one in ("fit", "predict", "get_params")):
            raise SettingsError(f"The baseline {name} is not a scikit-learn classifier. {example}")
    return {checked_name(str(name), "A baseline's name"): estimator for name, estimator in (baselines or {}).items()}


def try_estimator(name: str, estimator: Any, split: Split, fold: Fold) -> Trial:
    """Fit a fresh clone on the fold's training texts, and predict its held-out ones."""
    from sklearn.base import clone  # slow to import

    training, scored, fresh = split.training, split.scored, clone(estimator)
    try:
        started = perf_counter()
        fresh.fit([training.texts[row] for row in fold.training], training.labels[fold.training].astype(str))
        fitted = perf_counter()
        labels = [str(label) for label in fresh.predict([scored.texts[row] for row in fold.held_out])]
        finished = perf_counter()
    except ValueError as error:
        raise SettingsError(
            f"The baseline {name} failed: {str(error).strip():.200}. It gets raw texts, so it must start with a"
            " vectorizer, and it must work on one fold's articles."
        ) from error
    places = {topic: place for place, topic in enumerate(split.topics)}
    if len(labels) != len(fold.held_out) or not places.keys() >= set(labels):
        raise SettingsError(f"The baseline {name} must predict one of the corpus's labels for each text.")
    predicted = np.array([places[label] for label in labels])
    return Trial(predicted, fit_seconds=fitted - started, predict_seconds=finished - fitted)
