"""A user's own predictions for the folds, such as PhoBERT's: read, checked, and turned into trials."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from phanloai.errors import InputError, SettingsError
from phanloai.evaluation.ids import ArticleIds
from phanloai.evaluation.metrics import NO_TOPIC
from phanloai.evaluation.splits import Split
from phanloai.evaluation.trials import Trial
from phanloai.progress import log
from phanloai.sources.plain_records import Records, read_records
from phanloai.sources.reader import existing
from phanloai.sources.records import DEFAULT_COLUMNS, fold
from phanloai.sources.sheet import as_text
from phanloai.strings import short, some_of
from phanloai.topics import TopicRegistry, checked_name, tidy_label

File = str | os.PathLike[str]
Source = File | Mapping[Any, Any]
"""A file, or each id's topic."""
Predictions = File | Mapping[str, Source] | Iterable[File | tuple[str, Source]]

_HEADINGS = {
    "id": ["id"],
    "fold": ["fold"],
    "system": ["system", "model", fold("mô hình")],
    "predicted": ["predicted", "prediction", "pred", "predicted_label", "y_pred", fold("dự đoán"), "du_doan"],
    "label": [*DEFAULT_COLUMNS.headings["label"], "true", "truth", "gold", "true_label", "y_true", "topic"],
}
_NO_SYSTEM = re.compile(r"|setting_[0-9]+|unnamed:[0-9]+|index|text|title")
"""The other columns of articles.csv and predictions.csv, and those that pandas adds."""
_SAME_FOLDS = "Use articles.csv from a run with the same corpus, --folds, --seed and --test."


class Answer(NamedTuple):
    """One system's topic for one article, as it was written. What was not given is empty."""

    place: str
    """The file and the line, for a message."""
    id: str
    predicted: str
    fold: str = ""
    label: str = ""


def named_sources(predictions: Predictions | None) -> list[tuple[str | None, Source]]:
    """Each source, with its name if it was given one."""
    if isinstance(predictions, str | os.PathLike):
        return [(None, predictions)]
    items: Iterable[Any] = predictions.items() if isinstance(predictions, Mapping) else predictions or ()
    sources = [item if isinstance(item, tuple) else (None, item) for item in items]
    for name, source in sources:
        if not (isinstance(source, str | os.PathLike) or (isinstance(name, str) and hasattr(source, "items"))):
            raise SettingsError('predictions must be files, or {"name": file}, or {"name": {id: topic}}.')
    return sources


def read_predictions(sources: Iterable[tuple[str | None, Source]]) -> dict[str, list[Answer]]:
    """Each system's answers. Files that name the same system are joined, so each fold may have a file."""
    systems: dict[str, list[Answer]] = {}
    for name, source in sources:
        if isinstance(source, str | os.PathLike):
            found = _read_file(existing([source])[0], name)
        else:
            found = {str(name): [Answer(f"key {key}", as_text(key), as_text(topic)) for key, topic in source.items()]}
        for system, answers in found.items():
            systems.setdefault(checked_name(system, "A system's name"), []).extend(answers)
    return systems


def _read_file(path: str, name: str | None) -> dict[str, list[Answer]]:
    tables = read_records(path, [heading for headings in _HEADINGS.values() for heading in headings])
    with_ids = [table for table in tables if "id" in map(fold, _header(table))]
    found: dict[str, list[Answer]] = {}
    for table in with_ids:
        for system, answer in _answers(table, f"{path} ({table.sheet})" if len(with_ids) > 1 else path):
            found.setdefault(system or (table.sheet if len(with_ids) > 1 else Path(path).stem), []).append(answer)
    if not found:
        columns = some_of(repr(heading) for table in tables for heading in _header(table))
        has = f"Its columns are {columns}." if columns else "It has no rows."
        raise InputError(f"{path} needs the columns id and predicted, with the ids of articles.csv. {has}")
    if name is None:
        return found
    return {name if len(found) == 1 else f"{name} {system}": answers for system, answers in found.items()}


def _header(table: Records) -> list[str]:
    return list(dict.fromkeys(heading for _, cells in table.rows for heading in cells))


def _answers(table: Records, source: str) -> Iterator[tuple[str, Answer]]:
    """Each answer with its system's name, which is empty where the table does not give it."""
    header = {fold(heading): heading for heading in _header(table)}
    column = {role: next((header[one] for one in names if one in header), None) for role, names in _HEADINGS.items()}
    if "confidence" in header or column["label"] != header.get("topic"):  # as `classify` writes it, or beside a label
        column["predicted"] = column["predicted"] or header.get("topic")
    systems = {"": column["predicted"]} if column["predicted"] else _system_columns(table, column)
    if not systems and column["label"]:
        systems = {"": column["label"]}
    if column["label"] in systems.values():
        column["label"] = None
    if systems:
        log.info("Reading predictions from %s, in: %s.", source, some_of(systems.values()))
    for line, cells in table.rows:
        article, part, label, system = (
            cells.get(heading, "") if (heading := column[role]) else "" for role in ("id", "fold", "label", "system")
        )
        for name, heading in systems.items():
            answer = Answer(f"line {line} of {source}", article, cells.get(heading, ""), part, label)
            yield (system if len(systems) == 1 and system else f"{system} {name}".strip()), answer


def _system_columns(table: Records, known: Mapping[str, str | None]) -> dict[str, str]:
    """Without a column `predicted`, each further column is a system, unless it holds fractions such as confidence."""
    return {
        heading: heading
        for heading in _header(table)
        if heading not in known.values()
        and not _NO_SYSTEM.fullmatch(fold(heading))
        and not any(re.fullmatch(r"-?[0-9]*[.,][0-9]*[1-9][0-9]*", cells.get(heading, "")) for _, cells in table.rows)
    }


def as_trials(name: str, answers: list[Answer], split: Split, ids: ArticleIds) -> list[Trial]:
    """A trial per fold. Raises InputError unless each scored article has one answer, given in its own fold."""
    if split.scored is not split.training:
        answers = _without_others(name, answers, ids)
    try:
        places = _places(answers, ids)
        _check_folds(answers, split.fold_numbers[places].tolist())
        predicted = np.empty(len(places), np.int64)
        predicted[places] = _topics(answers, split.topics, split.truth[places].tolist())
    except InputError as error:
        raise InputError(f"Cannot use the predictions of {name}: {error}") from None
    return [Trial(predicted[one.held_out]) for one in split.folds]


def _without_others(name: str, answers: list[Answer], ids: ArticleIds) -> list[Answer]:
    """`classify` also gives rows for test articles that `compare` skips, such as those without a label."""
    scored = [answer for answer in answers if ids.find(answer.id) is not None]
    if not len(ids.ids) <= len(scored) < len(answers):
        return answers
    log.warning(
        "Ignored %s of the rows of %s, whose ids are not those of test articles.",
        f"{len(answers) - len(scored):,}",
        name,
    )
    return scored


def _places(answers: list[Answer], ids: ArticleIds) -> list[int]:
    found: dict[int, Answer] = {}
    unknown = []
    for answer in answers:
        if (place := ids.find(answer.id)) is None:
            unknown.append(answer)
        elif found.setdefault(place, answer) is not answer:
            raise InputError(
                f"the id {answer.id!r} is there twice, at {found[place].place} and {answer.place}."
                " Give each article once, and each system a name of its own."
            )
    if unknown:
        raise InputError(
            f"{len(unknown):,} of the ids are unknown, such as {unknown[0].id!r} at {unknown[0].place}."
            f" The scored articles have ids like {ids.ids[0]!r}. {_SAME_FOLDS}"
        )
    if missing := [name for place, name in enumerate(ids.ids) if place not in found]:
        raise InputError(
            f"{len(missing):,} of the {len(ids.ids):,} articles are missing, such as {missing[0]!r}."
            " Give a row for every article of articles.csv. An empty prediction means no topic."
        )
    return list(found)


def _check_folds(answers: list[Answer], ours: list[int]) -> None:
    """The folds may be counted from 1 or from 0."""
    given = [(answer, number) for answer, number in zip(answers, ours, strict=True) if answer.fold]
    wrong = min(
        ([pair for pair in given if tidy_label(pair[0].fold) != str(pair[1] - shift)] for shift in (0, 1)), key=len
    )
    if wrong:
        answer, number = wrong[0]
        raise InputError(
            f"the folds differ from this run's for {len(wrong):,} of the articles. At {answer.place}, {answer.id!r} is"
            f" in fold {short(answer.fold)}, and here it is in fold {number}. {_SAME_FOLDS}"
        )


def _topics(answers: list[Answer], topics: list[str], truth: list[int]) -> list[int]:
    registry = TopicRegistry(topics)

    @cache
    def code(spelling: str) -> int | None:
        found = (registry.find(one) for one in (spelling, spelling.removeprefix("'")))
        label = next(filter(None, found), None)
        return topics.index(label) if label else None if spelling else NO_TOPIC

    codes = []
    for answer, right in zip(answers, truth, strict=True):
        if code(answer.label) not in (right, None, NO_TOPIC):
            raise InputError(
                f"at {answer.place}, {answer.id!r} has the label {answer.label!r}, but in the corpus it has"
                f" {topics[right]!r}. {_SAME_FOLDS}"
            )
        if (predicted := code(answer.predicted)) is None:
            raise InputError(
                f"{short(answer.predicted)!r} at {answer.place} is not a topic. Give one of {some_of(topics)},"
                " or leave it empty for no topic. If this column holds no predictions, name the one that does"
                " 'predicted'."
            )
        codes.append(predicted)
    return codes
