"""What a comparison found, as plain data: `dataclasses.asdict` gives JSON."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

import numpy as np

from phanloai.evaluation.grid import Setting
from phanloai.evaluation.metrics import RATIOS, Confusion, Scores, score_codes
from phanloai.evaluation.significance import LEVEL, paired_p_value
from phanloai.evaluation.splits import Split
from phanloai.evaluation.trials import MISTAKES_SHOWN, Trial
from phanloai.text.jit import Array

Row = dict[str, Any]
_Command = Callable[[Setting, str], str | None]
"""Gives the `train` command that builds a setting into a file."""

MEASURES = ("accuracy", *(f"{mean}_{ratio}" for mean in ("macro", "micro") for ratio in RATIOS))


@dataclass(frozen=True)
class Mistake:
    """An article that was given the wrong topic by a wide margin."""

    id: str | int
    title: str
    label: str
    predicted: str


@dataclass(frozen=True)
class Pick:
    """A recommended setting."""

    row: Row
    command: str | None
    """The `train` command that builds it. None for a baseline that cannot be saved."""
    confusion: Confusion
    mistakes: list[Mistake]
    accuracy_without_overlap: float | None
    """On the test articles that have no copy in the corpus, where some have and some have not."""


@dataclass(frozen=True)
class Comparison:
    """The rows of results.csv and folds.csv, and what to make of them."""

    rows: list[Row]
    details: list[Row]
    """A row per setting, fold and topic. Where `topic` is None, it holds the fold's macro averages and accuracy."""
    words: list[list[str]]
    """For each of `rows`, the terms that its method ranks first, on the first training part."""
    best: Pick
    smallest: Pick
    """The fewest features whose macro F1 is not significantly below the best."""
    planned: int
    """The settings of the grid. An interrupted comparison has fewer rows."""
    articles: int
    topics: list[str]
    folds: int
    seed: int
    test_articles: int | None
    overlap: int
    """Test articles that have a copy in the corpus."""
    unknown_labels: dict[str, int]
    """Test labels that the corpus lacks, each with its number of articles. These count as wrong."""

    @property
    def cautions(self) -> list[str]:
        """What a reader must know before quoting the figures."""
        notes = []
        if len(self.rows) < self.planned:
            notes.append(f"The run was stopped after {len(self.rows):,} of {self.planned:,} settings.")
        if self.overlap:
            rest = self.best.accuracy_without_overlap
            notes.append(
                f"Overlap: {self.overlap:,} of the {self.test_articles:,} test articles are also in the corpus."
                + ("" if rest is None else f" Without them, the best setting's accuracy is {rest:.2%}.")
            )
        if unknown := sum(self.unknown_labels.values()):
            notes.append(f"Test articles with a label that the corpus lacks count as wrong: {unknown:,} of them.")
        if self.test_articles and len(self.rows) > 1:
            notes.append(
                "The winner was picked on the test articles, so its score on them is flattered."
                " For a figure to publish, choose by cross-validation, then test that one setting."
            )
        if (top := max(self.rows, key=lambda row: row["macro_f1"]))["macro_f1"] > self.best.row["macro_f1"]:
            notes.append(
                f"The baseline {top['classifier']} scored higher ({top['macro_f1']:.2%} macro F1),"
                " but cannot be saved as a model."
            )
        return notes


def summarise(
    split: Split, finished: Mapping[Setting, list[Trial]], planned: int, seed: int, command: _Command
) -> Comparison:
    """Score the settings that have a trial on every fold, and pick two. A baseline is picked only among baselines."""
    rows: dict[Setting, Row] = {}
    details: list[Row] = []
    for number, (setting, trials) in enumerate(finished.items(), 1):
        scores = [
            score_codes(split.truth[fold.held_out], trial.predicted, split.topics)
            for fold, trial in zip(split.folds, trials, strict=True)
        ]
        rows[setting] = setting.values | _figures(scores, trials) | {"setting": number}
        details += [{"setting": number} | setting.values | detail for detail in _details(scores)]
    eligible = [setting for setting in rows if not setting.spec.is_baseline] or list(rows)
    best = max(eligible, key=lambda setting: (rows[setting]["macro_f1"], -rows[setting]["features_kept"]))
    by_best = _pooled(split, finished[best])
    for setting, row in rows.items():
        by_other = _pooled(split, finished[setting])
        row["p_value"] = round(paired_p_value(split.truth, by_best, by_other, split.copies), 6)
    smallest = min(
        (setting for setting in eligible if rows[setting]["p_value"] >= LEVEL),
        key=lambda setting: (rows[setting]["features_kept"], -rows[setting]["macro_f1"]),
    )
    return Comparison(
        rows=list(rows.values()),
        details=details,
        words=[trials[0].words for trials in finished.values()],
        best=_pick(split, rows[best], finished[best], command(best, "best.model")),
        smallest=_pick(split, rows[smallest], finished[smallest], command(smallest, "smallest.model")),
        planned=planned,
        articles=len(split.training.labels),
        topics=split.topics,
        folds=len(split.folds),
        seed=seed,
        test_articles=None if split.scored is split.training else len(split.truth),
        overlap=int(split.overlap.sum()),
        unknown_labels=split.unknown_labels,
    )


def _figures(scores: list[Scores], trials: list[Trial]) -> Row:
    """Means over the folds, and sample standard deviations where there are several."""
    by_fold = {measure: [getattr(fold, measure) for fold in scores] for measure in MEASURES}
    return {
        "features_kept": round(fmean(trial.features for trial in trials)),
        **{measure: fmean(values) for measure, values in by_fold.items()},
        **{f"{measure}_sd": stdev(values) if len(values) > 1 else None for measure, values in by_fold.items()},
        "no_topic": sum(fold.no_topic for fold in scores),
        "fit_seconds": round(fmean(trial.fit_seconds for trial in trials), 4),
        "predict_seconds": round(fmean(trial.predict_seconds for trial in trials), 4),
    }


def _details(scores: list[Scores]) -> list[Row]:
    details = []
    for number, fold in enumerate(scores, 1):
        macro = {ratio: getattr(fold, f"macro_{ratio}") for ratio in RATIOS}
        details.append({"fold": number, "topic": None, "articles": fold.articles, **macro, "accuracy": fold.accuracy})
        for topic, one in fold.per_topic.items():
            ratios = {ratio: getattr(one, ratio) for ratio in RATIOS}
            details.append({"fold": number, "topic": topic, "articles": one.articles, **ratios, "accuracy": None})
    return details


def _pooled(split: Split, trials: list[Trial]) -> Array:
    """Each scored article's prediction, from the fold that held it out."""
    predicted = np.empty(len(split.truth), np.int64)
    for fold, trial in zip(split.folds, trials, strict=True):
        predicted[fold.held_out] = trial.predicted
    return predicted


def _pick(split: Split, row: Row, trials: list[Trial], command: str | None) -> Pick:
    predicted, topics = _pooled(split, trials), split.topics
    worst = sorted((mistake for trial in trials for mistake in trial.mistakes), reverse=True)
    distinct = {split.copies[place]: place for _, place in worst}
    mistakes = [
        Mistake(*split.scored.names[place], topics[split.truth[place]], topics[predicted[place]])
        for place in list(distinct.values())[:MISTAKES_SHOWN]
    ]
    right_on_new = (predicted == split.truth)[~split.overlap]
    on_new = float(right_on_new.mean()) if 0 < len(right_on_new) < len(predicted) else None
    return Pick(row, command, score_codes(split.truth, predicted, topics).confusion, mistakes, on_new)
