"""Comparing settings on a corpus."""

import os
import tempfile
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from phanloai.atomic import writing
from phanloai.errors import OutputError, SettingsError
from phanloai.evaluation.grid import Setting, make_grid
from phanloai.evaluation.report import write_report
from phanloai.evaluation.results import Comparison, summarise
from phanloai.evaluation.splits import Corpus, cross_validation, fixed_split, read_labelled
from phanloai.evaluation.trials import Trial, run_trials
from phanloai.progress import Progress, log, no_progress
from phanloai.sources.reader import existing

FOLDS = 5


def compare(
    corpus: Corpus,
    test: Corpus | None = None,
    *,
    folds: int | None = None,
    seed: int = 0,
    output: str | os.PathLike[str] | None = None,
    stopwords: Sequence[str] | None = None,
    kind: str | None = None,
    progress: Progress | None = None,
    train_arguments: Sequence[str] | None = None,
    stopwords_file: str = "FILE",
    **axes: Any,
) -> Comparison:
    """Score every combination of `axes` by cross-validation on `corpus`, or on `test` after learning from `corpus`.

    A corpus is a path, or (text, label) pairs. An axis is named as in `Settings`, and has one value or a list:

        compare("news/", select=["chi2", "ig"], features=[500, 5000, "all"], classifier="multinomial-nb")

    The tables, figures and report go into the folder `output`, if one is given; after Ctrl-C it holds the settings
    that were finished. `progress` may be `tqdm`. The `train` commands name the corpus by `train_arguments`, and the
    stop words by `stopwords_file`. Every setting has the one `kind`, which by default is chosen as `train` chooses it.
    """
    grid = make_grid(axes, stopwords, kind)
    _check_method(folds, seed, test)
    paths = existing([os.fspath(source) for source in (corpus, test) if isinstance(source, str | os.PathLike)])
    if output is not None:
        prepare_folder(output, paths)
    if train_arguments is None:
        train_arguments = [as_argument(os.fspath(corpus)) if isinstance(corpus, str | os.PathLike) else "CORPUS"]
    command = partial(Setting.train_command, arguments=train_arguments, stopwords_file=stopwords_file)

    with_tags = any(setting.settings.keep == "nouns" for setting in grid)
    training = read_labelled(corpus, with_tags=with_tags, kind=kind)
    if reason := training.corpus.kind_reason:
        log.info("%s, so chose --kind %s.", reason, training.corpus.kind)
    grid = make_grid(axes, stopwords, training.corpus.kind)
    if test is None:
        split = cross_validation(training, folds or FOLDS, seed)
    else:
        split = fixed_split(training, read_labelled(test, with_tags=with_tags, training=training))

    trials: dict[Setting, list[Trial]] = {setting: [] for setting in grid}
    work = run_trials(split, grid, seed)
    try:
        for setting, trial in (progress or no_progress)(work, "Comparing", len(grid) * len(split.folds)):
            trials[setting].append(trial)
    finally:
        if finished := {setting: done for setting, done in trials.items() if len(done) == len(split.folds)}:
            comparison = summarise(split, finished, len(grid), seed, command)
            if output is not None:
                write_report(comparison, output)
    return comparison


def prepare_folder(output: str | os.PathLike[str], inputs: Iterable[str]) -> None:
    """Before the long work: make the folder of results, or raise OutputError."""
    folder = Path(output).resolve()
    for path in inputs:
        if Path(path).resolve() in (folder, *folder.parents):
            raise OutputError(f"Cannot write to {output}: it would become part of {path}. Choose a folder outside it.")
        if Path(path).resolve() in (folder / "results.csv", folder / "folds.csv"):
            raise OutputError(f"Cannot write to {output}: that would replace {path}. Choose another folder.")
    with writing(output):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def as_argument(path: str) -> str:
    """A path that a command line will not take for an option."""
    return f".{os.sep}{path}" if path.startswith("-") and path != "-" else path


def _check_method(folds: int | None, seed: int, test: Corpus | None) -> None:
    if folds is not None and test is not None:
        raise SettingsError("folds and test do not go together: a test corpus replaces cross-validation. Give one.")
    if folds is not None and not (isinstance(folds, int) and folds >= 2):
        raise SettingsError(f"folds cannot be {folds!r}. Give a whole number of 2 or more.")
    if not (isinstance(seed, int) and 0 <= seed < 2**32):
        raise SettingsError(f"seed cannot be {seed!r}. Give a whole number from 0 to {2**32 - 1}.")
