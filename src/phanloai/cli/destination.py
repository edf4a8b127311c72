"""Where results go: standard output, or a file that appears whole or not at all."""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

import click
from click.core import ParameterSource

from phanloai.atomic import replacing
from phanloai.errors import OutputError
from phanloai.output.formats import format_of
from phanloai.sources.formats import format_by_name


class _OnlyTrying(Exception):
    """Leaves `replacing` before it replaces anything."""


def destination(output: str | None) -> AbstractContextManager[BinaryIO]:
    """The file that `--output` names, or standard output."""
    return nullcontext(sys.stdout.buffer) if output in (None, "-") else replacing(str(output))


def chosen_format(output_format: str, output: str | None, formats: Sequence[str], otherwise: str | None = None) -> str:
    """What `--format` says if it was given; otherwise the one of `formats` that the suffix of `--output` names."""
    is_default = click.get_current_context().get_parameter_source("output_format") is ParameterSource.DEFAULT
    return format_of(output, formats, otherwise) if is_default and output and output != "-" else output_format


def check_output(
    output: str | None, inputs: Iterable[str | None], is_earlier_result: Callable[[Path], bool] | None = None
) -> None:
    """Before the long work: OutputError if `output` cannot be written, or would replace one of the inputs.

    A file in an input folder counts as an input, unless `is_earlier_result` knows it.
    """
    if output is None or output == "-":
        return
    with suppress(_OnlyTrying), replacing(output):
        raise _OnlyTrying
    target = Path(output).resolve()
    if not target.exists():
        return
    is_readable = format_by_name(output) and not (is_earlier_result and is_earlier_result(target))
    lost = [target, *target.parents] if is_readable else [target]
    places = {_identity(path) for path in lost} - {None}
    if any(_identity(path) in places for path in inputs if path):
        raise OutputError(f"Cannot write {output}: it is one of the inputs. Choose another name or folder.")


def _identity(path: str | Path) -> tuple[int, int] | None:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
