"""Where results go: standard output, or a file that appears whole or not at all."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

import click
from click.core import ParameterSource

from phanloai.atomic import replacing
from phanloai.errors import OutputError
from phanloai.sources.formats import format_by_name


class _OnlyTrying(Exception):
    """Leaves `replacing` before it replaces anything."""


class Output(NamedTuple):
    path: str | None
    """None for standard output."""
    format: str = ""

    @classmethod
    def chosen(cls, path: str | None, given: str, by_name: Callable[[str], str]) -> "Output":
        """In the `given` format if `--format` was typed; otherwise in the one that its name asks for."""
        if path is None or path == "-":
            return cls(None, given)
        is_default = click.get_current_context().get_parameter_source("output_format") is ParameterSource.DEFAULT
        return cls(path, by_name(path) if is_default else given)

    @property
    def note(self) -> list[str]:
        """For the closing summary."""
        return [f"Wrote {self.path}."] if self.path else []

    def open(self) -> AbstractContextManager[BinaryIO]:
        return nullcontext(sys.stdout.buffer) if self.path is None else replacing(self.path)

    def check(self, *inputs: str | None, is_earlier_result: Callable[[Path], bool] | None = None) -> None:
        """Raise OutputError, before any long work, if the file cannot be written or would replace an input.

        A file in an input folder counts as an input, unless `is_earlier_result` is true of it.
        """
        if self.path is None:
            return
        if self.path == "-":
            raise click.BadParameter("a model needs a file, such as news.model.", param_hint="--output")
        with suppress(_OnlyTrying), replacing(self.path):
            raise _OnlyTrying
        target = Path(self.path).resolve()
        if not target.exists():
            return
        is_readable = format_by_name(self.path) and not (is_earlier_result and is_earlier_result(target))
        places = {_identity(path) for path in ([target, *target.parents] if is_readable else [target])} - {None}
        if any(_identity(path) in places for path in inputs if path):
            raise OutputError(f"Cannot write {self.path}: it is one of the inputs. Choose another name or folder.")


def _identity(path: str | Path) -> tuple[int, int] | None:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
