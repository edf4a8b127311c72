"""Options that several commands share, each defined once."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce, wraps
from typing import Any

import click

from phanloai.cli.console import examples
from phanloai.cli.output import Output
from phanloai.output.formats import format_of
from phanloai.strings import well_formed

Decorator = Callable[[Any], Any]

# The reader, not click, reports a path that cannot be used, so that one bad file costs only itself.
ANY_PATH = click.Path(readable=False, allow_dash=True)


def probability(value: str) -> float:
    """A number from 0 to 1, also as `0,8` or `80%`."""
    text = value.strip().replace(",", ".")
    with suppress(ValueError):
        if 0 <= (number := float(text[:-1]) / 100 if text.endswith("%") else float(text)) <= 1:
            return number
    raise click.BadParameter(f"{value!r} is not a probability. Give a number from 0 to 1, such as 0.8, or 80%.")


def command(*example_lines: str) -> Decorator:
    """A command with these examples. Its docstring is its help, after the line in `cli.SECTIONS`."""
    return click.command(epilog=examples(*example_lines) if example_lines else None)


def path_option(*names: str, help: str, metavar: str = "FILE", **attributes: Any) -> Decorator:
    return click.option(*names, type=ANY_PATH, metavar=metavar, help=help, **attributes)


def name_option(*names: str, help: str, metavar: str = "NAME", **attributes: Any) -> Decorator:
    """A column's or a sheet's name, which is Vietnamese also where the locale is ASCII."""
    return click.option(*names, type=well_formed, metavar=metavar, help=help, **attributes)


def model_option_with(default: str) -> Decorator:
    """`--model`, passed as `model`. `default` says which model is used without it."""
    return path_option("--model", "-m", help=f"A model made by `phanloai train`.  [default: {default}]")


def format_option(*formats: str) -> Decorator:
    """`--format`, passed as `output_format`. The first of `formats` is the default."""
    attributes: dict[str, Any] = {"type": click.Choice(formats, case_sensitive=False), "default": formats[0]}
    return click.option(
        "--format", "-f", "output_format", show_default=True, help="How to write results.", **attributes
    )


def output_options(*formats: str) -> Decorator:
    """`--format` and `--output`, passed together as `output`."""

    def decorate(function: Callable[..., None]) -> Any:
        @format_option(*formats)
        @path_option("--output", "-o", help="Write to FILE, in the format that its suffix names.")
        @wraps(function)
        def with_output(output_format: str, output: str | None, **others: Any) -> None:
            function(output=Output.chosen(output, output_format, partial(format_of, formats=formats)), **others)

        return with_output

    return decorate


def combined(*decorators: Any) -> Decorator:
    """Several options as one decorator."""
    return lambda function: reduce(lambda decorated, decorator: decorator(decorated), reversed(decorators), function)


model_option = model_option_with("the bundled model")
model_output_option = path_option("--output", "-o", required=True, help="Where to save the model.")
explain_option = click.option("--explain", is_flag=True, help="Add the words that decided each topic.")
min_confidence_option = click.option(
    "--min-confidence", type=probability, metavar="P", help="Mark a topic less probable than P as doubtful."
)
text_column_option = name_option("--text-column", help="The column, or key of JSON Lines, that holds the text.")
article_options = combined(
    click.argument("paths", nargs=-1, type=ANY_PATH, metavar="[PATH]..."),
    click.option("--text", "-t", "texts", multiple=True, help="A text, in place of a file. May be repeated."),
    text_column_option,
)
"""What `Inputs` takes, to read articles."""
corpus_options = combined(
    click.argument("paths", nargs=-1, required=True, type=ANY_PATH, metavar="CORPUS..."),
    text_column_option,
    name_option("--label-column", help="The column, or key of JSON Lines, that holds the topic."),
)
"""What `Inputs` takes, to read a corpus."""
