"""Options that several commands share, each defined once."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from phanloai.strings import well_formed

if TYPE_CHECKING:
    from phanloai.model.model import Model

Function = TypeVar("Function", bound=Callable[..., Any])

# The reader, not click, reports a path that cannot be used, so that one bad file costs only itself.
ANY_PATH = click.Path(readable=False, allow_dash=True)


class Probability(click.ParamType):  # type: ignore[type-arg]  # generic only in newer click
    """A number from 0 to 1, also as `0,8` or `80%`."""

    name = "probability"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        text = str(value).strip().replace(",", ".")
        try:
            number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        except ValueError:
            number = math.nan
        if not 0 <= number <= 1:
            self.fail(f"{value!r} is not a probability. Give a number from 0 to 1, such as 0.8, or 80%.", param, ctx)
        return number


def model_option_with(default: str) -> Callable[[Any], Any]:
    """`--model`, passed as `model_path`. `default` says which model is used without it."""
    described = f"A model made by `phanloai train`.  [default: {default}]"
    return click.option("--model", "-m", "model_path", type=ANY_PATH, metavar="FILE", help=described)


model_option = model_option_with("the bundled model")
paths_argument = click.argument("paths", nargs=-1, type=ANY_PATH, metavar="[PATH]...")
corpus_argument = click.argument("corpus", nargs=-1, required=True, type=ANY_PATH, metavar="CORPUS...")
text_option = click.option(
    "--text", "-t", "texts", multiple=True, metavar="TEXT", help="A text, in place of a file. May be repeated."
)
output_option = click.option(
    "--output", "-o", type=ANY_PATH, metavar="FILE", help="Write to FILE, in the format that its suffix names."
)
text_column_option = click.option(
    "--text-column",
    type=well_formed,
    metavar="NAME",
    help="The column, or key of JSON Lines, that holds the text.",
)
label_column_option = click.option(
    "--label-column",
    type=well_formed,
    metavar="NAME",
    help="The column, or key of JSON Lines, that holds the topic.",
)


def format_option(*formats: str) -> Callable[[Function], Function]:
    """`--format`, passed as `output_format`. The first of `formats` is the default."""
    return click.option(
        "--format",
        "-f",
        "output_format",
        type=click.Choice(formats, case_sensitive=False),
        default=formats[0],
        show_default=True,
        help="How to write the results.",
    )


def examples(*lines: str) -> str:
    """An epilog that shows `lines` as they are."""
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


def load_model(model_path: str | None) -> "Model":
    """The model that `--model` names, or the bundled one."""
    from phanloai.model.model import load

    return load() if model_path is None else load(model_path)
