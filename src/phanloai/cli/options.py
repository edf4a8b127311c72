"""Options that several commands share, each defined once."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce, wraps
from typing import Any

import click

from phanloai.cli.help import Command, Group
from phanloai.cli.output import Output
from phanloai.output.formats import format_of
from phanloai.output.language import LANGUAGES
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


def command(*examples: str) -> Decorator:
    """A command with these examples. Its docstring is its help, after the line in `cli.SECTIONS`."""
    return click.command(cls=Command, examples=examples)


def group(*examples: str, **attributes: Any) -> Callable[[Callable[..., None]], Group]:
    """The same, for a command that has commands under it."""
    return click.group(cls=Group, examples=examples, **attributes)


def flag(name: str) -> str:
    """The option for a parameter: `--min-articles` for `min_articles`."""
    return "--" + name.replace("_", "-")


def path_option(*names: str, help: str, metavar: str = "FILE", **attributes: Any) -> Decorator:
    return click.option(*names, type=ANY_PATH, metavar=metavar, help=help, **attributes)


def name_option(*names: str, help: str, metavar: str = "NAME", **attributes: Any) -> Decorator:
    """An option whose value may be Vietnamese, such as a column's name. It keeps its letters in an ASCII locale."""
    return click.option(*names, type=well_formed, metavar=metavar, help=help, **attributes)


def model_option_with(default: str) -> Decorator:
    """`--model`, passed as `model`. `default` says which model is used without it."""
    return path_option("--model", "-m", help=f"A model made by `phanloai train`.  [default: {default}]")


def language_option(help: str, default: str | None = "en") -> Decorator:
    choices = click.Choice(LANGUAGES, case_sensitive=False)
    return click.option("--language", type=choices, default=default, show_default=True, help=help)


def format_option(*formats: str) -> Decorator:
    """`--format`, passed as `output_format`. The first of `formats` is the default."""
    attributes: dict[str, Any] = {"type": click.Choice(formats, case_sensitive=False), "default": formats[0]}
    return click.option(
        "--format", "-f", "output_format", show_default=True, help="The format of the results.", **attributes
    )


def output_options(*formats: str) -> Decorator:
    """`--format` and `--output`, passed together as `output`."""

    def decorate(function: Callable[..., None]) -> Any:
        @format_option(*formats)
        @path_option("--output", "-o", help="Write to FILE. Its extension chooses the format.")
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
    "--min-confidence", type=probability, metavar="P", help="Mark a result as doubtful if its confidence is below P."
)
text_column_option = name_option("--text-column", help="The column (or JSON key) that contains the text.")
article_options = combined(
    click.argument("paths", nargs=-1, type=ANY_PATH, metavar="[PATH]..."),
    click.option("--text", "-t", "texts", multiple=True, help="Read this text instead of a file. May be repeated."),
    text_column_option,
)
"""What `Inputs` takes, to read articles."""
corpus_options = combined(
    click.argument("paths", nargs=-1, required=True, type=ANY_PATH, metavar="CORPUS..."),
    text_column_option,
    name_option("--label-column", help="The column (or JSON key) that contains the topic."),
)
"""What `Inputs` takes, to read a corpus."""
