"""Comparing settings on a corpus."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, cast

from phanloai.atomic import writing
from phanloai.errors import OutputError, SettingsError
from phanloai.evaluation import learning_curve as curves
from phanloai.evaluation.estimators import checked_estimators, try_estimator
from phanloai.evaluation.grid import Entry, Setting, System, make_grid
from phanloai.evaluation.ids import ArticleIds
from phanloai.evaluation.own_predictions import Predictions, as_trials, named_sources, read_predictions
from phanloai.evaluation.report import write_report
from phanloai.evaluation.results import Comparison, summarise
from phanloai.evaluation.splits import Corpus, Fold, Split, cross_validation, fixed_split, read_labelled
from phanloai.evaluation.tables import TABLE_FILES
from phanloai.evaluation.trials import Trial, run_trials, try_setting
from phanloai.output.language import Wording, check_language
from phanloai.progress import Progress, log, no_progress
from phanloai.settings import Settings
from phanloai.sources.files import is_inside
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
    dictionary: Sequence[str] = (),
    kind: str | None = None,
    predictions: Predictions | None = None,
    baselines: Mapping[str, Any] | None = None,
    learning_curve: bool = False,
    language: str = "en",
    with_texts: bool = False,
    progress: Progress | None = None,
    scored_paths: Sequence[str] = (),
    train_arguments: Sequence[str] | None = None,
    stopwords_file: str = "FILE",
    dictionary_file: str = "FILE",
    **axes: Any,
) -> Comparison:
    """Score every combination of `axes` by cross-validation on `corpus`, or on `test` after learning from `corpus`.

    A corpus is a path, or (text, label) pairs. An axis is named as in `Settings`, and has one value or a list:

        compare("news/", select=["chi2", "ig"], features=[500, 5000, "all"], classifier="multinomial-nb")

    Your own systems join in as `predictions` (files, or by name a file or each id's topic) and as `baselines`
    (scikit-learn estimators on raw text, by name). Every setting has the one `kind`, which by default is chosen as
    `train` chooses it.

    The tables, figures and report go into the folder `output`, if one is given; after Ctrl-C it holds the settings
    that were finished. `progress` may be `tqdm`. A caller that reads the articles itself says where the scored ones
    came from in `scored_paths`. The `train` commands name the corpus by `train_arguments`, and the lists by
    `stopwords_file` and `dictionary_file`.
    """
    grid, progress = make_grid(axes, stopwords, kind), progress or no_progress
    check_language(language)
    _check_method(folds, seed, test)
    estimators, sources = checked_estimators(baselines), named_sources(predictions)
    paths, answers = existing(_paths(corpus, test)), read_predictions(sources)
    _check_names([*{setting.classifier for setting in grid}, *estimators, *answers])
    if output is not None:
        prepare_folder(output, paths, _paths(*(source for _, source in sources)))
    if train_arguments is None:
        train_arguments = [*map(as_argument, _paths(corpus))] or ["CORPUS"]
    compounds = Settings(dictionary=cast(Any, dictionary)).resolved().dictionary
    if compounds:
        train_arguments = [*train_arguments, "--dictionary", as_argument(dictionary_file)]
    command = partial(Setting.train_command, arguments=train_arguments, stopwords_file=stopwords_file)

    with_tags = any(setting.settings.keep == "nouns" for setting in grid)
    read = partial(read_labelled, with_tags=with_tags, with_texts=with_texts or bool(estimators), dictionary=compounds)
    training = read(corpus, kind=kind)
    if reason := training.corpus.kind_reason:
        log.info("%s, so chose --kind %s.", reason, training.corpus.kind)
    grid = make_grid(axes, stopwords, training.corpus.kind)
    if test is None:
        split = cross_validation(training, folds or FOLDS, seed)
    else:
        split = fixed_split(training, read(test, training=training))
    ids = ArticleIds(split.scored, scored_paths or _paths(corpus if test is None else test))

    systems = [System(name, "estimator") for name in estimators]
    entries: list[Entry] = [*grid, *systems]
    trials: dict[Entry, list[Trial]] = {entry: [] for entry in entries}
    trials |= {System(name, "predictions"): as_trials(name, given, split, ids) for name, given in answers.items()}
    unchecked = [name for name, given in answers.items() if test is None and not all(one.fold for one in given)]
    attempt = partial(_attempt, split, estimators, seed)
    work = chain(((one, attempt(one, fold)) for one in systems for fold in split.folds), run_trials(split, grid, seed))
    try:
        for entry, trial in progress(work, "Comparing", len(entries) * len(split.folds)):
            trials[entry].append(trial)
    finally:
        finished = {entry: done for entry, done in trials.items() if len(done) == len(split.folds)}
        if not finished.keys().isdisjoint(grid):
            comparison = summarise(split, ids.ids, finished, len(grid), seed, command)
            comparison = replace(comparison, unchecked_folds=unchecked)
            try:
                if learning_curve and len(finished) == len(trials):
                    curve = curves.learning_curve(split, finished, comparison.rows, attempt, seed, progress)
                    comparison = replace(comparison, learning_curve=curve)
            finally:
                if output is not None:
                    write_report(comparison, output, Wording(language), split.scored.texts if with_texts else ())
    return comparison


def prepare_folder(output: str | os.PathLike[str], corpora: Sequence[str], other_inputs: Sequence[str] = ()) -> None:
    """Before the long work: make the folder of results, or raise OutputError."""
    folder = Path(output).resolve()
    for path in corpora:
        if is_inside(folder, path):
            raise OutputError(f"Cannot write to {output}: it would become part of {path}. Choose a folder outside it.")
    for path in (*corpora, *other_inputs):
        if Path(path).resolve() in [folder / name for name in TABLE_FILES]:
            raise OutputError(f"Cannot write to {output}: that would replace {path}. Choose another folder.")
    with writing(output):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def as_argument(path: str) -> str:
    """A path that a command line will not take for an option."""
    return f".{os.sep}{path}" if path.startswith("-") and path != "-" else path


def _attempt(split: Split, estimators: Mapping[str, Any], seed: int, entry: Entry, fold: Fold) -> Trial:
    if isinstance(entry, Setting):
        return try_setting(entry, split, fold, seed)
    return try_estimator(entry.name, estimators[entry.name], split, fold)


def _paths(*sources: object) -> list[str]:
    return [os.fspath(source) for source in sources if isinstance(source, str | os.PathLike)]


def _check_names(names: list[str]) -> None:
    if twice := [name for name in names if names.count(name) > 1]:
        raise SettingsError(f"Two of the classifiers are named {twice[0]}. Give yours another name.")


def _check_method(folds: int | None, seed: int, test: Corpus | None) -> None:
    if folds is not None and test is not None:
        raise SettingsError("folds and test do not go together: a test corpus replaces cross-validation. Give one.")
    if folds is not None and not (isinstance(folds, int) and folds >= 2):
        raise SettingsError(f"folds cannot be {folds!r}. Give a whole number of 2 or more.")
    if not (isinstance(seed, int) and 0 <= seed < 2**32):
        raise SettingsError(f"seed cannot be {seed!r}. Give a whole number from 0 to {2**32 - 1}.")
