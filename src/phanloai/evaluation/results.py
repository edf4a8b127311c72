"""What a comparison found, as plain data: `dataclasses.asdict` gives JSON."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, stdev
from typing import Any

import numpy as np

from phanloai.evaluation.grid import AXES, Entry, Setting, System, describe, varying
from phanloai.evaluation.metrics import RATIOS, Confusion, Scores, score_codes
from phanloai.evaluation.significance import LEVEL, holm, paired_p_value
from phanloai.evaluation.splits import Split
from phanloai.evaluation.trials import MISTAKES_SHOWN, Trial
from phanloai.output.language import ENGLISH, Wording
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
    """On the test articles that have no copy or reprint in the corpus, where some have and some have not."""


@dataclass(frozen=True)
class Comparison:
    """The rows of results.csv and folds.csv, and what to make of them."""

    rows: list[Row]
    """The settings of the grid, then the user's own systems."""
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
    """Test articles that have a copy or a reprint in the corpus."""
    unknown_labels: dict[str, int]
    """Test labels that the corpus lacks, each with its number of articles. These count as wrong."""
    predictions: dict[str, list[Any]]
    """The columns of predictions.csv: each scored article's `id`, `label` and `fold`, then `setting_1` and so on."""
    learning_curve: list[Row] = field(default_factory=list)
    """The rows of learning-curve.csv, if it was asked for."""
    unchecked_folds: list[str] = field(default_factory=list)
    """The systems whose predictions did not say in which fold they were made."""

    @property
    def settings(self) -> list[Row]:
        """The rows of the grid."""
        return [row for row in self.rows if row["source"] == "grid"]

    @property
    def systems(self) -> list[Row]:
        """The rows of the user's own predictions and estimators."""
        return [row for row in self.rows if row["source"] != "grid"]

    @property
    def ranked(self) -> list[Row]:
        """The rows, best first."""
        return sorted(self.rows, key=lambda row: (-row["macro_f1"], row["features_kept"] or 0))

    def leading(self, count: int) -> list[Row]:
        """The first `count` of `ranked`, and the user's own systems wherever they rank."""
        return [row for place, row in enumerate(self.ranked) if place < count or row["source"] != "grid"]

    @cached_property
    def axes(self) -> list[str]:
        """The axes on which the settings differ."""
        return varying(self.settings) or list(AXES[:4])

    @cached_property
    def shared_axes(self) -> list[str]:
        """The axes that have one value in every setting. An axis that depends on the classifier is not among them."""
        return [axis for axis in AXES if axis not in self.axes and len({row[axis] for row in self.settings}) == 1]

    def name(self, row: Row, wording: Wording = ENGLISH) -> str:
        """A row in a few words."""
        return describe(row, self.axes, wording) if row["source"] == "grid" else row["classifier"]

    @property
    def cautions(self) -> list[str]:
        """What a reader must know before quoting the figures."""
        return list(self.cautions_in(ENGLISH))

    def cautions_in(self, wording: Wording) -> Iterator[str]:
        say, number, settings = wording.say, wording.number, self.settings
        if len(settings) < self.planned:
            done, planned = number(len(settings)), number(self.planned)
            yield say(
                f"Lần chạy bị dừng sau {done} trong {planned} thiết lập.",
                f"The run was stopped after {done} of {planned} settings.",
            )
        if self.overlap:
            both, tested = number(self.overlap), number(self.test_articles or 0)
            rest = "" if (share := self.best.accuracy_without_overlap) is None else wording.percent(share)
            yield say(
                f"Trùng lặp: {both} trong {tested} bài kiểm tra cũng có trong ngữ liệu, nguyên văn hoặc sửa nhẹ."
                + (rest and f" Nếu bỏ các bài đó, độ chính xác của thiết lập tốt nhất là {rest}%."),
                f"Overlap: {both} of the {tested} test articles are also in the corpus, as copies or reprints."
                + (rest and f" Without them, the best setting's accuracy is {rest}%."),
            )
        if unknown := sum(self.unknown_labels.values()):
            yield say(
                f"Có {number(unknown)} bài kiểm tra mang nhãn mà ngữ liệu không có; các bài này bị tính là sai.",
                f"Test articles with a label that the corpus lacks count as wrong: {unknown:,} of them.",
            )
        if self.test_articles and len(settings) > 1:
            yield say(
                "Thiết lập tốt nhất được chọn trên các bài kiểm tra, nên điểm của nó cao hơn thực tế."
                " Để có số liệu công bố, hãy chọn bằng kiểm định chéo, rồi chỉ kiểm tra thiết lập đó.",
                "The winner was picked on the test articles, so its score on them is optimistic."
                " For a figure to publish, choose by cross-validation, then test that one setting.",
            )
        if names := ", ".join(self.unchecked_folds):
            yield say(
                f"Dự đoán của {names} không có cột fold, nên không kiểm tra được cách chia phần của chúng.",
                f"The predictions of {names} have no fold column, so it was not checked that they used these folds.",
            )
        if names := ", ".join(row["classifier"] for row in self.systems if row["accuracy"] == 1):
            yield say(
                f"{names} đúng ở mọi bài. Hãy kiểm tra rằng đó là dự đoán, không phải chính các nhãn.",
                f"{names} got every article right. Check that these are predictions, and not the labels.",
            )
        if (top := self.ranked[0])["macro_f1"] > self.best.row["macro_f1"]:
            name, score = top["classifier"], wording.percent(top["macro_f1"])
            yield say(
                f"Mô hình cơ sở {name} đạt điểm cao hơn (macro F1 {score}%), nhưng lệnh train không lưu được nó.",
                f"The baseline {name} scored higher ({score}% macro F1), but cannot be saved as a model.",
            )


def summarise(
    split: Split, ids: list[str], finished: Mapping[Entry, list[Trial]], planned: int, seed: int, command: _Command
) -> Comparison:
    """Score what has a trial on every fold, and pick two settings. A baseline is picked only among baselines."""
    rows: dict[Entry, Row] = {}
    details: list[Row] = []
    topics = np.array([*split.topics, None], object)  # NO_TOPIC is the last
    predictions = {"id": ids, "label": topics[split.truth].tolist(), "fold": split.fold_numbers.tolist()}
    for number, (entry, trials) in enumerate(finished.items(), 1):
        scores = fold_scores(split, trials)
        rows[entry] = entry.values | _figures(scores, trials) | {"setting": number}
        details += [{"setting": number} | entry.values | detail for detail in _details(scores)]
        predictions[f"setting_{number}"] = topics[_pooled(split, trials)].tolist()
    settings = [entry for entry in rows if isinstance(entry, Setting)]
    eligible = [setting for setting in settings if not setting.spec.is_baseline] or settings
    best = max(eligible, key=lambda setting: (rows[setting]["macro_f1"], -rows[setting]["features_kept"]))
    for entry, tested in _test_against(best, split, finished).items():
        rows[entry] |= tested | {"source": entry.source if isinstance(entry, System) else "grid"}
    smallest = min(
        (setting for setting in eligible if rows[setting]["p_value"] >= LEVEL),
        key=lambda setting: (rows[setting]["features_kept"], -rows[setting]["macro_f1"]),
    )
    return Comparison(
        rows=list(rows.values()),
        details=details,
        words=[list(trials[0].words) for trials in finished.values()],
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
        predictions=predictions,
    )


def fold_scores(split: Split, trials: Sequence[Trial]) -> list[Scores]:
    return [
        score_codes(split.truth[fold.held_out], trial.predicted, split.topics)
        for fold, trial in zip(split.folds, trials, strict=True)
    ]


def means(scores: list[Scores], measures: Sequence[str]) -> Row:
    """Means over the folds, and sample standard deviations where there are several."""
    by_fold = {measure: [getattr(fold, measure) for fold in scores] for measure in measures}
    return {measure: fmean(values) for measure, values in by_fold.items()} | {
        f"{measure}_sd": stdev(values) if len(values) > 1 else None for measure, values in by_fold.items()
    }


def _test_against(best: Setting, split: Split, finished: Mapping[Entry, list[Trial]]) -> dict[Entry, Row]:
    """Each entry's p-value: as it is, corrected for the tests made, and corrected for every pair of entries.

    Only the last (Bonferroni's correction) allows for `best` having been picked by its score.
    """
    by_best, others = _pooled(split, finished[best]), [entry for entry in finished if entry != best]
    values = [paired_p_value(split.truth, by_best, _pooled(split, finished[one]), split.copies) for one in others]
    tests = zip([best, *others], [1.0, *values], [1.0, *holm(values)], strict=True)
    pairs = max(1, math.comb(len(finished), 2))
    return {entry: {"p_value": p, "p_holm": by_holm, "p_all_pairs": min(1.0, pairs * p)} for entry, p, by_holm in tests}


def _figures(scores: list[Scores], trials: list[Trial]) -> Row:
    return {
        "features_kept": _mean(trial.features for trial in trials),
        **means(scores, MEASURES),
        "no_topic": sum(fold.no_topic for fold in scores),
        "fit_seconds": _mean((trial.fit_seconds for trial in trials), 4),
        "predict_seconds": _mean((trial.predict_seconds for trial in trials), 4),
    }


def _mean(values: Iterable[float | None], digits: int | None = None) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), digits) if known else None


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
