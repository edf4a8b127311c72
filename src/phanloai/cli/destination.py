"""Where results go: standard output, or a file that appears whole or not at all."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

import click
from click.core import ParameterSource

from phanloai.atomic import replacing
from phanloai.errors import OutputError

SUFFIXES = {
    "table": (".txt",),
    "text": (".txt",),
    "jsonl": (".jsonl", ".ndjson"),
    "json": (".json",),
    "csv": (".csv",),
    "parquet": (".parquet",),
}


class _OnlyTrying(Exception):
    """Leaves `replacing` before it replaces anything."""


def destination(output: str | None) -> AbstractContextManager[BinaryIO]:
    """The file that `--output` names, or standard output."""
    return nullcontext(sys.stdout.buffer) if output in (None, "-") else replacing(str(output))


def chosen_format(output_format: str, output: str | None, formats: Sequence[str]) -> str:
    """What `--format` says if it was given; otherwise the one of `formats` that the suffix of `--output` names."""
    source = click.get_current_context().get_parameter_source("output_format")
    if output is None or output == "-" or source is not ParameterSource.DEFAULT:
        return output_format
    by_suffix = {suffix: name for name in formats for suffix in SUFFIXES[name]}
    if (named := by_suffix.get(Path(output).suffix.lower())) is None:
        raise OutputError(
            f"Cannot tell the format of {output}. End its name in {', '.join(by_suffix)}, or give --format."
        )
    return named


def check_output(output: str | None, inputs: Iterable[str | None]) -> None:
    """Before the long work: OutputError if `output` cannot be written, or is one of the command's own inputs."""
    if output is None or output == "-":
        return
    target = Path(output)
    if os.path.exists(target):  # noqa: PTH110  (unlike Path.exists, it does not raise in a closed folder)
        for path in filter(None, inputs):
            with suppress(OSError):
                if target.is_file() and target.samefile(path):
                    raise OutputError(f"Cannot write {output}: it is also an input. Choose another name.")
    with suppress(_OnlyTrying), replacing(output):
        raise _OnlyTrying
