"""The partitions of a data set, and the name of each one's result."""

import os
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from phanloai.errors import InputError
from phanloai.sources.files import walk
from phanloai.sources.formats import FORMATS, format_by_name
from phanloai.sources.reader import SkippedFiles, existing

RESULT_FORMATS = {"parquet": "parquet", "json": "jsonl", "csv": "csv", "xlsx": "xlsx"}
"""The kinds of file that are partitions, and the format that each one's result has by default."""


@dataclass(frozen=True)
class Partition:
    name: str
    """Its path as the user would type it, which records without an id are named after."""
    base: str
    """What makes `name` absolute, for workers that run in another folder."""
    result: str
    """Its result's path within the output folder."""

    @property
    def path(self) -> str:
        return self.base + self.name

    @property
    def output_format(self) -> str:
        return self.result.rpartition(".")[2]


@dataclass
class DataSet:
    partitions: list[Partition] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    """The reason for each link or folder that cannot be followed."""
    skipped: SkippedFiles = field(default_factory=SkippedFiles)


def find_partitions(source: str | os.PathLike[str], output_format: str | None) -> DataSet:
    """The Parquet, JSON Lines, CSV and Excel files under `source`, at any depth. InputError if there is none."""
    [folder], found = existing([source]), DataSet()
    if not Path(folder).is_dir():
        raise InputError(f"{folder} is not a folder. Give the folder that holds the partitions.")
    formats = {}
    for name, reason in walk(folder):
        kind = format_by_name(name)
        if reason:
            found.unreadable[name] = reason
        elif kind in RESULT_FORMATS and not _is_bookkeeping(PurePath(name).relative_to(folder)):
            formats[name] = output_format or RESULT_FORMATS[kind]
        else:
            found.skipped.add(name)
    if not formats:
        reason = found.unreadable.get(folder, "Give a folder of Parquet or JSON Lines files.")
        raise InputError(f"No partitions in {folder}. {reason}")
    # The dot keeps a record's own id from ever starting with the base.
    base = "" if PurePath(folder).is_absolute() else f"{Path.cwd()}{os.sep}.{os.sep}"
    found.partitions = [Partition(name, base, result) for name, result in _result_names(folder, formats).items()]
    return found


def _is_bookkeeping(path: PurePath) -> bool:
    """Whether it lies in a folder such as Spark's `_temporary`. `_year=2024` is a partition's folder."""
    return any(part.startswith("_") and "=" not in part for part in path.parent.parts)


def _result_names(folder: str, formats: dict[str, str]) -> dict[str, str]:
    """`a/b.jsonl.gz` gives `a/b.FORMAT`. Partitions that would share a result keep their suffixes in its name."""
    paths = {name: PurePath(name).relative_to(folder) for name in formats}
    short = {name: f"{_without_suffixes(path)}.{formats[name]}" for name, path in paths.items()}
    uses = Counter(map(str.casefold, short.values()))
    results = {
        name: result if uses[result.casefold()] == 1 else f"{paths[name].as_posix()}.{formats[name]}"
        for name, result in short.items()
    }
    owners: dict[str, str] = {}
    for name, result in results.items():
        if (owner := owners.setdefault(result.casefold(), name)) != name:
            raise InputError(f"{owner} and {name} would share the result {result}. Rename one of them.")
    return results


def _without_suffixes(path: PurePath) -> str:
    uncompressed = path if path.suffix[1:].lower() in FORMATS else path.with_suffix("")
    return uncompressed.with_suffix("").as_posix()
