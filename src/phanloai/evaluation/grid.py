"""The settings that a comparison tries."""

import math
import os
import shlex
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from phanloai.classifiers import CLASSIFIERS, ClassifierSpec
from phanloai.errors import SettingsError
from phanloai.limits import GRID_SETTINGS
from phanloai.output.language import ENGLISH, Wording
from phanloai.settings import CHOICES, Settings

AXES = ("keep", "select", "features", "classifier", "weighting", "bigrams", "lead", "unit", "smoothing", "min_articles")
COUNTING_AXES = ("keep", "unit", "bigrams", "lead", "min_articles")
"""Settings that agree on these count the same terms."""
DEFAULT_GRID: dict[str, Sequence[Any]] = {
    "keep": CHOICES["keep"],
    "select": CHOICES["select"],
    "features": (500, 2_000, 10_000, 50_000, "all"),
}


_VIETNAMESE = {
    "all": "giữ mọi từ",
    "content": "bỏ từ dừng",
    "nouns": "chỉ danh từ",
    "presence": "trọng số nhị phân",
    "counts": "trọng số tần suất",
    "words": "theo từ",
    "syllables": "theo âm tiết",
    "both": "theo từ và âm tiết",
    "bigrams": "dùng cặp từ",
    "lead": "ưu tiên đầu bài",
    "smoothing": "làm trơn",
    "min_articles": "số bài tối thiểu",
}
"""The axes and values that are plain words. Methods and classifiers keep their names."""


class Setting(NamedTuple):
    """A point of the grid. For a baseline, `settings` says only how its features are made."""

    classifier: str
    settings: Settings

    @property
    def values(self) -> dict[str, Any]:
        """A value per axis. A classifier that does not smooth has None for that."""
        smoothing = self.settings.smoothing if self.spec.is_naive_bayes else None
        values = {axis: getattr(self.settings, axis) for axis in AXES}
        return values | {"classifier": self.classifier, "smoothing": smoothing}

    @property
    def spec(self) -> ClassifierSpec:
        return CLASSIFIERS[self.classifier]

    def train_command(self, output: str, arguments: Sequence[str], stopwords_file: str) -> str | None:
        """The command line that builds this setting from the corpus that `arguments` name. None for a baseline."""
        if self.spec.is_baseline:
            return None
        words = ["phanloai", "train", *arguments]
        if self.settings.stopwords != replace(self.settings, stopwords=None).resolved().stopwords:
            words += ["--stopwords", stopwords_file]
        words += ["-o", output, "--kind", str(self.settings.kind)]
        for axis, value in self.values.items():
            flag = axis.replace("_", "-")
            if isinstance(value, bool):
                words.append(f"--{flag}" if value else f"--no-{flag}")
            elif value is not None:
                words += [f"--{flag}", str(value)]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


class System(NamedTuple):
    """A user's own classifier, which is scored beside the grid."""

    name: str
    source: str
    """Either "predictions" or "estimator"."""

    @property
    def values(self) -> dict[str, Any]:
        return dict.fromkeys(AXES) | {"classifier": self.name}


Entry = Setting | System
"""What a row of the results is about."""


def make_grid(
    axes: Mapping[str, Any], stopwords: Sequence[str] | None = None, kind: str | None = None
) -> list[Setting]:
    """Every distinct combination of the axes, each one value or several. Raises SettingsError for a wrong one.

    With no axis this is DEFAULT_GRID. Otherwise an axis that is left out has the default of `train`, except that
    methods of selection, which differ only where features are cut, get the default grid's counts. Where `keep` has
    "all" and a filter, "all" is there to show what the filter gains, so it gets no `stopwords`.
    """
    if unknown := [name for name in axes if name not in AXES]:
        raise SettingsError(f"There is no setting {unknown[0]!r}. Choose from: {', '.join(AXES)}.")
    given = {axis: _listed(axis, axes[axis]) for axis in AXES if axes.get(axis) is not None} or dict(DEFAULT_GRID)
    if "select" in given:
        given.setdefault("features", DEFAULT_GRID["features"])
    if (size := math.prod(map(len, given.values()))) > GRID_SETTINGS:
        raise SettingsError(f"The grid has {size:,} settings, over the limit of {GRID_SETTINGS:,}. Give fewer values.")
    points = (dict(zip(given, values, strict=True)) for values in product(*given.values()))
    filters = any(keep != "all" for keep in given.get("keep", ()))
    settings = (
        _setting(point | {"kind": kind}, None if filters and point["keep"] == "all" else stopwords) for point in points
    )
    return list({tuple(setting.values.values()): setting for setting in settings}.values())


def varying(rows: Sequence[Mapping[str, Any]], axes: Iterable[str] = AXES) -> list[str]:
    """The axes on which settings differ, except those that differ only because the classifier does."""
    pairs = {axis: {(row["classifier"], row[axis]) for row in rows} for axis in axes}
    classifiers = len({row["classifier"] for row in rows})
    return [axis for axis, seen in pairs.items() if len(seen) > (1 if axis == "classifier" else classifiers)]


def describe(values: Mapping[str, Any], axes: Iterable[str], wording: Wording = ENGLISH) -> str:
    """Some axes of a setting in a few words, such as "keep nouns, chi2, 5,000 features"."""
    return ", ".join(_phrase(axis, values[axis], wording) for axis in axes if values[axis] is not None)


def _phrase(axis: str, value: Any, wording: Wording) -> str:
    say = wording.say
    name = say(_VIETNAMESE.get(axis, axis), axis.replace("_", " "))
    if isinstance(value, bool):
        return name if value else f"{say('không', 'no')} {name}"
    if axis == "features":
        return f"{say('mọi', 'all') if value == 'all' else wording.number(value)} {say('đặc trưng', 'features')}"
    if axis in ("smoothing", "min_articles"):
        return f"{name} {wording.number(value)}"
    return say(_VIETNAMESE.get(value, value), f"keep {value}" if axis == "keep" else value)


def _listed(axis: str, values: Any) -> Sequence[Any]:
    listed = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    if not listed:
        raise SettingsError(f"{axis} has no value. Give at least one, or leave it out.")
    return [value.item() if hasattr(value, "item") else value for value in listed]  # numpy's numbers


def _setting(point: dict[str, Any], stopwords: Any) -> Setting:
    classifier = point.pop("classifier", Settings.classifier)
    if not isinstance(classifier, str) or classifier not in CLASSIFIERS:
        raise SettingsError(f"classifier cannot be {classifier!r}. Choose from: {', '.join(CLASSIFIERS)}.")
    spec = CLASSIFIERS[classifier]
    if spec.is_baseline:
        return Setting(classifier, Settings(**spec.defaults | point, stopwords=stopwords).resolved())
    settings = Settings(**point, calibrate=False, stopwords=stopwords)
    weighting = spec.only_weighting or settings.weighting
    return Setting(classifier, replace(settings, classifier=classifier, weighting=weighting).resolved())
